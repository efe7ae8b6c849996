package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"

	"github.com/quartet-operators/quartet/shared/component"
)

// renderStatefulSet starts all pods at once, since a quorum needs several, and restarts none: the
// rollout does that, knowing who leads and who is healthy.
func renderStatefulSet(s State) ([]runtime.ApplyConfiguration, error) {
	d := s.Design
	claim := (&corev1ac.PersistentVolumeClaimApplyConfiguration{}).WithName(d.claimTemplate()).WithSpec(corev1ac.PersistentVolumeClaimSpec().
		WithAccessModes(corev1.ReadWriteOnce).
		WithResources(corev1ac.VolumeResourceRequirements().WithRequests(corev1.ResourceList{corev1.ResourceStorage: *d.Spec.StorageCapacity})))

	// An empty class would ask for a volume with none, where the user means the default one.
	if class := d.Spec.StorageClass; class != nil && *class != "" {
		claim.Spec.StorageClassName = class
	}

	set := appsv1ac.StatefulSet(d.Name, d.Namespace).
		WithLabels(d.childLabels(d.Name, memberComponent)).
		WithSpec(appsv1ac.StatefulSetSpec().
			WithReplicas(int32(s.Cluster.Pods())). //nolint:gosec // At most maxReplicas.
			WithSelector(metav1ac.LabelSelector().WithMatchLabels(d.clusterLabels())).
			WithServiceName(d.peerService()).
			WithPodManagementPolicy(appsv1.ParallelPodManagement).
			WithUpdateStrategy(appsv1ac.StatefulSetUpdateStrategy().WithType(appsv1.OnDeleteStatefulSetStrategyType)).
			WithPersistentVolumeClaimRetentionPolicy(appsv1ac.StatefulSetPersistentVolumeClaimRetentionPolicy().
				WithWhenDeleted(appsv1.RetainPersistentVolumeClaimRetentionPolicyType).
				WithWhenScaled(appsv1.RetainPersistentVolumeClaimRetentionPolicyType)).
			WithTemplate(d.podTemplate()).
			WithVolumeClaimTemplates(claim))

	if record := s.acceptedCopy(); record != "" {
		set.WithAnnotations(map[string]string{acceptedAnnotation: record})
	}

	if held := s.heldImage(); held != "" {
		set.WithAnnotations(map[string]string{heldAnnotation: held})
	}

	return []runtime.ApplyConfiguration{set}, nil
}

// acceptedCopy is bookkeeping, which a preview leaves as it is.
func (s State) acceptedCopy() string {
	if s.Mode != component.Reconciling {
		return s.Workload.acceptedCopy(s.Etcd)
	}

	return encodeRecord(s.Etcd, *s.Accepted)
}
