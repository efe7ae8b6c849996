package quorum

import (
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Task is what an EtcdOpsTask asks of a cluster. Exactly one of its choices is set.
type Task struct {
	UID  string `json:"uid"`
	Name string `json:"name"`

	Snapshot *member.Snapshot `json:"snapshot,omitempty"`
	Restore  *member.Target   `json:"restore,omitempty"`
	Recover  *Recover         `json:"recover,omitempty"`
	// Defragment is for every member.
	Defragment bool `json:"defragment,omitempty"`
}

// Recover asks for a new quorum.
type Recover struct {
	SkipBackup bool `json:"skipBackup,omitempty"`
}

// Verdict is how a task has ended. Its values are those of an EtcdOpsTask's state.
type Verdict string

// The values of Verdict. A task that is Rejected has changed nothing.
const (
	Succeeded Verdict = "Succeeded"
	Failed    Verdict = "Failed"
	Rejected  Verdict = "Rejected"
)

// Result ends a Task.
type Result struct {
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message"`
	// Revision is that of the snapshot, or the last that a recovery has kept.
	Revision int64 `json:"revision,omitempty"`
}

// key is the same for a task that a deployment tool creates again once the first has expired.
func (t Task) key() string { return digest(t.Name, fmt.Sprint(*t.Restore))[:8] }

// refusal says why the cluster cannot take up its task, if it cannot.
func (c Cluster) refusal() string {
	task := c.Task
	switch {
	case c.Intent.Recovery != nil && c.Intent.Recovery.Task == task.UID:
		return ""
	case c.Replicas == 0:
		return "the cluster is hibernated. Raise spec.replicas, and apply a new task"
	case task.Restore != nil && c.Intent.Move != nil:
		return "the cluster still has the members that it joined, which would go on with the present data. Remove spec.etcd.bootstrapWithExistingCluster, and apply a new task once they are gone"
	case c.Store == nil && task.Recover == nil && !task.Defragment:
		return "the Etcd has no backups. Set spec.backup.store, and apply a new task"
	case task.Restore != nil && slices.Contains(c.Intent.Restores, task.key()):
		return member.RepeatedRestore
	case task.Recover != nil && c.Quorate():
		return "the cluster has a quorum, so there is nothing to recover from"
	case task.Recover != nil && !c.Founded():
		return "the cluster has never had a quorum, so there is nothing to recover"
	}

	return ""
}

func (c Cluster) endTask(intent Intent, result Result) Decision {
	return take(Step{
		Verb:   Record,
		Intent: intent,
		Result: &result,
	}, "TaskEnded", "task %s: %s", c.Task.Name, result.Message)
}
