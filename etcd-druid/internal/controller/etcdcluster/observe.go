package etcdcluster

import (
	"context"
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/rawtemplate"
	"github.com/quartet-operators/quartet/shared/component"
)

// State is all that a pass knows about one EtcdCluster.
type State struct {
	Cluster *v1beta1.EtcdCluster

	// PodSpec and Claims are the spec's templates, decoded. They are empty if there is a TemplateError.
	PodSpec       *corev1ac.PodSpecApplyConfiguration
	Claims        []corev1.PersistentVolumeClaim
	TemplateError error

	// Each child is nil unless it exists and this cluster controls it.
	Etcd        *v1alpha1.Etcd
	StatefulSet *appsv1.StatefulSet
	Service     *corev1.Service
}

// isManaged reports whether the cluster runs as an Etcd, and not from a template of the user's.
func (s State) isManaged() bool {
	return s.Cluster.Spec.Template == nil
}

func (s State) replicas() int32 {
	return replicasOf(s.Cluster)
}

func replicasOf(cluster *v1beta1.EtcdCluster) int32 {
	return ptr.Deref(cluster.Spec.Replicas, 1)
}

func observe(ctx context.Context, view *component.View, cluster *v1beta1.EtcdCluster) (State, error) {
	state := decodeTemplates(cluster)

	var err error

	if state.isManaged() {
		state.Etcd, err = readChild(ctx, view, cluster, cluster.Name, &v1alpha1.Etcd{})
		if err != nil {
			return State{}, err
		}

		return state, nil
	}

	state.Service, err = readChild(ctx, view, cluster, cluster.Spec.ServiceName, &corev1.Service{})
	if err != nil {
		return State{}, err
	}

	state.StatefulSet, err = readChild(ctx, view, cluster, statefulSetName(cluster), &appsv1.StatefulSet{})
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// claimTemplate is a claim whose status is not decoded. The status of a template means nothing, and may have fields
// that Kubernetes has since dropped.
type claimTemplate struct {
	corev1.PersistentVolumeClaim `json:",inline"`

	Status json.RawMessage `json:"status"`
}

// decodeTemplates returns the part of the state that follows from the spec alone.
func decodeTemplates(cluster *v1beta1.EtcdCluster) State {
	state := State{Cluster: cluster}

	for i, raw := range cluster.Spec.VolumeClaimTemplates {
		claim, err := rawtemplate.Decode[claimTemplate](fmt.Sprintf("spec.volumeClaimTemplates[%d]", i), &raw)
		if err != nil {
			return State{Cluster: cluster, TemplateError: err}
		}

		state.Claims = append(state.Claims, claim.PersistentVolumeClaim)
	}

	if state.isManaged() {
		return state
	}

	podSpec, err := rawtemplate.Decode[corev1ac.PodSpecApplyConfiguration]("spec.template.spec", cluster.Spec.Template.Spec)
	if err != nil {
		return State{Cluster: cluster, TemplateError: err}
	}

	state.PodSpec = podSpec

	return state
}

// readChild returns nil unless the object exists and the cluster controls it.
func readChild[Child client.Object](
	ctx context.Context, reader client.Reader, cluster *v1beta1.EtcdCluster, name string, into Child,
) (Child, error) {
	var none Child

	err := reader.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return none, nil
	}

	if err != nil {
		return none, fmt.Errorf("reading %s: %w", name, err)
	}

	if !metav1.IsControlledBy(into, cluster) {
		return none, nil
	}

	return into, nil
}
