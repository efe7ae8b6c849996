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

// renderBudget protects the quorum of the larger size while the cluster scales. A single member has
// none to protect, and a budget for it would only block node drains.
func renderBudget(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design

	minAvailable := 0
	if size := s.Cluster.Size(); size > 1 {
		minAvailable = quorum.Quorum(size)
	}

	policy := policyv1.IfHealthyBudget
	if metav1.HasAnnotation(s.Etcd.ObjectMeta, v1alpha1.AllowUnhealthyPodEvictionAnnotation) {
		policy = policyv1.AlwaysAllow
	}

	return []runtime.ApplyConfiguration{
		policyv1ac.PodDisruptionBudget(d.Name, d.Namespace).
			WithLabels(d.childLabels(d.Name, "etcd-pdb")).
			WithSpec(policyv1ac.PodDisruptionBudgetSpec().
				WithSelector(metav1ac.LabelSelector().WithMatchLabels(d.memberLabels())).
				WithMinAvailable(intstr.FromInt(minAvailable)).
				WithUnhealthyPodEvictionPolicy(policy)),
	}, nil
}
