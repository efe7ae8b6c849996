package opstask

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// runTask takes the task's next step, if one is due.
func runTask(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	guarded := component.Guarded[State, step]{
		Decide:  decide,
		Refresh: refresh,
		Act:     act,
		// Only the refreshed state shows another task that has the Etcd, or an Etcd outside the operator's shard.
		TrustFresh: true,
	}

	return guarded.Run(ctx, pass, state)
}

func act(ctx context.Context, pass *component.Pass, state State, next decision) (outcome.Outcome, error) {
	switch next.Step.verb {
	case admit:
		return recordAdmission(ctx, pass, state)
	case assign:
		return assignToEtcd(ctx, pass, state)
	default:
		return recordEnd(ctx, pass, state, next.Step.result)
	}
}

func recordAdmission(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	admitted := state.History
	admitted.TaskUID = state.Task.UID
	admitted.EtcdUID = state.Etcd.UID
	admitted.StartedAt = new(metav1.NewTime(state.Now))

	return recordHistory(ctx, pass, state.Task, admitted, "the task "+describe(state.Task))
}

func assignToEtcd(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	assigned := etcd.Assign(state.EtcdRecords, state.Etcd, requestOf(state.Task))

	if err := patchEtcdRecords(ctx, pass, state, assigned); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Waiting("InProgress", "handing the task to Etcd %s", state.Etcd.Name), nil
}

func recordEnd(ctx context.Context, pass *component.Pass, state State, result quorum.Result) (outcome.Outcome, error) {
	ended := state.History
	ended.Result = &result
	ended.EndedAt = new(metav1.NewTime(state.Now))

	event := "the task has ended, and is kept until it is deleted"
	if expires(state.Task, result) {
		event = fmt.Sprintf("the task has ended, and is kept for %s", timeToLive(state.Task))
	}

	return recordHistory(ctx, pass, state.Task, ended, event)
}

func recordHistory(
	ctx context.Context, pass *component.Pass, task *v1alpha1.EtcdOpsTask, changed history, event string,
) (outcome.Outcome, error) {
	if err := pass.Record(ctx, historyRecord.Entry(task, changed)); err != nil {
		return outcome.Outcome{}, err
	}

	pass.Eventf(corev1.EventTypeNormal, string(changed.taskState()), "%s", event)

	return outcome.Done(), nil
}

// patchEtcdRecords writes under an optimistic lock, so that of two tasks only one gets the Etcd.
func patchEtcdRecords(ctx context.Context, pass *component.Pass, state State, changed *corev1.ConfigMap) error {
	patch := client.MergeFromWithOptions(state.EtcdRecords, client.MergeFromWithOptimisticLock{})
	err := pass.Client.Patch(ctx, changed, patch)

	return client.IgnoreNotFound(err)
}
