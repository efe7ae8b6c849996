package driverset

import (
	corev1 "k8s.io/api/core/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
)

// Short names for apply configurations.
type (
	container   = corev1ac.ContainerApplyConfiguration
	podSpec     = corev1ac.PodSpecApplyConfiguration
	podTemplate = corev1ac.PodTemplateSpecApplyConfiguration
	podVolume   = corev1ac.VolumeApplyConfiguration
)

// appLabel returns the label by which a workload selects its pods.
func appLabel(name string) map[string]string {
	return map[string]string{"app": name}
}

func appSelector(name string) *metav1ac.LabelSelectorApplyConfiguration {
	return metav1ac.LabelSelector().WithMatchLabels(appLabel(name))
}

// podFieldVariable returns an environment variable with the value of one of the pod's fields.
func podFieldVariable(name, fieldPath string) *corev1ac.EnvVarApplyConfiguration {
	field := corev1ac.ObjectFieldSelector().WithAPIVersion("v1").WithFieldPath(fieldPath)

	return corev1ac.EnvVar().WithName(name).WithValueFrom(corev1ac.EnvVarSource().WithFieldRef(field))
}

func volumeMount(name, mountPath string) *corev1ac.VolumeMountApplyConfiguration {
	return corev1ac.VolumeMount().WithName(name).WithMountPath(mountPath)
}

func memoryVolume(name string) *podVolume {
	source := corev1ac.EmptyDirVolumeSource().WithMedium(corev1.StorageMediumMemory)

	return corev1ac.Volume().WithName(name).WithEmptyDir(source)
}

func hostVolume(name, directory string, pathType corev1.HostPathType) *podVolume {
	source := corev1ac.HostPathVolumeSource().WithPath(directory).WithType(pathType)

	return corev1ac.Volume().WithName(name).WithHostPath(source)
}

// configMapVolume returns a volume with the same name as its ConfigMap, which must exist.
func configMapVolume(name string) *podVolume {
	source := corev1ac.ConfigMapVolumeSource().WithName(name).WithOptional(false)

	return corev1ac.Volume().WithName(name).WithConfigMap(source)
}
