package driverset

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/shared/pods"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

type (
	podSpec     = corev1ac.PodSpecApplyConfiguration
	podTemplate = corev1ac.PodTemplateSpecApplyConfiguration
)

// defaultMemory meets the minimum of an ordinary LimitRange.
const defaultMemory = "128Mi"

func requesting(memory string) *storage.Resources {
	return &storage.Resources{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("10m"),
		corev1.ResourceMemory: resource.MustParse(memory),
	}}
}

// nodePluginResources stay those of version 0.1.0 where it has made the DaemonSet, since a restart breaks the
// mounts that go through the plugin's container.
func (d driver) nodePluginResources() *storage.Resources {
	const releasedMemory = "64Mi"

	live := d.workloads[d.kind].nodePlugin.Spec.Template.Spec

	plugin := pods.Container(&live, d.nodePluginName())
	if plugin != nil && plugin.Resources.Requests.Memory().String() == releasedMemory {
		return requesting(releasedMemory)
	}

	return requesting(defaultMemory)
}

// behindMesh has a mesh's proxy start before the pod's own containers, and stop after them.
func behindMesh(settings storage.Pods) storage.Pods {
	settings.Annotations = labels.Merge(pods.MeshAnnotations(), settings.Annotations)

	return settings
}

// template lays the user's settings over a pod. A container that they give no resources gets byDefault, if any.
func template(name string, pod *podSpec, settings storage.Pods, byDefault *storage.Resources) *podTemplate {
	for i := range pod.Containers {
		container := &pod.Containers[i]
		container.Resources = resourcesOf(*container.Name, settings, byDefault)
	}

	for _, secret := range settings.ImagePullSecrets {
		pod.WithImagePullSecrets(corev1ac.LocalObjectReference().WithName(secret.Name))
	}

	schedule(pod, settings)

	return corev1ac.PodTemplateSpec().
		WithLabels(settings.Labels).
		WithLabels(map[string]string{"app": name}).
		WithAnnotations(settings.Annotations).
		WithSpec(pod)
}

func resourcesOf(
	container string, settings storage.Pods, byDefault *storage.Resources,
) *corev1ac.ResourceRequirementsApplyConfiguration {
	chosen := byDefault
	if settings.Resources != nil {
		chosen = settings.Resources
	}

	if own, found := settings.ContainerResources[container]; found {
		chosen = &own
	}

	return convert[*corev1ac.ResourceRequirementsApplyConfiguration](chosen)
}

func schedule(pod *podSpec, settings storage.Pods) {
	pod.WithNodeSelector(settings.NodeSelector)
	pod.Affinity = convert[*corev1ac.AffinityApplyConfiguration](settings.Affinity)

	for _, given := range settings.Tolerations {
		toleration := corev1ac.Toleration().WithKey(given.Key).WithOperator(given.Operator).WithValue(given.Value).WithEffect(given.Effect)
		toleration.TolerationSeconds = given.TolerationSeconds
		pod.WithTolerations(toleration)
	}

	if spread := settings.TopologySpreadConstraints; len(spread) > 0 {
		pod.TopologySpreadConstraints = convert[[]corev1ac.TopologySpreadConstraintApplyConfiguration](spread)
	}

	if settings.PriorityClassName != nil {
		pod.PriorityClassName = settings.PriorityClassName
	}
}

// convert turns an API type into its apply configuration, which has the same JSON form.
func convert[To any](from any) (to To) {
	text, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(text, &to)
	}

	if err != nil {
		panic(fmt.Sprintf("%T and %T have different JSON forms: %v", from, to, err))
	}

	return to
}
