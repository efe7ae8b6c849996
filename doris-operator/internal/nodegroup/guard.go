package nodegroup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

const (
	guardContainerName = "doris-guard"
	guardRunVolume     = OperatorVolumePrefix + "guard"
	guardOrderVolume   = OperatorVolumePrefix + "guard-order"
)

func (c Cluster) hasGuard(group Group) bool {
	return group.Role == doris.FE && c.IsGuarded()
}

// addGuard makes an FE start through doris-guard. Package guardcontract describes the mounts and the command.
func (c Cluster) addGuard(group Group, pod *corev1.PodSpec, guardImage string) {
	addVolume(pod, guardRunVolume, guardcontract.RunMount, emptyDirSource())
	addVolume(pod, guardOrderVolume, guardcontract.OrderMount, c.guardOrderSource())

	pod.InitContainers = append(pod.InitContainers, guardInstaller(group, guardImage))

	guardCommand := []string{
		guardcontract.RunMount + guardcontract.Program, "run", "--meta-dir", group.Settings.MetaDir, "--",
	}

	frontend := &pod.Containers[0]
	frontend.Command = slices.Concat(guardCommand, frontend.Command)
}

// guardOrderSource shows the guard whether its FE may found a cluster, and which FEs have been dropped.
func (c Cluster) guardOrderSource() corev1.VolumeSource {
	foundField := "metadata.annotations['" + guardcontract.FoundAnnotation + "']"

	found := corev1.VolumeProjection{
		DownwardAPI: &corev1.DownwardAPIProjection{
			Items: []corev1.DownwardAPIVolumeFile{podFieldFile(guardcontract.FoundFile, foundField)},
		},
	}

	dropped := projection(FileMount{ConfigMap: c.GuardConfigMap()}, nil)

	return projectedSource([]corev1.VolumeProjection{found, dropped})
}

// guardInstaller returns the init container that copies the guard out of the operator's image.
func guardInstaller(group Group, guardImage string) corev1.Container {
	resources := ptr.Deref(group.GuardResources, corev1.ResourceRequirements{})

	return corev1.Container{
		Name:            guardContainerName,
		Image:           guardImage,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Command:         []string{guardcontract.Program, "install", guardcontract.RunMount},
		VolumeMounts:    []corev1.VolumeMount{{Name: guardRunVolume, MountPath: guardcontract.RunMount}},
		Resources:       RequestsAndLimits(resources),
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
}
