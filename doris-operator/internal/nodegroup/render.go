package nodegroup

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	autoscalingv2ac "k8s.io/client-go/applyconfigurations/autoscaling/v2"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyv1ac "k8s.io/client-go/applyconfigurations/policy/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
)

// ChildKinds are the kinds that Render and RenderNetworkPolicy return. Those with TakeOver are the ones that
// Apache's operator creates too.
var ChildKinds = []component.Kind{
	{Object: &corev1.Secret{}},
	{Object: &networkingv1.NetworkPolicy{}},
	{Object: &corev1.Service{}, TakeOver: true, ReplaceOn: []string{"spec.clusterIP", "spec.clusterIPs"}},
	{Object: &appsv1.StatefulSet{}, TakeOver: true, ExpandVolumes: true},
	{Object: &policyv1.PodDisruptionBudget{}},
	{Object: &autoscalingv2.HorizontalPodAutoscaler{}, TakeOver: true},
}

// Render returns the objects that run a group, in the order in which to apply them.
func (c Cluster) Render(group Group, live Live) []runtime.ApplyConfiguration {
	// The revision depends on the spec alone, so it is computed before any names are taken from existing objects.
	revision := c.Revision(group)
	group = live.keepNames(group)

	var rendered []runtime.ApplyConfiguration

	if group.hasConfCopy() {
		rendered = append(rendered, c.renderConfCopy(group))
	}

	rendered = append(rendered, c.renderServices(group)...)
	rendered = append(rendered, c.renderStatefulSet(group, live, revision))
	rendered = append(rendered, c.renderDisruptionBudget(group, live))

	if group.IsAutoscaled() {
		rendered = append(rendered, c.renderAutoscaler(group))
	}

	return rendered
}

// renderDisruptionBudget allows one eviction at a time, even in a group of one pod, so that a Kubernetes node can
// always be drained in the end. It allows none if an eviction would erase data, unless the spec has chosen emptyDir.
func (c Cluster) renderDisruptionBudget(group Group, live Live) runtime.ApplyConfiguration {
	evictionErasesData := live.HasEphemeralData || len(live.EphemeralDirsOfNewPods(group)) > 0

	maxUnavailable := intstr.FromInt32(1)
	if evictionErasesData && !group.Storage.EmptyDir {
		maxUnavailable = intstr.FromInt32(0)
	}

	spec := policyv1ac.PodDisruptionBudgetSpec().
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(group.Selector)).
		WithMaxUnavailable(maxUnavailable)

	return policyv1ac.PodDisruptionBudget(group.Name, c.Namespace).
		WithLabels(c.objectLabels(group)).
		WithSpec(spec)
}

func (c Cluster) renderAutoscaler(group Group) runtime.ApplyConfiguration {
	target := autoscalingv2ac.CrossVersionObjectReference().
		WithAPIVersion("apps/v1").
		WithKind("StatefulSet").
		WithName(group.Name)

	spec := convert.Must[*autoscalingv2ac.HorizontalPodAutoscalerSpecApplyConfiguration](group.Autoscaler)
	spec.WithScaleTargetRef(target)

	return autoscalingv2ac.HorizontalPodAutoscaler(AutoscalerName(group.Name), c.Namespace).
		WithLabels(c.objectLabels(group)).
		WithSpec(spec)
}
