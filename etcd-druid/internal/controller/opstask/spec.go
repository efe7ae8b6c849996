package opstask

import (
	"fmt"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// timeoutOf returns 0 for a restore or a recovery, which must never be left half done.
func timeoutOf(task *v1alpha1.EtcdOpsTask) time.Duration {
	defragment := task.Spec.Config.Defragment
	snapshot := task.Spec.Config.OnDemandSnapshot

	switch {
	case defragment != nil:
		return seconds(defragment.TimeoutSeconds)
	case snapshot == nil:
		return 0
	case snapshot.Type == v1alpha1.SnapshotFull:
		return seconds(snapshot.TimeoutSecondsFull)
	default:
		return seconds(snapshot.TimeoutSecondsDelta)
	}
}

func timeToLive(task *v1alpha1.EtcdOpsTask) time.Duration {
	return seconds(task.Spec.TTLSecondsAfterFinished)
}

func seconds(count *int32) time.Duration {
	return time.Duration(ptr.Deref(count, 0)) * time.Second
}

// requestOf translates a task into the terms of the Etcd's controller.
func requestOf(task *v1alpha1.EtcdOpsTask) quorum.Task {
	request := quorum.Task{UID: string(task.UID), Name: task.Name}
	asked := task.Spec.Config

	switch {
	case asked.OnDemandSnapshot != nil:
		request.Snapshot = &member.Snapshot{
			ID:    request.UID,
			Full:  asked.OnDemandSnapshot.Type == v1alpha1.SnapshotFull,
			Final: ptr.Deref(asked.OnDemandSnapshot.IsFinal, false),
		}
	case asked.Restore != nil:
		// RFC 3339 allows a lower-case t and z, which Go does not parse.
		request.Restore = &member.Target{
			Revision: ptr.Deref(asked.Restore.ToRevision, 0),
			Time:     strings.ToUpper(ptr.Deref(asked.Restore.ToTime, "")),
		}
	case asked.RecoverQuorum != nil:
		request.Recover = &quorum.Recover{SkipBackup: asked.RecoverQuorum.SkipBackup}
	case asked.Defragment != nil:
		request.Defragment = true
	}

	return request
}

func plan(state State) []string {
	if state.History.Result != nil {
		return nil
	}

	return []string{describe(state.Task)}
}

// describe says what a task does, for its first event and for the plan command.
func describe(task *v1alpha1.EtcdOpsTask) string {
	etcdName := task.Spec.EtcdName
	request := requestOf(task)
	timeout := timeoutOf(task)

	switch {
	case request.Defragment:
		return fmt.Sprintf(
			"defragments the members of Etcd %s, one at a time and the leader last, within %s", etcdName, timeout)
	case request.Snapshot != nil && request.Snapshot.Final:
		return fmt.Sprintf("takes a final full snapshot of Etcd %s within %s", etcdName, timeout)
	case request.Snapshot != nil:
		snapshotType := task.Spec.Config.OnDemandSnapshot.Type

		return fmt.Sprintf("takes a %s snapshot of Etcd %s within %s", snapshotType, etcdName, timeout)
	default:
		return fmt.Sprintf("stops every member of Etcd %s, sets its data aside, and starts the cluster anew from %s",
			etcdName, describeNewData(request))
	}
}

// describeNewData says where a restore or a recovery takes the data from, and what that costs.
func describeNewData(request quorum.Task) string {
	switch {
	case request.Recover != nil && request.Recover.SkipBackup:
		return "the newest surviving volume; later writes may be lost"
	case request.Recover != nil:
		return "the newest of the surviving volumes and the backup; later writes may be lost"
	case request.Restore.Revision > 0:
		return fmt.Sprintf("revision %d of the backup; later writes are undone", request.Restore.Revision)
	case request.Restore.Time != "":
		return "the backup as of " + request.Restore.Time + "; later writes are undone"
	default:
		return "the end of the backup; later writes are undone"
	}
}
