package etcd

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/utils/ptr"
)

func renderStatefulSet(state State) ([]runtime.ApplyConfiguration, error) {
	desired := state.Desired

	retainClaims := appsv1ac.StatefulSetPersistentVolumeClaimRetentionPolicy().
		WithWhenDeleted(appsv1.RetainPersistentVolumeClaimRetentionPolicyType).
		WithWhenScaled(appsv1.RetainPersistentVolumeClaimRetentionPolicyType)

	// Pods start in parallel, because a quorum needs several. The StatefulSet never restarts one: the rollout does
	// that, since it knows which member leads and which are healthy.
	spec := appsv1ac.StatefulSetSpec().
		WithReplicas(int32(state.Cluster.Pods())). //nolint:gosec // At most maxReplicas.
		WithSelector(metav1ac.LabelSelector().WithMatchLabels(desired.clusterLabels())).
		WithServiceName(desired.peerServiceName()).
		WithPodManagementPolicy(appsv1.ParallelPodManagement).
		WithUpdateStrategy(appsv1ac.StatefulSetUpdateStrategy().WithType(appsv1.OnDeleteStatefulSetStrategyType)).
		WithPersistentVolumeClaimRetentionPolicy(retainClaims).
		WithTemplate(desired.podTemplate()).
		WithVolumeClaimTemplates(desired.claimTemplate())

	set := appsv1ac.StatefulSet(desired.Name, desired.Namespace).
		WithLabels(desired.statefulSetLabels()).
		WithSpec(spec)

	if acceptedCopy := state.desiredAcceptedCopy(); acceptedCopy != "" {
		set.WithAnnotations(map[string]string{acceptedCopyAnnotation: acceptedCopy})
	}

	if image := state.heldImage(); image != "" {
		set.WithAnnotations(map[string]string{heldImageAnnotation: image})
	}

	return []runtime.ApplyConfiguration{set}, nil
}

func (d desiredCluster) claimTemplate() *corev1ac.PersistentVolumeClaimApplyConfiguration {
	size := corev1.ResourceList{corev1.ResourceStorage: *d.Spec.StorageCapacity}

	spec := corev1ac.PersistentVolumeClaimSpec().
		WithAccessModes(corev1.ReadWriteOnce).
		WithResources(corev1ac.VolumeResourceRequirements().WithRequests(size))

	// To Kubernetes, an empty class asks for a volume with no class. The user means the default class.
	if class := ptr.Deref(d.Spec.StorageClass, ""); class != "" {
		spec.WithStorageClassName(class)
	}

	// The usual constructor would add a kind and a namespace, which a template does not have.
	claim := &corev1ac.PersistentVolumeClaimApplyConfiguration{}

	return claim.WithName(d.claimTemplateName()).WithSpec(spec)
}

// desiredAcceptedCopy returns the copy of the accepted spec that the StatefulSet should have. A preview leaves the
// copy as it is, so that the operator's bookkeeping does not show up in a diff.
func (s State) desiredAcceptedCopy() string {
	if s.isPreview() {
		return s.Workload.acceptedCopy(s.Etcd)
	}

	return acceptedRecord.text(s.Etcd, *s.Accepted)
}

// statefulSetIsCurrent reports whether the observed StatefulSet was rendered from the current state, and its
// controller has processed that. Until then, comparing a pod with the StatefulSet says nothing about the spec.
func (s State) statefulSetIsCurrent() bool {
	if s.Accepted == nil || s.Workload.updateRevision() == "" {
		return false
	}

	set := s.Workload.StatefulSet

	hasAcceptedSpec := set.Annotations[acceptedCopyAnnotation] == s.desiredAcceptedCopy()
	hasCurrentCAs := set.Spec.Template.Annotations[trustChecksumAnnotation] == s.Desired.TrustChecksum
	holdsSameImage := set.Annotations[heldImageAnnotation] == s.heldImage()

	return hasAcceptedSpec && hasCurrentCAs && holdsSameImage
}
