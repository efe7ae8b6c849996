package share

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

const (
	// erasurePatience is long, because Ceph removes a large image object by object and reports no progress.
	erasurePatience = 12 * time.Hour
	// erasureRetry is how soon an erasure that runs in the background is checked again.
	erasureRetry = 2 * time.Second
	// changeRetry is how soon the pass after a change begins.
	changeRetry = 100 * time.Millisecond
)

// changesDecision is a decision whose step is a list of changes.
type changesDecision = outcome.Decision[[]change]

// awaitingNextInspection is the outcome of a pass whose changes the next pass has to verify.
var awaitingNextInspection = outcome.Waiting("Changing", "checking the changes in Ceph").After(changeRetry)

// updateCeph brings Ceph to the desired state.
func (o *operator) updateCeph(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if restored := state.checkRestore(); !restored.Done() {
		return restored, nil
	}

	// A failed inspection stops only a granted share. Any other share must still have its keys revoked.
	if state.observed.failed() && state.desired.granted {
		return state.observed.outcome(), nil
	}

	// A share that needs no change costs no further request.
	if changes := state.desired.changesFrom(state.observed); len(changes) == 0 {
		return state.observed.outcome(), nil
	}

	return o.guardedChanges().Run(ctx, pass, state)
}

// tearDownCeph ends all access to a share that is being deleted, and finishes its purge if it has one.
func (o *operator) tearDownCeph(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	return o.guardedChanges().Run(ctx, pass, state)
}

// decideChanges always has a step, even if that has no changes. So Ceph is always inspected again, and makeChanges
// judges the fresh inspection: an old one never releases the finalizer, and a failed one is reported at once.
func decideChanges(state State) changesDecision {
	changes := state.desired.changesFrom(state.observed)

	return changesDecision{Step: &changes}
}

func (o *operator) guardedChanges() component.Guarded[State, []change] {
	return component.Guarded[State, []change]{
		Decide:  decideChanges,
		Refresh: o.refresh,
		Act:     o.makeChanges,
		// The changes that follow from the fresh inspection are made, whatever the earlier one showed. Otherwise a
		// client could delay its own revocation by opening connections all the time.
		Same: func(_, _ []change) bool { return true },
	}
}

// makeChanges changes Ceph, and inspects the result.
func (o *operator) makeChanges(
	ctx context.Context, pass *component.Pass, state State, decision changesDecision,
) (outcome.Outcome, error) {
	if changes := *decision.Step; len(changes) > 0 {
		result, err := o.applyInOrder(ctx, pass, state, changes)
		if err != nil {
			return outcome.Outcome{}, err
		}
		if !result.Done() {
			return result, nil
		}

		state.observed = o.inspectNow(ctx, state)
	}

	if state.share.DeletionTimestamp != nil {
		return state.checkTornDown(), nil
	}

	if state.observed.failed() {
		return state.observed.outcome(), nil
	}

	// This pass is not done, because the keys have to be rendered from the next observation.
	return awaitingNextInspection, nil
}

// checkTornDown is done once the StorageShare can be deleted.
func (s State) checkTornDown() outcome.Outcome {
	// A share whose pool is gone cannot be inspected. It can still be deleted once it is known to have no users,
	// unless it has to be purged.
	needsInspection := s.desired.purged || !s.observed.hasNoUsers()
	if s.observed.failed() && needsInspection {
		return s.observed.outcome()
	}

	if len(s.desired.changesFrom(s.observed)) > 0 {
		return awaitingNextInspection
	}

	return s.desired.checkConnectionsEnded(s.observed)
}

// applyInOrder stops at the first change that fails, with one exception: if connections cannot be ended, their
// users are still removed, and the error is returned afterwards.
func (o *operator) applyInOrder(
	ctx context.Context, pass *component.Pass, state State, changes []change,
) (outcome.Outcome, error) {
	var disconnectErr error

	result := outcome.Done()
	for _, next := range changes {
		// After a failed inspection, only the changes that end access are known to be right.
		if state.observed.failed() && !next.endsAccess() {
			result = state.observed.outcome()
			break
		}

		err := o.apply(ctx, state.desired, next)
		switch {
		case err == nil:
			announce(pass, state.share, next)
		case next.kind == disconnect:
			disconnectErr = err
		case errors.Is(err, ceph.ErrErasing):
			return awaitingErasure(), nil
		default:
			return outcome.Outcome{}, errors.Join(disconnectErr, err)
		}
	}

	if disconnectErr != nil {
		return outcome.Outcome{}, disconnectErr
	}

	return result, nil
}

func (o *operator) apply(ctx context.Context, desired desiredState, next change) error {
	switch next.kind {
	case disconnect:
		return o.cluster.Disconnect(ctx, next.connections)
	case revoke:
		return o.cluster.Revoke(ctx, next.user)
	case prepare:
		return o.cluster.Prepare(ctx, desired.location, desired.limit)
	case grant:
		return o.cluster.Grant(ctx, next.user, next.caps)
	case setCaps:
		return o.cluster.SetCaps(ctx, next.user, next.caps)
	case purge:
		return o.cluster.Purge(ctx, desired.location)
	default:
		return fmt.Errorf("unknown kind of change %q", next.kind)
	}
}

func announce(pass *component.Pass, share *storage.StorageShare, made change) {
	pass.Eventf(corev1.EventTypeNormal, string(made.kind),
		"for claim %s of consumer %s", share.Spec.Claim, share.Spec.Consumer)
}

func awaitingErasure() outcome.Outcome {
	const message = "Ceph's manager is erasing the images. If that lasts, see `ceph rbd task list`"

	return outcome.Waiting("Erasing", message).After(erasureRetry).Within(erasurePatience)
}

func planCeph(state State) []string {
	claim := state.share.Spec.Claim

	switch {
	case state.desired.purged:
		return []string{fmt.Sprintf("ERASES the data of claim %s: %s", claim, DescribeContents(state.share))}
	case !state.desired.granted:
		return []string{fmt.Sprintf("revokes the keys of claim %s, and ends their connections; its data stays", claim)}
	default:
		return nil
	}
}
