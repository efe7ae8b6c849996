package nodegroup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
)

// A kubelet shows a changed ConfigMap to the next container that starts, whatever the operator thinks of the
// change. So nodes with data read their conf from a copy, which follows only once the operator has accepted it.
// The copy is no part of the revision: a pod from before version 0.2.0 gets it when it is next replaced.

const confCopyVolume = OwnVolumePrefix + "conf"

// ConfSecret names the copy. It is a Secret because a conf file may hold passwords.
func (c Cluster) ConfSecret(g Group) string { return g.Name + "-" + c.Kind + "-conf" }

func (g Group) confSources() []Files {
	return slices.DeleteFunc(slices.Clone(g.Files), func(files Files) bool { return files.Dir != ConfDir })
}

func (g Group) hasConfCopy() bool {
	return g.HasGeneratedToken || len(g.Settings.DataDirs) > 0 && len(g.confSources()) > 0
}

// SeesConfChanges reports whether a pod mounts the user's conf files themselves.
func SeesConfChanges(pod corev1.PodSpec) bool {
	return slices.ContainsFunc(DorisContainer(pod).VolumeMounts, func(mount corev1.VolumeMount) bool {
		return cleanDir(mount.MountPath) == ConfDir && mount.Name != confCopyVolume
	})
}

func (c Cluster) confCopy(g Group) runtime.ApplyConfiguration {
	return corev1ac.Secret(c.ConfSecret(g), c.Namespace).WithLabels(c.objectLabels(g)).WithData(g.ConfCopy)
}

// mountConfCopy lays the copy over the other files of ConfDir, which go on following their sources.
func (c Cluster) mountConfCopy(g Group, pod *corev1.PodSpec) {
	container := &pod.Containers[0]
	i := slices.IndexFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == ConfDir })
	if i >= 0 {
		direct := container.VolumeMounts[i].Name
		container.VolumeMounts = slices.Delete(container.VolumeMounts, i, i+1)
		pod.Volumes = slices.DeleteFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == direct })
	}

	sources := presentKeysOf(g.confSources())
	sources = append(sources, projection(Files{Secret: c.ConfSecret(g)}, nil))
	mount(pod, confCopyVolume, ConfDir, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}})
}

// presentKeysOf keeps a conf file that is added to the sources out of the pod. Kubernetes refuses a path that is
// listed twice, so each key is taken from the last source that has it.
func presentKeysOf(all []Files) (sources []corev1.VolumeProjection) {
	for i, files := range all {
		var items []corev1.KeyToPath
		for _, key := range files.Keys {
			if !slices.ContainsFunc(all[i+1:], func(later Files) bool { return slices.Contains(later.Keys, key) }) {
				items = append(items, corev1.KeyToPath{Key: key, Path: key})
			}
		}

		if len(items) > 0 || !files.IsRead {
			sources = append(sources, projection(files, items))
		}
	}

	return sources
}
