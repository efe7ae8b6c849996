package etcdcluster

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	appsv1ac "k8s.io/client-go/applyconfigurations/apps/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/podspec"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonPodsNotReady = "PodsNotReady"

func statefulSetName(cluster *v1beta1.EtcdCluster) string {
	return cluster.Name + "-etcd"
}

// renderStatefulSet adds nothing to the user's pods, so that those which upstream's operator started keep running.
func renderStatefulSet(state State) ([]runtime.ApplyConfiguration, error) {
	if state.isManaged() {
		return nil, nil
	}

	cluster := state.Cluster

	// Apart from the templates, the fields for the StatefulSet have the same names in both specs. The conversion
	// drops the others.
	settings := cluster.Spec
	settings.Template = nil
	settings.VolumeClaimTemplates = nil
	settings.UpdateStrategy = withExplicitDefaults(settings.UpdateStrategy)

	template := corev1ac.PodTemplateSpec().
		WithLabels(cluster.Spec.Template.Labels).
		WithAnnotations(cluster.Spec.PodAnnotations).
		WithSpec(podspec.WithBothServiceAccountFields(state.PodSpec))

	spec := convert.Must[*appsv1ac.StatefulSetSpecApplyConfiguration](settings).
		WithReplicas(state.replicas()).
		WithTemplate(template)

	for i, given := range state.Claims {
		// No schema has checked the claim, so the conversion may fail.
		claim, err := convert.To[*corev1ac.PersistentVolumeClaimApplyConfiguration](given)
		if err != nil {
			return nil, fmt.Errorf("spec.volumeClaimTemplates[%d]: %w", i, err)
		}

		claim.Status = nil
		spec.WithVolumeClaimTemplates(claim)
	}

	set := appsv1ac.StatefulSet(statefulSetName(cluster), cluster.Namespace).
		WithLabels(cluster.Labels).
		WithSpec(spec)

	return []runtime.ApplyConfiguration{set}, nil
}

// withExplicitDefaults fills in the strategy's type and partition, so that the operator manages those fields. If the
// API server filled in the partition, no apply would remove it, and the strategy could never change to OnDelete.
func withExplicitDefaults(given *appsv1.StatefulSetUpdateStrategy) *appsv1.StatefulSetUpdateStrategy {
	strategy := ptr.Deref(given, appsv1.StatefulSetUpdateStrategy{})
	if strategy.Type == "" {
		strategy.Type = appsv1.RollingUpdateStatefulSetStrategyType
	}

	if strategy.Type != appsv1.RollingUpdateStatefulSetStrategyType {
		return &strategy
	}

	rolling := ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{})
	if rolling.Partition == nil {
		rolling.Partition = new(int32(0))
	}

	strategy.RollingUpdate = &rolling

	return &strategy
}

func statefulSetReady(state State, live []client.Object) outcome.Outcome {
	if len(live) == 0 {
		return outcome.Done()
	}

	set := live[0].(*appsv1.StatefulSet)
	status := set.Status

	wanted := state.replicas()
	toUpdate := podsToUpdate(set.Spec.UpdateStrategy, wanted)

	switch {
	case status.ObservedGeneration != set.Generation:
		return outcome.Waiting(reasonPodsNotReady, "StatefulSet %s has not processed its latest spec yet", set.Name)
	case status.ReadyReplicas != wanted || status.Replicas != wanted:
		return outcome.Waiting(reasonPodsNotReady,
			"StatefulSet %s has %d pods ready, and should have %d", set.Name, status.ReadyReplicas, wanted)
	case status.UpdatedReplicas < toUpdate:
		return outcome.Waiting("RollingOut",
			"StatefulSet %s has updated %d of %d pods", set.Name, status.UpdatedReplicas, toUpdate)
	default:
		return outcome.Done()
	}
}

// podsToUpdate returns how many pods Kubernetes updates by itself under that strategy.
func podsToUpdate(strategy appsv1.StatefulSetUpdateStrategy, replicas int32) int32 {
	if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		return 0
	}

	if strategy.RollingUpdate == nil {
		return replicas
	}

	return replicas - ptr.Deref(strategy.RollingUpdate.Partition, 0)
}
