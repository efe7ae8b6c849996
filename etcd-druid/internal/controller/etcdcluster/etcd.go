package etcdcluster

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	smallestVolume = 256 << 20
	largestQuota   = 8 << 30

	// patienceWithEtcd is long, since the Etcd itself says when its work is overdue.
	patienceWithEtcd = 7 * 24 * time.Hour
)

func etcdSpec(s State) v1alpha1.EtcdSpec {
	spec := v1alpha1.EtcdSpec{Replicas: s.replicas(), Certificates: &v1alpha1.Certificates{Client: true, Peer: true}}
	if image := strings.TrimSpace(s.Cluster.Spec.Image); image != "" {
		spec.Etcd.Image = &image
	}

	given := s.Cluster.Spec
	spec.Etcd.Resources = given.Resources
	spec.Labels = given.PodLabels
	spec.Annotations = given.PodAnnotations
	spec.ImagePullSecrets = given.ImagePullSecrets
	spec.ServiceAccountAnnotations = given.ServiceAccountAnnotations
	spec.SchedulingConstraints = given.SchedulingConstraints

	if given.PriorityClassName != "" {
		spec.PriorityClassName = &given.PriorityClassName
	}

	for _, claim := range s.Claims {
		if claim.Name != "" {
			spec.VolumeClaimTemplate = &claim.Name
		}

		spec.StorageClass = claim.Spec.StorageClassName
		spec.StorageCapacity = sizeOf(claim)
	}

	// Version 0.1.0 gave a small volume a quota of its own. Taking that away would restart the members.
	if size := spec.StorageCapacity; size != nil && s.Etcd != nil && s.Etcd.Spec.Etcd.Quota != nil {
		spec.Etcd.Quota = resource.NewQuantity(min(size.Value()/2, largestQuota), resource.BinarySI)
	}

	return spec
}

func sizeOf(claim corev1.PersistentVolumeClaim) *resource.Quantity {
	if size, given := claim.Spec.Resources.Requests[corev1.ResourceStorage]; given {
		return &size
	}

	return nil
}

func renderEtcd(s State) ([]runtime.ApplyConfiguration, error) {
	if !s.managed() {
		return nil, nil
	}

	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(new(etcdSpec(s)))
	etcd := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	etcd.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Etcd"))
	etcd.SetNamespace(s.Cluster.Namespace)
	etcd.SetName(s.Cluster.Name)

	// They keep the Etcd in its owner's shard.
	etcd.SetLabels(s.Cluster.Labels)

	return []runtime.ApplyConfiguration{client.ApplyConfigurationFromUnstructured(etcd)}, err
}

func etcdReady(_ State, live []client.Object) outcome.Outcome {
	if len(live) == 0 {
		return outcome.Done()
	}

	etcd := live[0].(*v1alpha1.Etcd)
	stalled := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionStalled)
	working := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionReconciling)
	switch {
	case metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.SuspendAnnotation):
		return outcome.Waiting("Suspended",
			"Etcd %s takes no edits while it has the annotation %s", etcd.Name, v1alpha1.SuspendAnnotation).
			Within(patienceWithEtcd)
	case stalled == nil || working == nil || ptr.Deref(etcd.Status.ObservedGeneration, 0) != etcd.Generation:
		return outcome.Waiting("EtcdPending", "Etcd %s has not taken up its spec yet", etcd.Name)
	case stalled.Status == metav1.ConditionTrue:
		return outcome.Blocked(stalled.Reason, "Etcd %s: %s", etcd.Name, stalled.Message)
	case working.Status == metav1.ConditionTrue:
		return outcome.Waiting(working.Reason, "Etcd %s: %s", etcd.Name, working.Message).Within(patienceWithEtcd)
	}

	return outcome.Done()
}
