package opstask

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

func stateOf(r record) v1alpha1.TaskState {
	switch {
	case r.Result != nil:
		return v1alpha1.TaskState(r.Result.Verdict)
	case r.StartedAt != nil:
		return v1alpha1.TaskInProgress
	}

	return v1alpha1.TaskPending
}

// writeStatus follows from the record, so a task that has lost its status gets the same one back.
func writeStatus(task *v1alpha1.EtcdOpsTask, s State, report component.Report) (conditions []metav1.Condition) {
	status := &task.Status
	result := s.Record.Result
	status.State = stateOf(s.Record)
	status.StartedAt = s.Record.StartedAt
	status.LastTransitionTime = cmp.Or(s.Record.EndedAt, s.Record.StartedAt, &task.CreationTimestamp)

	operation := v1alpha1.LastOperation{
		Type:        v1alpha1.LastOperationTypeExecution,
		State:       v1alpha1.LastOperationStateProcessing,
		Description: report.Outcome().Message,
	}

	switch {
	case report.Deleting:
		operation.Type = v1alpha1.LastOperationTypeCleanup
	case status.State == v1alpha1.TaskPending || status.State == v1alpha1.TaskRejected:
		operation.Type = v1alpha1.LastOperationTypeAdmit
	}

	status.LastErrors = nil
	if status.State == v1alpha1.TaskSucceeded {
		operation.State = v1alpha1.LastOperationStateSucceeded
		operation.Description = result.Message
		status.Revision = result.Revision
		conditions = append(conditions, component.Condition(component.ConditionReady, true, string(status.State), result.Message))
	} else if result != nil {
		operation.State = v1alpha1.LastOperationStateError
		operation.Description = result.Message

		status.LastErrors = []v1alpha1.LastError{{
			Code:        "ERR_TASK_" + strings.ToUpper(string(status.State)),
			Description: result.Message,
			ObservedAt:  *s.Record.EndedAt,
		}}
	}

	old := status.LastOperation
	if old == nil || old.Type != operation.Type || old.State != operation.State || old.Description != operation.Description {
		operation.RunID = s.RunID
		operation.LastUpdateTime = metav1.NewTime(report.Now).Rfc3339Copy()
		status.LastOperation = &operation
	}

	return conditions
}
