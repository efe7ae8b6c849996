package nodegroup

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris/conf"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// OwnVolumePrefix starts the names of the volumes that the operator adds.
const OwnVolumePrefix = "quartet-"

// perPodDir holds mounts that are there only to have the kubelet create directories.
const perPodDir = "/var/run/quartet-dirs"

// OwnDirs are where it mounts them.
var OwnDirs = []string{authDir, podInfoDir, guardcontract.RunMount, guardcontract.OrderMount, perPodDir}

func cleanDir(dir string) string { return path.Clean("/" + dir) }

// Covers reports whether a volume at one directory holds the other.
func Covers(mount, dir string) bool { return strings.HasPrefix(dir+"/", mount+"/") }

func mount(pod *corev1.PodSpec, name, dir string, source corev1.VolumeSource) {
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: name, MountPath: dir})
}

func (c Cluster) mountAll(g Group, pod *corev1.PodSpec) {
	for _, volume := range g.Volumes {
		switch {
		case volume.Claim != nil:
			pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, corev1.VolumeMount{Name: volume.Name, MountPath: volume.Dir})
		case volume.SharedClaim != "":
			mount(pod, volume.Name, volume.Dir, corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: volume.SharedClaim}})
		default:
			mount(pod, volume.Name, volume.Dir, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
		}
	}

	pod.Containers[0].VolumeMounts = append(pod.Containers[0].VolumeMounts, perPodMounts(g)...)

	for i, first := range lastOfEach(g.Files, func(files Files) string { return files.Dir }) {
		here := slices.DeleteFunc(slices.Clone(g.Files), func(files Files) bool { return files.Dir != first.Dir })
		mount(pod, fmt.Sprint(OwnVolumePrefix, "files-", i), first.Dir, sourceOf(here))
	}

	// The scripts read the debug and recovery annotations here.
	mount(pod, OwnVolumePrefix+"podinfo", podInfoDir, corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{
		podField("labels", "metadata.labels"), podField("annotations", "metadata.annotations"),
	}}})

	if c.HasLogin() {
		mount(pod, OwnVolumePrefix+"auth", authDir, sourceOf([]Files{{Secret: c.AuthSecret()}}))
	}
}

// perPodMounts make the data directories that are named after the pod. Doris exits if one is missing, and the
// kubelet creates any subpath that a container mounts.
func perPodMounts(g Group) []corev1.VolumeMount {
	var mounts []corev1.VolumeMount

	for _, dir := range g.Settings.DataDirs {
		var holder Volume
		for _, volume := range g.Volumes {
			if Covers(volume.Dir, dir) && len(volume.Dir) > len(holder.Dir) {
				holder = volume
			}
		}

		if holder.Name == "" || conf.MountPoint(dir) == dir {
			continue
		}

		mounts = append(mounts, corev1.VolumeMount{
			Name:        holder.Name,
			MountPath:   fmt.Sprint(perPodDir, "/", len(mounts)),
			SubPathExpr: strings.TrimPrefix(dir, holder.Dir+"/"),
		})
	}

	return mounts
}

func podField(file, field string) corev1.DownwardAPIVolumeFile {
	return corev1.DownwardAPIVolumeFile{
		Path:     file,
		FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: field},
	}
}

func sourceOf(all []Files) corev1.VolumeSource {
	if len(all) > 1 {
		projected := &corev1.ProjectedVolumeSource{}
		for _, files := range all {
			projected.Sources = append(projected.Sources, projection(files, nil))
		}

		return corev1.VolumeSource{Projected: projected}
	}

	if all[0].Secret != "" {
		return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: all[0].Secret}}
	}

	name := corev1.LocalObjectReference{Name: all[0].ConfigMap}

	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: name}}
}

// projection has all keys if there are no items. A key that is listed may be removed later.
func projection(files Files, items []corev1.KeyToPath) corev1.VolumeProjection {
	var optional *bool
	if len(items) > 0 {
		optional = new(true)
	}

	name := corev1.LocalObjectReference{Name: files.Secret + files.ConfigMap}
	if files.Secret != "" {
		return corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: name,
			Items:                items,
			Optional:             optional,
		}}
	}

	return corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
		LocalObjectReference: name,
		Items:                items,
		Optional:             optional,
	}}
}
