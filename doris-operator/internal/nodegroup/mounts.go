package nodegroup

import (
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// OperatorVolumePrefix starts the name of every volume that the operator adds to a pod.
const OperatorVolumePrefix = "quartet-"

// perPodMountDir holds mounts whose only purpose is to make the kubelet create directories. See perPodMounts.
const perPodMountDir = "/var/run/quartet-dirs"

// ReservedDirs are the directories at which the operator mounts its own volumes. A spec cannot use them.
var ReservedDirs = []string{
	guardcontract.AuthDir,
	podInfoDir,
	guardcontract.RunMount,
	guardcontract.OrderMount,
	perPodMountDir,
}

// Covers reports whether a volume that is mounted at mountDir contains dir.
func Covers(mountDir, dir string) bool {
	return strings.HasPrefix(dir+"/", mountDir+"/")
}

func cleanDir(dir string) string {
	return path.Clean("/" + dir)
}

// addVolumes gives the pod all its volumes except the guard's. Their order is part of the revision.
func (c Cluster) addVolumes(group Group, pod *corev1.PodSpec) {
	for _, volume := range group.Volumes {
		switch {
		case volume.Claim != nil:
			// The StatefulSet adds the volume itself, from its claim template.
			addMounts(pod, corev1.VolumeMount{Name: volume.Name, MountPath: volume.Dir})
		case volume.SharedClaim != "":
			addVolume(pod, volume.Name, volume.Dir, claimSource(volume.SharedClaim))
		default:
			addVolume(pod, volume.Name, volume.Dir, emptyDirSource())
		}
	}

	addMounts(pod, perPodMounts(group)...)

	onePerDir := deduplicate(group.FileMounts, func(mount FileMount) string {
		return mount.Dir
	})

	for i, mount := range onePerDir {
		name := fmt.Sprintf("%sfiles-%d", OperatorVolumePrefix, i)
		addVolume(pod, name, mount.Dir, filesSource(group.fileMountsAt(mount.Dir)))
	}

	addVolume(pod, OperatorVolumePrefix+"podinfo", podInfoDir, podInfoSource())

	if c.HasLogin() {
		addVolume(pod, OperatorVolumePrefix+"auth", guardcontract.AuthDir, secretSource(c.AuthSecret()))
	}
}

// addVolume adds a volume to a pod that is being rendered, and mounts it in the Doris container.
func addVolume(pod *corev1.PodSpec, name, dir string, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	addMounts(pod, corev1.VolumeMount{Name: name, MountPath: dir})
}

func addMounts(pod *corev1.PodSpec, mounts ...corev1.VolumeMount) {
	container := &pod.Containers[0]
	container.VolumeMounts = append(container.VolumeMounts, mounts...)
}

func (g Group) fileMountsAt(dir string) []FileMount {
	var mounts []FileMount
	for _, mount := range g.FileMounts {
		if mount.Dir == dir {
			mounts = append(mounts, mount)
		}
	}

	return mounts
}

// perPodMounts returns a mount for each data directory that is named after the pod. Doris exits if such a directory
// is missing, and the kubelet creates any subpath that a container mounts.
func perPodMounts(group Group) []corev1.VolumeMount {
	var mounts []corev1.VolumeMount

	for _, dir := range group.Settings.DataDirs {
		isNamedAfterPod := conf.MountPoint(dir) != dir
		volume := volumeHolding(group.Volumes, dir)

		if !isNamedAfterPod || volume.Name == "" {
			continue
		}

		mounts = append(mounts, corev1.VolumeMount{
			Name:        volume.Name,
			MountPath:   fmt.Sprintf("%s/%d", perPodMountDir, len(mounts)),
			SubPathExpr: strings.TrimPrefix(dir, volume.Dir+"/"),
		})
	}

	return mounts
}

// volumeHolding returns the innermost volume that contains a directory, or the zero value if none does.
func volumeHolding(volumes []Volume, dir string) Volume {
	var innermost Volume
	for _, volume := range volumes {
		if Covers(volume.Dir, dir) && len(volume.Dir) > len(innermost.Dir) {
			innermost = volume
		}
	}

	return innermost
}
