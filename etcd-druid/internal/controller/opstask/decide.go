package opstask

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// verb says what a step does. A task takes the steps in this order, but may skip to the end at any point.
type verb int

const (
	// admit records that the task has started.
	admit verb = iota
	// assign writes the task into the Etcd's records.
	assign
	// end records the task's result.
	end
)

// step is the next write to the task or to the records of its Etcd.
type step struct {
	verb verb
	// result is for end.
	result quorum.Result
}

type decision = outcome.Decision[step]

func decide(state State) decision {
	if result := state.History.Result; result != nil {
		return decision{Outcome: outcomeOf(*result)}
	}

	if state.isAssigned() && state.Assignment.Result != nil {
		return endWith(*state.Assignment.Result)
	}

	if state.History.StartedAt == nil {
		return decideAdmission(state)
	}

	return decideRunning(state)
}

func outcomeOf(result quorum.Result) outcome.Outcome {
	if result.Verdict == quorum.Succeeded {
		return outcome.Done()
	}

	return outcome.Blocked(string(result.Verdict), "%s", result.Message)
}

func decideAdmission(state State) decision {
	etcdName := state.Task.Spec.EtcdName

	if state.isEtcdGone() {
		return reject("spec.etcdName: namespace %s has no Etcd %s. Correct the name in a new task",
			state.Task.Namespace, etcdName)
	}

	if state.OtherTask != "" {
		return yieldToOtherTask(state)
	}

	// A restore or a recovery is meant for an Etcd that may be down. Only the other tasks have a timeout.
	needsReadyEtcd := timeoutOf(state.Task) > 0
	if needsReadyEtcd && !meta.IsStatusConditionTrue(state.Etcd.GetConditions(), v1alpha1.ConditionReady) {
		return reject("Etcd %s is not Ready. Apply a new task once it is", etcdName)
	}

	return decision{Step: &step{verb: admit}}
}

func decideRunning(state State) decision {
	etcdName := state.Task.Spec.EtcdName

	switch {
	case state.isEtcdGone() || state.isReplaced():
		return fail("Etcd %s or the task has been deleted or replaced half-way, so the task is not run again. "+
			"See the Etcd for what was done", etcdName)
	case state.OtherTask != "":
		return yieldToOtherTask(state)
	case state.EtcdRecords == nil:
		return decision{Outcome: outcome.Waiting("Pending", "waiting for the operator to reconcile Etcd %s", etcdName)}
	case !state.isAssigned():
		return decision{Step: &step{verb: assign}}
	}

	progress := etcd.TaskProgress(state.Etcd, state.Assignment.Task)

	timeout := timeoutOf(state.Task)
	if timeout > 0 && state.Now.After(state.History.StartedAt.Add(timeout)) {
		return fail("the task has not ended after %s: %s", timeout, progress.Message)
	}

	return decision{Outcome: progress}
}

// yieldToOtherTask rejects the task because another has the Etcd. If that one has ended, and so is about to free the
// Etcd, the task waits instead.
func yieldToOtherTask(state State) decision {
	if state.Assignment.Result != nil {
		return decision{Outcome: outcome.Waiting("Pending", "waiting for task %s to record its result", state.OtherTask)}
	}

	return reject("Etcd %s is busy with task %s. Apply a new task once that has ended",
		state.Task.Spec.EtcdName, state.OtherTask)
}

func (s State) isEtcdGone() bool {
	return s.Etcd == nil || s.Etcd.DeletionTimestamp != nil
}

// isReplaced reports whether the task or its Etcd is another object than the one that was admitted, as it is after
// a restore of the resources.
func (s State) isReplaced() bool {
	return s.History.EtcdUID != s.Etcd.UID || s.History.TaskUID != s.Task.UID
}

func endWith(result quorum.Result) decision {
	return decision{Step: &step{verb: end, result: result}}
}

func reject(format string, args ...any) decision {
	return endWith(quorum.Result{Verdict: quorum.Rejected, Message: fmt.Sprintf(format, args...)})
}

func fail(format string, args ...any) decision {
	return endWith(quorum.Result{Verdict: quorum.Failed, Message: fmt.Sprintf(format, args...)})
}
