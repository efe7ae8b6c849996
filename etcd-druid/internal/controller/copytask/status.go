package copytask

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

// writeStatus returns the conditions Succeeded and Failed, which have the same reason and message.
func writeStatus(task *v1alpha1.EtcdCopyBackupsTask, state State, report component.Report) []metav1.Condition {
	task.Status.LastError = nil
	if message := lastError(state, report); message != "" {
		task.Status.LastError = &message
	}

	hasSucceeded := state.Result != nil && state.Result.Succeeded
	hasFailed := state.Result != nil && !state.Result.Succeeded
	reason, message := explain(state, report)

	return []metav1.Condition{
		component.Condition(v1alpha1.EtcdCopyBackupsTaskSucceeded, hasSucceeded, reason, message),
		component.Condition(v1alpha1.EtcdCopyBackupsTaskFailed, hasFailed, reason, message),
	}
}

func explain(state State, report component.Report) (reason, message string) {
	result := state.Result
	current := report.Outcome()

	switch {
	case result != nil && result.Succeeded:
		return reasonCopied, result.Message
	case result != nil:
		return reasonFailed, result.Message
	case current.Reason == "":
		// Without a result, the steps can all be done only in a deletion.
		return "Deleting", current.Message
	default:
		return current.Reason, current.Message
	}
}

// lastError returns what has failed the task or its latest attempt, or what keeps it from running. It may be "".
func lastError(state State, report component.Report) string {
	result := state.Result
	current := report.Outcome()

	switch {
	case result != nil && result.Succeeded:
		return ""
	case result != nil:
		return result.Message
	case current.Blocked() || report.Err() != nil:
		return current.Message
	default:
		return state.Run.FailureMessage()
	}
}
