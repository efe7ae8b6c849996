package claims

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	recheckRoomAfter = 10 * time.Second
	// patienceWithCluster is longer than any of the manager's own.
	patienceWithCluster = 3 * time.Hour
)

// act carries an approval out, once there is room and the cluster can take it.
func (o Operator) act(ctx context.Context, pass *component.Pass, s State, carryOut carrier) (outcome.Outcome, error) {
	if s.done != nil && seal.Fulfilled(s.claim) == nil {
		if err := recordApproval(ctx, pass, s.done); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if ruling := s.rule(); ruling.approval == nil {
		return ruling.Outcome, nil
	}

	if !s.room.Done() {
		return s.room.After(recheckRoomAfter), nil
	}

	if turn := s.awaitTurn(); !turn.Done() {
		return turn, nil
	}

	approval, result, err := o.reserve(ctx, pass, s)
	if err != nil || approval == nil {
		return result, err
	}

	if approval.Time.IsZero() {
		approval.Time = metav1.Now().Rfc3339Copy()
	}

	// A manager that is in the way shows as such on the next pass.
	err = carryOut(ctx, pass, s, *approval)
	if apierrors.IsAlreadyExists(err) {
		return outcome.Waiting("CacheBehind", "waiting to see ClusterManager %s", s.cluster.Name).After(time.Second), nil
	}

	if err != nil {
		return outcome.Outcome{}, err
	}

	pass.Eventf(corev1.EventTypeNormal, "Approved", "%s has approved what %s asked for", approval.Approver, approval.Requester)

	if err := recordApproval(ctx, pass, approval); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// reserve asks the policies once more, as they are now. It returns an approval only with its share of the quota.
func (o Operator) reserve(ctx context.Context, pass *component.Pass, s State) (*seal.Approval, outcome.Outcome, error) {
	book, err := policy.Read(ctx, pass.Live, policy.Live(pass.Live), s.claim.GetNamespace())
	if err != nil {
		return nil, outcome.Outcome{}, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return nil, outcome.Outcome{}, err
	}

	s.verdict = o.verdictOn(book, s)
	ruling := s.rule()

	wanted := policy.HoldingOf(s.claim.GetNamespace(), s.cluster)
	if ruling.approval == nil || !book.Counts(wanted) {
		return ruling.approval, ruling.Outcome, nil
	}

	room, err := o.Ledger.Reserve(ctx, pass, s.claim.Object, book, wanted)
	if err != nil || !room.Done() {
		return nil, room.After(recheckRoomAfter), err
	}

	return ruling.approval, outcome.Done(), nil
}

func recordApproval(ctx context.Context, pass *component.Pass, approval *seal.Approval) error {
	return pass.Record(ctx, map[string]string{seal.GrantAnnotation: seal.Text(approval)})
}

// awaitTurn holds back a version that can be reached only from one that has yet to run.
func (s State) awaitTurn() outcome.Outcome {
	if s.manager == nil || s.manager.Spec.Version == s.cluster.Version {
		return outcome.Done()
	}

	if clusterspec.CheckUpgrade(rollout.Ran(s.manager), s.cluster.Version) != nil {
		return awaitManager(s.manager, "ClusterBusy", "run "+s.manager.Spec.Version)
	}

	return outcome.Done()
}

// awaitCluster keeps a claim from being ready before what it has asked for is.
func awaitCluster(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	if !s.inForce {
		return outcome.Done(), nil
	}

	ready := meta.FindStatusCondition(s.manager.Status.Conditions, component.ConditionReady)
	if ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == s.manager.Generation {
		return outcome.Done(), nil
	}

	return awaitManager(s.manager, "ClusterNotReady", "be ready"), nil
}

// awaitManager passes on what the manager says, so that a claim stalls when its cluster does, and no sooner.
func awaitManager(manager *clusterv1.ClusterManager, reason, aim string) outcome.Outcome {
	ready := meta.FindStatusCondition(manager.Status.Conditions, component.ConditionReady)
	if ready == nil || ready.ObservedGeneration != manager.Generation || ready.Status == metav1.ConditionTrue {
		return outcome.Waiting(reason,
			"waiting for the cluster to %s. `%s status clustermanager/%s` says what it lacks",
			aim, config.Operator, manager.Name)
	}

	stalled := meta.FindStatusCondition(manager.Status.Conditions, component.ConditionStalled)
	if stalled != nil && stalled.Status == metav1.ConditionTrue {
		return outcome.Blocked(reason, "ClusterManager %s is stalled: %s", manager.Name, stalled.Message)
	}

	return outcome.Waiting(reason, "waiting for the cluster to %s: %s", aim, ready.Message).Within(patienceWithCluster)
}
