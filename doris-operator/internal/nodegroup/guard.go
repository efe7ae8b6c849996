package nodegroup

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

const guardContainer = "doris-guard"

// guard has an FE start through the guard, as package guard describes.
func (c Cluster) guard(g Group, pod *corev1.PodSpec, image string) {
	const runVolume = OwnVolumePrefix + "guard"
	mount(pod, runVolume, guardcontract.RunMount, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})

	mount(pod, OwnVolumePrefix+"guard-order", guardcontract.OrderMount, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
		{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{podField(guardcontract.FoundFile, "metadata.annotations['"+guardcontract.FoundAnnotation+"']")}}},
		{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: c.GuardConfigMap()}}},
	}}})

	pod.InitContainers = append(pod.InitContainers, corev1.Container{
		Name:            guardContainer,
		Image:           image,
		ImagePullPolicy: corev1.PullIfNotPresent,
		Command:         []string{guardcontract.Program, "install", guardcontract.RunMount},
		VolumeMounts:    []corev1.VolumeMount{{Name: runVolume, MountPath: guardcontract.RunMount}},
		Resources:       Resources(ptr.Deref(g.GuardResources, corev1.ResourceRequirements{})),
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	})

	fe := &pod.Containers[0]
	fe.Command = append([]string{guardcontract.RunMount + guardcontract.Program, "run", "--meta-dir", g.Settings.MetaDir, "--"}, fe.Command...)
}

// guardResourcesInRevision stand for a guard that the spec gives none. Version 0.1.0 gave it these, and the
// revisions of its pods must stay the same.
func guardResourcesInRevision() *corev1.ResourceRequirements {
	small := corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("100m"),
		corev1.ResourceMemory: resource.MustParse("64Mi"),
	}

	return &corev1.ResourceRequirements{Requests: small, Limits: small}
}
