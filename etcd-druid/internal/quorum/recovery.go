package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// A recovery replaces the cluster with a new one that starts from the old one's data. It has four stages:
//
//  1. Begin: a Recovery is recorded (this file).
//  2. Prepare: the old members are frozen, and the data is chosen (recovery_prepare.go, recovery_freeze.go and
//     recovery_source.go). No data has changed yet, so the recovery can still be cancelled.
//  3. Commit: a Plan is recorded (recovery_plan.go). From here on, the old cluster never runs again.
//  4. Restore: one slot, the seed, starts the new cluster (recovery_restore.go).
//
// The ordinary membership rules then discard the old data on the other volumes, and add their members again.

const reasonRecovering = "Recovering"

// Cause is the reason for a recovery. It decides where the data comes from.
type Cause string

const (
	// PointInTime restores the backup up to a chosen revision or time.
	PointInTime Cause = "PointInTime"
	// QuorumLost uses the newest data among the surviving volumes and the backup.
	QuorumLost Cause = "QuorumLost"
	// AllEmpty restores the backup, because no volume has data.
	AllEmpty Cause = "AllEmpty"
)

// Recovery is the record of one recovery. Until it has a Plan, it has changed no data, and can be cancelled.
type Recovery struct {
	ID    string `json:"id"`
	Cause Cause  `json:"cause"`
	// Task is the UID of the task that asked for the recovery. It is empty for an automatic recovery.
	Task string `json:"task,omitempty"`
	// TaskKey identifies a restore task. It stays the same if the task is deleted and created again.
	TaskKey string `json:"taskKey,omitempty"`
	// Target is the point to restore to, for PointInTime.
	Target member.Target `json:"target,omitzero"`
	// SkipBackup limits the choice of data to the surviving volumes, for QuorumLost.
	SkipBackup bool `json:"skipBackup,omitempty"`
	// Plan is nil until the recovery is committed.
	Plan *Plan `json:"plan,omitempty"`
	// Restarted is true if an earlier Plan was given up. That Plan has superseded the old cluster, so the recovery
	// cannot be cancelled.
	Restarted bool `json:"restarted,omitempty"`
}

// restoreTask identifies the recovery's task to the store. It is the zero value unless the task is a restore.
func (r Recovery) restoreTask() member.RestoreTask {
	if r.TaskKey == "" {
		return member.RestoreTask{}
	}

	return member.RestoreTask{Key: r.TaskKey, UID: r.Task}
}

// mayBeReplacedBy reports whether another recovery may take this one's place. A new task may replace a recovery that
// is not committed, because that recovery may be stuck.
func (r Recovery) mayBeReplacedBy(next Recovery) bool {
	isNewTask := next.Task != "" && next.Task != r.Task

	return isNewTask && r.Plan == nil
}

// beginRecovery records a Recovery, if a task or the state of the volumes calls for one.
func (c Cluster) beginRecovery() Decision {
	next, message := c.recoveryForTask()
	if next == nil {
		next, message = c.automaticRecovery()
	}

	if next == nil {
		return Decision{}
	}

	if current := c.Intent.Recovery; current != nil {
		if !current.mayBeReplacedBy(*next) {
			return Decision{}
		}

		// If the old cluster is already superseded, the new recovery cannot be cancelled either.
		next.Restarted = current.Restarted
	}

	next.ID = c.newRecoveryID(next.Task)

	intent := c.Intent
	intent.Recovery = next
	intent.Size = c.sizeForRecovery()

	step := Step{Verb: Record, Intent: intent, WarningEvent: true}

	return takeStep(step, reasonRecovering, "%s", message)
}

// newRecoveryID derives an ID from the task, the cluster's ID and the present tokens of the volumes.
func (c Cluster) newRecoveryID(taskUID string) string {
	parts := []string{taskUID, c.Intent.ClusterID.String()}

	for _, slot := range c.Slots {
		if slot.Report != nil {
			parts = append(parts, slot.Report.Token)
		}
	}

	return digest(recoveryIDLength, parts...)
}

// sizeForRecovery returns the size to record when a recovery begins. Without a quorum, the recorded size may come from
// an old copy of the Intent, so any volume whose agent answers may be a survivor.
func (c Cluster) sizeForRecovery() int {
	size := c.Intent.Size
	if size <= 0 || c.Quorate() {
		return size
	}

	for _, slot := range c.Slots {
		if slot.Report != nil {
			size = max(size, slot.Ordinal+1)
		}
	}

	return size
}

// recoveryForTask returns the recovery that the task asks for, and a message for the event. It returns nil if there is
// no such task, or if the task has to wait.
func (c Cluster) recoveryForTask() (*Recovery, string) {
	task := c.Task
	if task == nil || c.whyTaskIsRejected() != "" {
		return nil, ""
	}

	if task.Restore != nil {
		recovery := &Recovery{Cause: PointInTime, Task: task.UID, TaskKey: task.key(), Target: *task.Restore}

		return recovery, "restoring from the backup, for task " + task.Name
	}

	if task.Recover != nil && c.quorumWillNotReturn() {
		recovery := &Recovery{Cause: QuorumLost, Task: task.UID, SkipBackup: task.Recover.SkipBackup}

		return recovery, "recovering the quorum, for task " + task.Name
	}

	return nil, ""
}

// quorumWillNotReturn reports whether a cluster without a quorum has no prospect of forming one by itself.
func (c Cluster) quorumWillNotReturn() bool {
	if c.lostMostVolumes() || c.Intent.Recovery != nil {
		return true
	}

	return !slices.ContainsFunc(c.activeSlots(), c.mayStillJoinQuorum)
}

// automaticRecovery returns the recovery that should begin without a task, and a message for the event. It returns nil
// if none should.
func (c Cluster) automaticRecovery() (*Recovery, string) {
	if c.isJoiningExisting() {
		// The data and the quorum may be with members that the operator cannot observe.
		return nil, ""
	}

	if c.lostAllVolumes() && c.storeHasOwnBackups() {
		return &Recovery{Cause: AllEmpty}, "all volumes are empty: restoring from the backup"
	}

	if c.quorumRecoveryIsDue() {
		const message = "most volumes are lost: recovering the quorum, as spec.recoverQuorumAfter allows"

		return &Recovery{Cause: QuorumLost}, message
	}

	return nil, ""
}

// storeHasOwnBackups reports whether the store has been read, and holds backups that this cluster may restore.
func (c Cluster) storeHasOwnBackups() bool {
	_, survey, reading := c.newestSurvey()

	return reading.Done() && survey.Latest > 0 && c.mayRestoreFrom(survey)
}

// quorumRecoveryIsDue reports whether most volumes, but not all, have been lost for as long as the spec allows.
func (c Cluster) quorumRecoveryIsDue() bool {
	if c.RecoverAfter == nil {
		return false
	}

	if !c.Founded() || c.Quorate() {
		return false
	}

	if !c.lostMostVolumes() || c.lostAllVolumes() {
		return false
	}

	for _, slot := range c.activeSlots() {
		tooRecent := slot.Report != nil && slot.Pod.UnreadyFor < *c.RecoverAfter
		if tooRecent || !c.hadTimeToJoinQuorum(slot) {
			return false
		}
	}

	return true
}

// continueRecovery decides the next step of the recovery in progress.
func (c Cluster) continueRecovery() Decision {
	recovery := *c.Intent.Recovery
	if recovery.Plan == nil {
		return c.prepareRecovery(recovery)
	}

	return c.restoreSeed(recovery)
}

// taskAskedFor reports whether the cluster's present task is the one that asked for the recovery.
func (c Cluster) taskAskedFor(recovery Recovery) bool {
	return c.Task != nil && c.Task.UID == recovery.Task
}
