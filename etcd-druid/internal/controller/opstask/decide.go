package opstask

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// decision is at most one write, or else what to tell the user.
type decision struct {
	admit, assign bool
	end           *quorum.Result
	outcome.Outcome
}

func (d decision) writes() bool { return d.admit || d.assign || d.end != nil }

func ending(verdict quorum.Verdict, format string, args ...any) decision {
	return decision{end: &quorum.Result{Verdict: verdict, Message: fmt.Sprintf(format, args...)}}
}

func decide(s State) decision {
	name := s.Task.Spec.EtcdName
	started := s.Record.StartedAt != nil
	gone := s.Etcd == nil || s.Etcd.DeletionTimestamp != nil
	result := s.Record.Result
	switch {
	case result != nil && result.Verdict == quorum.Succeeded:
		return decision{}
	case result != nil:
		return decision{Outcome: outcome.Blocked(string(result.Verdict), "%s", result.Message)}
	case s.assigned() && s.Assignment.Result != nil:
		return decision{end: s.Assignment.Result}
	case !started && gone:
		return ending(quorum.Rejected,
			"spec.etcdName: namespace %s has no Etcd %s. Correct the name in a new task", s.Task.Namespace, name)
	case started && (gone || s.Record.Etcd != s.Etcd.UID || s.Record.Task != s.Task.UID):
		return ending(quorum.Failed,
			"Etcd %s or the task has been deleted or replaced half-way, so the task is not run again. "+
				"See the Etcd for what was done", name)
	case s.Rival != "" && s.Assignment.Result == nil:
		return ending(quorum.Rejected,
			"Etcd %s is busy with task %s. Apply a new task once that has ended", name, s.Rival)
	case s.Rival != "":
		return decision{Outcome: outcome.Waiting("Pending", "waiting for task %s to take its result", s.Rival)}
	case !started && timeout(s.Task) > 0 && !meta.IsStatusConditionTrue(s.Etcd.GetConditions(), v1alpha1.ConditionReady):
		return ending(quorum.Rejected, "Etcd %s is not Ready. Apply a new task once it is", name)
	case !started:
		return decision{admit: true}
	case s.Records == nil:
		return decision{Outcome: outcome.Waiting("Pending", "waiting for the operator to take up Etcd %s", name)}
	case !s.assigned():
		return decision{assign: true}
	}

	progress := etcd.Progress(s.Etcd, s.Assignment.Task)
	if limit := timeout(s.Task); limit > 0 && s.Now.After(s.Record.StartedAt.Add(limit)) {
		return ending(quorum.Failed, "the task has not ended after %s: %s", limit, progress.Message)
	}

	return decision{Outcome: progress}
}

// timeout is zero for a restore or a recovery, which are never left half-way.
func timeout(task *v1alpha1.EtcdOpsTask) time.Duration {
	snapshot := task.Spec.Config.OnDemandSnapshot
	switch {
	case task.Spec.Config.Defragment != nil:
		return seconds(task.Spec.Config.Defragment.TimeoutSeconds)
	case snapshot == nil:
		return 0
	case snapshot.Type == v1alpha1.SnapshotFull:
		return seconds(snapshot.TimeoutSecondsFull)
	default:
		return seconds(snapshot.TimeoutSecondsDelta)
	}
}

// expires is false for a restore or recovery that has not happened. A deployment tool would create it
// again, and it might then run long after it was meant to.
func expires(task *v1alpha1.EtcdOpsTask, result quorum.Result) bool {
	return timeout(task) > 0 || result.Verdict == quorum.Succeeded
}

func seconds(count *int32) time.Duration { return time.Duration(ptr.Deref(count, 0)) * time.Second }

// request puts a task in the terms of the Etcd's controller.
func request(task *v1alpha1.EtcdOpsTask) *quorum.Task {
	result := &quorum.Task{UID: string(task.UID), Name: task.Name}
	config := task.Spec.Config
	switch {
	case config.OnDemandSnapshot != nil:
		result.Snapshot = &member.Snapshot{
			ID:    result.UID,
			Full:  config.OnDemandSnapshot.Type == v1alpha1.SnapshotFull,
			Final: ptr.Deref(config.OnDemandSnapshot.IsFinal, false),
		}
	case config.Restore != nil:
		result.Restore = &member.Target{
			Revision: ptr.Deref(config.Restore.ToRevision, 0),
			Time:     strings.ToUpper(ptr.Deref(config.Restore.ToTime, "")),
		}
	case config.RecoverQuorum != nil:
		result.Recover = &quorum.Recover{SkipBackup: config.RecoverQuorum.SkipBackup}
	case config.Defragment != nil:
		result.Defragment = true
	}

	return result
}

// describe says what a task does, for its first event and for the plan command.
func describe(task *v1alpha1.EtcdOpsTask) string {
	const rebuild = "stops every member of Etcd %s, sets its data aside, and starts the cluster anew from %s"
	name := task.Spec.EtcdName
	asked := request(task)
	switch {
	case asked.Defragment:
		return fmt.Sprintf(
			"defragments the members of Etcd %s, one at a time and the leader last, within %s",
			name, timeout(task))
	case asked.Snapshot != nil && asked.Snapshot.Final:
		return fmt.Sprintf("takes a final full snapshot of Etcd %s within %s", name, timeout(task))
	case asked.Snapshot != nil:
		return fmt.Sprintf("takes a %s snapshot of Etcd %s within %s", task.Spec.Config.OnDemandSnapshot.Type, name, timeout(task))
	case asked.Recover != nil && asked.Recover.SkipBackup:
		return fmt.Sprintf(rebuild, name, "the newest surviving volume; later writes may be lost")
	case asked.Recover != nil:
		return fmt.Sprintf(rebuild, name,
			"the newest of the surviving volumes and the backup; later writes may be lost")
	case asked.Restore.Revision > 0:
		return fmt.Sprintf(rebuild, name, fmt.Sprintf(
			"revision %d of the backup; later writes are undone", asked.Restore.Revision))
	case asked.Restore.Time != "":
		return fmt.Sprintf(rebuild, name, "the backup as of "+asked.Restore.Time+"; later writes are undone")
	}

	return fmt.Sprintf(rebuild, name, "the end of the backup; later writes are undone")
}

func plan(s State) []string {
	if s.Record.Result != nil {
		return nil
	}

	return []string{describe(s.Task)}
}
