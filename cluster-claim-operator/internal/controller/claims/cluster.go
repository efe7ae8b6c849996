package claims

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// patienceWithCluster is longer than any wait of a ClusterManager's own, so the ClusterManager stalls first.
const patienceWithCluster = 3 * time.Hour

// AwaitCluster is the step that keeps a claim from being ready before its cluster is.
func AwaitCluster(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if !state.IsInEffect {
		return outcome.Done(), nil
	}

	ready := currentReadyCondition(state.Manager)
	if ready != nil && ready.Status == metav1.ConditionTrue {
		return outcome.Done(), nil
	}

	return WaitForManager(state.Manager, "ClusterNotReady", "be ready"), nil
}

// WaitForManager returns the outcome of a claim that waits for its cluster. It repeats what the ClusterManager
// reports, so that the claim stalls when the cluster does, and no sooner. The goal completes "waiting for the
// cluster to ...".
func WaitForManager(manager *clusterv1.ClusterManager, reason, goal string) outcome.Outcome {
	ready := currentReadyCondition(manager)
	if ready == nil || ready.Status == metav1.ConditionTrue {
		return outcome.Waiting(reason,
			"waiting for the cluster to %s. `%s status clustermanager/%s` says what it lacks",
			goal, config.Operator, manager.Name)
	}

	stalled := meta.FindStatusCondition(manager.Status.Conditions, component.ConditionStalled)
	if stalled != nil && stalled.Status == metav1.ConditionTrue {
		return outcome.Blocked(reason, "ClusterManager %s is stalled: %s", manager.Name, stalled.Message)
	}

	waiting := outcome.Waiting(reason, "waiting for the cluster to %s: %s", goal, ready.Message)

	return waiting.Within(patienceWithCluster)
}

// currentReadyCondition returns nil until the ClusterManager has reported on its present generation.
func currentReadyCondition(manager *clusterv1.ClusterManager) *metav1.Condition {
	ready := meta.FindStatusCondition(manager.Status.Conditions, component.ConditionReady)
	if ready == nil || ready.ObservedGeneration != manager.Generation {
		return nil
	}

	return ready
}
