package nodegroup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// When a user edits a ConfigMap, the kubelet shows the new content to the next container that starts, even if the
// operator has refused the edit. So nodes with data read their conf files from a copy, which the operator updates
// only after it has accepted the edit.
//
// The copy is not part of the revision. A pod that release 0.1.0 created gets the copy when it is next replaced.

const confCopyVolume = OperatorVolumePrefix + "conf"

// MountsConfDirectly reports whether a pod mounts the user's conf files themselves, and not the operator's copy.
func MountsConfDirectly(pod corev1.PodSpec) bool {
	for _, mount := range DorisContainer(pod).VolumeMounts {
		if cleanDir(mount.MountPath) == ConfDir && mount.Name != confCopyVolume {
			return true
		}
	}

	return false
}

func (g Group) hasConfCopy() bool {
	if g.HasGeneratedToken {
		return true
	}

	keepsData := len(g.Settings.DataDirs) > 0
	mountsConf := len(g.fileMountsAt(ConfDir)) > 0

	return keepsData && mountsConf
}

// confCopyName returns the name of the copy. The copy is a Secret because a conf file may hold passwords.
func (c Cluster) confCopyName(group Group) string {
	return group.Name + "-" + c.Kind + "-conf"
}

func (c Cluster) renderConfCopy(group Group) runtime.ApplyConfiguration {
	return corev1ac.Secret(c.confCopyName(group), c.Namespace).
		WithLabels(c.objectLabels(group)).
		WithData(group.ConfCopy)
}

// mountConfCopy replaces the volume at ConfDir with one in which the copy comes last, and so wins. The other files
// in that directory still follow their ConfigMaps and Secrets.
func (c Cluster) mountConfCopy(group Group, pod *corev1.PodSpec) {
	removeVolumeAt(pod, ConfDir)

	confCopy := FileMount{Secret: c.confCopyName(group)}

	sources := projectCurrentKeys(group.fileMountsAt(ConfDir))
	sources = append(sources, projection(confCopy, nil))

	addVolume(pod, confCopyVolume, ConfDir, projectedSource(sources))
}

func removeVolumeAt(pod *corev1.PodSpec, dir string) {
	container := &pod.Containers[0]

	i := slices.IndexFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return mount.MountPath == dir
	})
	if i < 0 {
		return
	}

	name := container.VolumeMounts[i].Name
	container.VolumeMounts = slices.Delete(container.VolumeMounts, i, i+1)
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool {
		return volume.Name == name
	})
}

// projectCurrentKeys lists each key by name, so that a conf file which is added to a source later does not reach the
// pod. Kubernetes refuses a path that is listed twice, so each key comes from the last source that has it.
func projectCurrentKeys(mounts []FileMount) []corev1.VolumeProjection {
	var sources []corev1.VolumeProjection

	for i, mount := range mounts {
		laterMounts := mounts[i+1:]

		var items []corev1.KeyToPath
		for _, key := range mount.Keys {
			if !anyHasKey(laterMounts, key) {
				items = append(items, corev1.KeyToPath{Key: key, Path: key})
			}
		}

		// A projection with no items shows every key. That is right only for an object whose keys are unknown.
		if len(items) > 0 || !mount.IsRead {
			sources = append(sources, projection(mount, items))
		}
	}

	return sources
}

func anyHasKey(mounts []FileMount, key string) bool {
	return slices.ContainsFunc(mounts, func(mount FileMount) bool {
		return slices.Contains(mount.Keys, key)
	})
}
