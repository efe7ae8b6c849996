package opstask

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// releaseEtcdIfEnded removes the assignment once the result is in the task's own history. Until then, the assignment
// holds the only copy of the result.
func releaseEtcdIfEnded(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.History.Result == nil || !state.isAssigned() {
		return outcome.Done(), nil
	}

	return releaseEtcd(ctx, pass, state)
}

// releaseEtcd removes the task's assignment, if it has one.
//
// It is not a component.Guarded, which looks again only if the cache shows work to do. When the task is deleted,
// the cache may not show the assignment yet, and the Etcd would keep it for ever.
func releaseEtcd(ctx context.Context, pass *component.Pass, observed State) (outcome.Outcome, error) {
	state, err := refresh(ctx, pass, observed)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !state.isAssigned() {
		return outcome.Done(), nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	if err := patchEtcdRecords(ctx, pass, state, etcd.Unassign(state.EtcdRecords)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func deleteIfExpired(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !isExpired(state) {
		return outcome.Done(), nil
	}

	err := pass.Client.Delete(ctx, state.Task.DeepCopy(), client.Preconditions{UID: &state.Task.UID})
	if client.IgnoreNotFound(err) != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func isExpired(state State) bool {
	endedAt := state.History.EndedAt
	if endedAt == nil || !expires(state.Task, *state.History.Result) {
		return false
	}

	return !state.Now.Before(endedAt.Add(timeToLive(state.Task)))
}

// expires reports whether the task is deleted after its time to live. A restore or a recovery that has not succeeded
// is kept: a deployment tool would create it again, and it might then run long after it was meant to.
func expires(task *v1alpha1.EtcdOpsTask, result quorum.Result) bool {
	isSafeToRepeat := timeoutOf(task) > 0

	return isSafeToRepeat || result.Verdict == quorum.Succeeded
}
