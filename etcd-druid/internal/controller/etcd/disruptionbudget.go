package etcd

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	policyv1ac "k8s.io/client-go/applyconfigurations/policy/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// renderDisruptionBudget protects the quorum. While the cluster scales, that is the quorum of the larger size.
func renderDisruptionBudget(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired

	// A single member has no quorum to protect, and a budget for it would only block node drains.
	minAvailable := 0
	if size := state.Cluster.Size(); size > 1 {
		minAvailable = quorum.Quorum(size)
	}

	evictionPolicy := policyv1.IfHealthyBudget
	if metav1.HasAnnotation(state.Etcd.ObjectMeta, v1alpha1.AllowUnhealthyPodEvictionAnnotation) {
		evictionPolicy = policyv1.AlwaysAllow
	}

	spec := policyv1ac.PodDisruptionBudgetSpec().
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(desired.memberLabels())).
		WithMinAvailable(intstr.FromInt(minAvailable)).
		WithUnhealthyPodEvictionPolicy(evictionPolicy)

	budget := policyv1ac.PodDisruptionBudget(desired.Name, desired.Namespace).
		WithLabels(desired.childLabels(desired.Name, "etcd-pdb")).
		WithSpec(spec)

	return []runtime.ApplyConfiguration{budget}, nil
}
