package etcdcluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/shortway"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is all that is known of one cluster.
type State struct {
	Cluster *v1beta1.EtcdCluster
	// Pod and Claims are the spec's templates. They count only if there is no Fault in them.
	Pod    *corev1ac.PodSpecApplyConfiguration
	Claims []corev1.PersistentVolumeClaim
	Fault  error
	// Each child is nil unless it exists and is this cluster's.
	Etcd        *v1alpha1.Etcd
	StatefulSet *appsv1.StatefulSet
	Service     *corev1.Service
}

func (s State) managed() bool   { return s.Cluster.Spec.Template == nil }
func (s State) replicas() int32 { return ptr.Deref(s.Cluster.Spec.Replicas, 1) }

func readSpec(cluster *v1beta1.EtcdCluster) State {
	// A template's status means nothing, and may have fields that Kubernetes has since dropped.
	type claimTemplate struct {
		corev1.PersistentVolumeClaim `json:",inline"`
		Status                       json.RawMessage `json:"status"`
	}

	s := State{Cluster: cluster}
	for i, raw := range cluster.Spec.VolumeClaimTemplates {
		claim, fault := shortway.Decode[claimTemplate](fmt.Sprintf("spec.volumeClaimTemplates[%d]", i), &raw)
		if fault != nil {
			return State{Cluster: cluster, Fault: fault}
		}

		s.Claims = append(s.Claims, claim.PersistentVolumeClaim)
	}

	if !s.managed() {
		s.Pod, s.Fault = shortway.Decode[corev1ac.PodSpecApplyConfiguration]("spec.template.spec", cluster.Spec.Template.Spec)
	}

	return s
}

func observe(ctx context.Context, view *component.View, cluster *v1beta1.EtcdCluster) (s State, err error) {
	s = readSpec(cluster)
	if s.managed() {
		s.Etcd, err = readChild(ctx, view, cluster, cluster.Name, &v1alpha1.Etcd{})
		return s, err
	}

	var serviceErr error
	s.Service, serviceErr = readChild(ctx, view, cluster, cluster.Spec.ServiceName, &corev1.Service{})
	s.StatefulSet, err = readChild(ctx, view, cluster, statefulSetName(cluster), &appsv1.StatefulSet{})

	return s, errors.Join(err, serviceErr)
}

func readChild[T client.Object](
	ctx context.Context, reader client.Reader, cluster *v1beta1.EtcdCluster, name string, child T,
) (none T, err error) {
	if err := reader.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: name}, child); client.IgnoreNotFound(err) != nil {
		return none, fmt.Errorf("reading %s: %w", name, err)
	} else if err != nil || !metav1.IsControlledBy(child, cluster) {
		return none, nil
	}

	return child, nil
}
