package opstask

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// writeStatus derives everything from the history, so a task that has lost its status gets the same one back.
func writeStatus(task *v1alpha1.EtcdOpsTask, state State, report component.Report) []metav1.Condition {
	status := &task.Status
	result := state.History.Result

	status.State = state.History.taskState()
	status.StartedAt = state.History.StartedAt
	status.LastTransitionTime = lastTransitionTime(state)
	status.LastOperation = lastOperation(state, report)
	status.LastErrors = nil

	switch {
	case result == nil:
		return nil
	case result.Verdict == quorum.Succeeded:
		status.Revision = result.Revision

		return []metav1.Condition{{
			Type:    component.ConditionReady,
			Status:  metav1.ConditionTrue,
			Reason:  string(status.State),
			Message: result.Message,
		}}
	default:
		status.LastErrors = []v1alpha1.LastError{{
			Code:        "ERR_TASK_" + strings.ToUpper(string(status.State)),
			Description: result.Message,
			ObservedAt:  *state.History.EndedAt,
		}}

		return nil
	}
}

func lastTransitionTime(state State) *metav1.Time {
	switch {
	case state.History.EndedAt != nil:
		return state.History.EndedAt
	case state.History.StartedAt != nil:
		return state.History.StartedAt
	default:
		return &state.Task.CreationTimestamp
	}
}

// lastOperation keeps its time and run ID for as long as it says the same, so that the status is not rewritten.
func lastOperation(state State, report component.Report) *v1alpha1.LastOperation {
	next := &v1alpha1.LastOperation{
		Type:           operationType(state, report),
		RunID:          state.RunID,
		LastUpdateTime: metav1.NewTime(report.Now).Rfc3339Copy(),
	}

	switch result := state.History.Result; {
	case result == nil:
		next.State = v1alpha1.LastOperationStateProcessing
		next.Description = report.Outcome().Message
	case result.Verdict == quorum.Succeeded:
		next.State = v1alpha1.LastOperationStateSucceeded
		next.Description = result.Message
	default:
		next.State = v1alpha1.LastOperationStateError
		next.Description = result.Message
	}

	if before := state.Task.Status.LastOperation; before != nil && saysTheSame(*before, *next) {
		return before
	}

	return next
}

func saysTheSame(a, b v1alpha1.LastOperation) bool {
	return a.Type == b.Type && a.State == b.State && a.Description == b.Description
}

func operationType(state State, report component.Report) v1alpha1.LastOperationType {
	taskState := state.History.taskState()

	switch {
	case report.Deleting:
		return v1alpha1.LastOperationTypeCleanup
	case taskState == v1alpha1.TaskPending || taskState == v1alpha1.TaskRejected:
		return v1alpha1.LastOperationTypeAdmit
	default:
		return v1alpha1.LastOperationTypeExecution
	}
}
