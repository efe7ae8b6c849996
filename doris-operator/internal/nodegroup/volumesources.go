package nodegroup

import corev1 "k8s.io/api/core/v1"

func emptyDirSource() corev1.VolumeSource {
	return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
}

func claimSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}
}

func secretSource(name string) corev1.VolumeSource {
	return corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name}}
}

func configMapSource(name string) corev1.VolumeSource {
	reference := corev1.LocalObjectReference{Name: name}

	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: reference}}
}

func projectedSource(sources []corev1.VolumeProjection) corev1.VolumeSource {
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}
}

// podInfoSource shows the pod's metadata. The images' scripts look there for the debug and recovery annotations.
func podInfoSource() corev1.VolumeSource {
	files := []corev1.DownwardAPIVolumeFile{
		podFieldFile("labels", "metadata.labels"),
		podFieldFile("annotations", "metadata.annotations"),
	}

	return corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: files}}
}

func podFieldFile(fileName, fieldPath string) corev1.DownwardAPIVolumeFile {
	return corev1.DownwardAPIVolumeFile{
		Path:     fileName,
		FieldRef: &corev1.ObjectFieldSelector{APIVersion: "v1", FieldPath: fieldPath},
	}
}

// filesSource returns one volume for the ConfigMaps and Secrets that share a directory. There must be at least one.
func filesSource(mounts []FileMount) corev1.VolumeSource {
	if len(mounts) > 1 {
		var sources []corev1.VolumeProjection
		for _, mount := range mounts {
			sources = append(sources, projection(mount, nil))
		}

		return projectedSource(sources)
	}

	mount := mounts[0]
	if mount.Secret != "" {
		return secretSource(mount.Secret)
	}

	return configMapSource(mount.ConfigMap)
}

// projection shows the given keys of a ConfigMap or a Secret, or all its keys if none are given.
func projection(mount FileMount, items []corev1.KeyToPath) corev1.VolumeProjection {
	// The user may remove a listed key later, and that must not keep the pod from starting.
	var optional *bool
	if len(items) > 0 {
		optional = new(true)
	}

	reference := corev1.LocalObjectReference{Name: mount.ObjectName()}

	if mount.Secret != "" {
		return corev1.VolumeProjection{
			Secret: &corev1.SecretProjection{LocalObjectReference: reference, Items: items, Optional: optional},
		}
	}

	return corev1.VolumeProjection{
		ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: reference, Items: items, Optional: optional},
	}
}
