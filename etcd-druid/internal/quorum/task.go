package quorum

import (
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Task is what an EtcdOpsTask asks of a cluster. Exactly one of Snapshot, Restore, Recover and Defragment is set.
type Task struct {
	UID  string `json:"uid"`
	Name string `json:"name"`

	// Snapshot asks for a snapshot in the store.
	Snapshot *member.Snapshot `json:"snapshot,omitempty"`
	// Restore asks to restore the backup up to that point.
	Restore *member.Target `json:"restore,omitempty"`
	// Recover asks to recover from the loss of the quorum.
	Recover *Recover `json:"recover,omitempty"`
	// Defragment asks to defragment every member.
	Defragment bool `json:"defragment,omitempty"`
}

// Recover holds the options of a task that recovers the quorum.
type Recover struct {
	// SkipBackup limits the choice of data to the surviving volumes.
	SkipBackup bool `json:"skipBackup,omitempty"`
}

// Verdict says how a task has ended. Its values are those of an EtcdOpsTask's state.
type Verdict string

// The values of Verdict. A task that is Rejected has changed nothing.
const (
	Succeeded Verdict = "Succeeded"
	Failed    Verdict = "Failed"
	Rejected  Verdict = "Rejected"
)

// Result is the result of a Task that has ended.
type Result struct {
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message"`
	// Revision is the revision of the snapshot, or the last revision that a recovery has kept.
	Revision int64 `json:"revision,omitempty"`
}

// key identifies a restore task by its name and target. A deployment tool may create a task again after the first has
// expired. The second has another UID but the same key, so it does not restore the cluster a second time.
//
// Keys are stored, so the printed form of member.Target must not change.
func (t Task) key() string {
	return digest(taskKeyLength, t.Name, fmt.Sprint(*t.Restore))
}

// rejectTask ends a task that the cluster cannot carry out.
func (c Cluster) rejectTask() Decision {
	if c.Task == nil {
		return Decision{}
	}

	why := c.whyTaskIsRejected()
	if why == "" {
		return Decision{}
	}

	return c.endTask(c.Intent, Result{Verdict: Rejected, Message: why})
}

// whyTaskIsRejected says why the cluster cannot carry out its task, or returns "" if it can. There must be a task.
func (c Cluster) whyTaskIsRejected() string {
	task := c.Task

	// Once a task's recovery has begun, the rules of the recovery decide how the task ends.
	if c.Intent.Recovery != nil && c.taskAskedFor(*c.Intent.Recovery) {
		return ""
	}

	needsStore := task.Recover == nil && !task.Defragment

	switch {
	case c.Replicas == 0:
		return "the cluster is hibernated. Raise spec.replicas, and apply a new task"
	case task.Restore != nil && c.Intent.Move != nil:
		return "the joined cluster still has its original members, which would keep serving the present data. " +
			"Remove spec.etcd.bootstrapWithExistingCluster, and apply a new task once they are gone"
	case needsStore && c.Store == nil:
		return "the Etcd has no backups. Set spec.backup.store, and apply a new task"
	case task.Restore != nil && slices.Contains(c.Intent.Restores, task.key()):
		return member.RepeatedRestore
	case task.Recover != nil && c.Quorate():
		return "the cluster has a quorum, so there is nothing to recover from"
	case task.Recover != nil && !c.Founded():
		return "the cluster has never had a quorum, so there is nothing to recover"
	default:
		return ""
	}
}

// endTask records the task's result, in the same write as the Intent.
func (c Cluster) endTask(intent Intent, result Result) Decision {
	step := Step{Verb: Record, Intent: intent, Result: &result}

	return takeStep(step, "TaskEnded", "task %s: %s", c.Task.Name, result.Message)
}
