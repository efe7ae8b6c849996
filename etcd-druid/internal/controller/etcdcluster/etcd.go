package etcdcluster

import (
	"fmt"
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
	// maxLegacyQuota is the largest quota that release 0.1.0 gave an Etcd.
	maxLegacyQuota = 8 << 30

	// etcdPatience is how long the cluster waits for its Etcd before it is reported as stalled. It is long, because
	// the Etcd itself reports when its work is overdue.
	etcdPatience = 7 * 24 * time.Hour
)

func renderEtcd(state State) ([]runtime.ApplyConfiguration, error) {
	if !state.isManaged() {
		return nil, nil
	}

	spec, err := runtime.DefaultUnstructuredConverter.ToUnstructured(new(etcdSpec(state)))
	if err != nil {
		return nil, fmt.Errorf("encoding the Etcd's spec: %w", err)
	}

	etcd := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	etcd.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("Etcd"))
	etcd.SetNamespace(state.Cluster.Namespace)
	etcd.SetName(state.Cluster.Name)

	// The labels keep the Etcd in the same shard as its owner.
	etcd.SetLabels(state.Cluster.Labels)

	return []runtime.ApplyConfiguration{client.ApplyConfigurationFromUnstructured(etcd)}, nil
}

func etcdSpec(state State) v1alpha1.EtcdSpec {
	given := state.Cluster.Spec

	spec := v1alpha1.EtcdSpec{
		Replicas:                  state.replicas(),
		Certificates:              &v1alpha1.Certificates{Client: true, Peer: true},
		Etcd:                      v1alpha1.EtcdConfig{Resources: given.Resources},
		Labels:                    given.PodLabels,
		Annotations:               given.PodAnnotations,
		ImagePullSecrets:          given.ImagePullSecrets,
		ServiceAccountAnnotations: given.ServiceAccountAnnotations,
		SchedulingConstraints:     given.SchedulingConstraints,
	}

	if image := strings.TrimSpace(given.Image); image != "" {
		spec.Etcd.Image = &image
	}

	if given.PriorityClassName != "" {
		spec.PriorityClassName = &given.PriorityClassName
	}

	// Validation allows at most one claim.
	if len(state.Claims) > 0 {
		claim := state.Claims[0]
		if claim.Name != "" {
			spec.VolumeClaimTemplate = &claim.Name
		}

		spec.StorageClass = claim.Spec.StorageClassName
		spec.StorageCapacity = requestedSize(claim)
	}

	// Release 0.1.0 set a quota of half the volume. Taking it away would restart the members.
	hasLegacyQuota := state.Etcd != nil && state.Etcd.Spec.Etcd.Quota != nil
	if size := spec.StorageCapacity; size != nil && hasLegacyQuota {
		spec.Etcd.Quota = resource.NewQuantity(min(size.Value()/2, maxLegacyQuota), resource.BinarySI)
	}

	return spec
}

// requestedSize returns nil if the claim states none.
func requestedSize(claim corev1.PersistentVolumeClaim) *resource.Quantity {
	size, isSet := claim.Spec.Resources.Requests[corev1.ResourceStorage]
	if !isSet {
		return nil
	}

	return &size
}

func etcdReady(_ State, live []client.Object) outcome.Outcome {
	if len(live) == 0 {
		return outcome.Done()
	}

	etcd := live[0].(*v1alpha1.Etcd)

	stalled := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionStalled)
	reconciling := meta.FindStatusCondition(etcd.GetConditions(), v1alpha1.ConditionReconciling)

	hasConditions := stalled != nil && reconciling != nil
	isStatusCurrent := ptr.Deref(etcd.Status.ObservedGeneration, 0) == etcd.Generation

	switch {
	case metav1.HasAnnotation(etcd.ObjectMeta, v1alpha1.SuspendAnnotation):
		suspended := outcome.Waiting("Suspended",
			"Etcd %s applies no edits while it has the annotation %s", etcd.Name, v1alpha1.SuspendAnnotation)

		return suspended.Within(etcdPatience)
	case !hasConditions || !isStatusCurrent:
		return outcome.Waiting("EtcdPending", "Etcd %s has not processed its latest spec yet", etcd.Name)
	case stalled.Status == metav1.ConditionTrue:
		return outcome.Blocked(stalled.Reason, "Etcd %s: %s", etcd.Name, stalled.Message)
	case reconciling.Status == metav1.ConditionTrue:
		return outcome.Waiting(reconciling.Reason, "Etcd %s: %s", etcd.Name, reconciling.Message).Within(etcdPatience)
	default:
		return outcome.Done()
	}
}
