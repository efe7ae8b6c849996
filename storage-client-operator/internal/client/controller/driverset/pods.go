package driverset

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

const (
	defaultCPU = "10m"
	// defaultMemory meets the minimum of an ordinary LimitRange.
	defaultMemory = "128Mi"
)

// defaultResources returns requests for the default CPU and the given memory, with no limits.
func defaultResources(memory string) *storage.Resources {
	return &storage.Resources{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse(defaultCPU),
		corev1.ResourceMemory: resource.MustParse(memory),
	}}
}

// withMeshAnnotations makes a service mesh's proxy start before the pod's own containers, and stop after them. The
// user's annotations win.
func withMeshAnnotations(settings storage.Pods) storage.Pods {
	settings.Annotations = labels.Merge(pods.MeshAnnotations(), settings.Annotations)

	return settings
}

// newPodTemplate applies the user's settings to a pod. A container for which they have no resources gets the
// defaults, which may be nil.
func newPodTemplate(name string, pod *podSpec, settings storage.Pods, defaults *storage.Resources) *podTemplate {
	for i := range pod.Containers {
		resources := resourcesFor(*pod.Containers[i].Name, settings, defaults)
		pod.Containers[i].Resources = convert.Must[*corev1ac.ResourceRequirementsApplyConfiguration](resources)
	}

	for _, secret := range settings.ImagePullSecrets {
		pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
	}

	applyScheduling(pod, settings)

	// The label app comes last, so that the user's labels cannot replace it.
	return corev1ac.PodTemplateSpec().
		WithLabels(settings.Labels).
		WithLabels(appLabel(name)).
		WithAnnotations(settings.Annotations).
		WithSpec(pod)
}

func resourcesFor(containerName string, settings storage.Pods, defaults *storage.Resources) *storage.Resources {
	if own, hasOwn := settings.ContainerResources[containerName]; hasOwn {
		return &own
	}

	if settings.Resources != nil {
		return settings.Resources
	}

	return defaults
}

func applyScheduling(pod *podSpec, settings storage.Pods) {
	pod.WithNodeSelector(settings.NodeSelector)
	pod.Affinity = convert.Must[*corev1ac.AffinityApplyConfiguration](settings.Affinity)

	// convert.Must would omit the empty fields of a toleration, and so change the rendered pod.
	for _, given := range settings.Tolerations {
		toleration := corev1ac.Toleration().
			WithKey(given.Key).
			WithOperator(given.Operator).
			WithValue(given.Value).
			WithEffect(given.Effect)
		toleration.TolerationSeconds = given.TolerationSeconds

		pod.WithTolerations(toleration)
	}

	if spread := settings.TopologySpreadConstraints; len(spread) > 0 {
		pod.TopologySpreadConstraints = convert.Must[[]corev1ac.TopologySpreadConstraintApplyConfiguration](spread)
	}

	if settings.PriorityClassName != nil {
		pod.PriorityClassName = settings.PriorityClassName
	}
}
