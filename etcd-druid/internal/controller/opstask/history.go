package opstask

import (
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/component"
)

// historyRecord is an annotation of the task. Unlike the status, it survives a restore of the resource, which must
// not run the task again. Every later release must be able to read it.
var historyRecord = component.Record[history]{
	Key:         "etcd.quartet.dev/progress",
	BoundToName: true,
	Check:       checkHistory,
}

// history is what has happened to a task. The zero value is that of a task that has not been admitted.
type history struct {
	// TaskUID and EtcdUID identify the very objects that were admitted.
	TaskUID   types.UID      `json:"task,omitempty"`
	EtcdUID   types.UID      `json:"etcd,omitempty"`
	StartedAt *metav1.Time   `json:"startedAt,omitempty"`
	EndedAt   *metav1.Time   `json:"endedAt,omitempty"`
	Result    *quorum.Result `json:"result,omitempty"`
}

func checkHistory(stored history) error {
	hasResult := stored.Result != nil
	hasEnded := stored.EndedAt != nil

	if hasResult != hasEnded {
		return errors.New("it has only one of result and endedAt")
	}

	return nil
}

func readHistory(task *v1alpha1.EtcdOpsTask) history {
	stored, err := historyRecord.Read(task, task.Annotations)
	if stored != nil {
		return *stored
	}

	// `kubectl replace` drops the annotation. The status then keeps a task that has ended from running again.
	if isFinal(task.Status.State) {
		return historyFromStatus(task)
	}

	// A damaged record counts as a failure, because the task may have run.
	if err != nil {
		return damagedHistory(task)
	}

	return history{}
}

func isFinal(state v1alpha1.TaskState) bool {
	final := []v1alpha1.TaskState{v1alpha1.TaskSucceeded, v1alpha1.TaskFailed, v1alpha1.TaskRejected}

	return slices.Contains(final, state)
}

func historyFromStatus(task *v1alpha1.EtcdOpsTask) history {
	status := task.Status

	result := &quorum.Result{Verdict: quorum.Verdict(status.State), Revision: status.Revision}
	if status.LastOperation != nil {
		result.Message = status.LastOperation.Description
	}

	endedAt := status.LastTransitionTime
	if endedAt == nil {
		endedAt = &task.CreationTimestamp
	}

	return history{StartedAt: status.StartedAt, EndedAt: endedAt, Result: result}
}

func damagedHistory(task *v1alpha1.EtcdOpsTask) history {
	message := fmt.Sprintf(
		"the annotation %s has been damaged. See the Etcd for what was done, and apply a new task if need be",
		historyRecord.Key)

	return history{
		EndedAt: &task.CreationTimestamp,
		Result:  &quorum.Result{Verdict: quorum.Failed, Message: message},
	}
}

func (h history) taskState() v1alpha1.TaskState {
	switch {
	case h.Result != nil:
		return v1alpha1.TaskState(h.Result.Verdict)
	case h.StartedAt != nil:
		return v1alpha1.TaskInProgress
	default:
		return v1alpha1.TaskPending
	}
}
