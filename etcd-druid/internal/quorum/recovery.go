package quorum

import (
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonRecovering = "Recovering"

// Cause is why a cluster is replaced by a new one with its data.
type Cause string

// The values of Cause.
const (
	// PointInTime goes back to a chosen moment of the backup.
	PointInTime Cause = "PointInTime"
	// QuorumLost takes the newest of the surviving volumes and the backup.
	QuorumLost Cause = "QuorumLost"
	// AllEmpty takes the backup.
	AllEmpty Cause = "AllEmpty"
)

// Recovery freezes every old member, starts a new cluster of one from the chosen data, and leaves the
// ordinary rules to grow it. Until it has a Plan it has changed no data, and can be called off.
type Recovery struct {
	ID    string `json:"id"`
	Cause Cause  `json:"cause"`
	// Task is the UID of the task that asked for it, if one did.
	Task string `json:"task,omitempty"`
	// TaskKey is the same for a restore task that is created again.
	TaskKey    string        `json:"taskKey,omitempty"`
	Target     member.Target `json:"target,omitzero"`
	SkipBackup bool          `json:"skipBackup,omitempty"`
	Plan       *Plan         `json:"plan,omitempty"`
	// Restarted means that an earlier Plan has superseded the old cluster, so there is none to go back to.
	Restarted bool `json:"restarted,omitempty"`
}

func (r Recovery) restoreTask() member.RestoreTask {
	if r.TaskKey == "" {
		return member.RestoreTask{}
	}

	return member.RestoreTask{Key: r.TaskKey, UID: r.Task}
}

// beginRecovery lets a task take over from a recovery that nobody asked for, which may be stuck.
func (c Cluster) beginRecovery() Decision {
	next, why := c.wantedRecovery()
	current := c.Intent.Recovery
	if next == nil || current != nil && (current.Plan != nil || next.Task == "" || next.Task == current.Task) {
		return Decision{}
	}

	intent := c.Intent
	unique := []string{next.Task, c.Intent.ClusterID.String()}
	for _, slot := range c.Slots {
		if slot.Report == nil {
			continue
		}

		unique = append(unique, slot.Report.Token)

		if intent.Size > 0 && !c.Quorate() {
			// The record may be an old copy, and this volume a survivor.
			intent.Size = max(intent.Size, slot.Ordinal+1)
		}
	}

	next.ID = digest(unique...)[:12]
	next.Restarted = intent.Recovery != nil && intent.Recovery.Restarted
	intent.Recovery = next

	return take(Step{Verb: Record, Intent: intent, Notable: true}, reasonRecovering, "%s", why)
}

func (c Cluster) wantedRecovery() (recovery *Recovery, why string) {
	if task := c.Task; task != nil && c.refusal() == "" {
		mayYetServe := func(s Slot) bool { return !c.isGone(s) && (!s.seen() || s.Pod.UnreadyFor <= electionGrace) }
		switch {
		case task.Restore != nil:
			return &Recovery{
				Cause:   PointInTime,
				Task:    task.UID,
				TaskKey: task.key(),
				Target:  *task.Restore,
			}, "restoring from the backup, for task " + task.Name
		case task.Recover != nil && (c.lostMost() || c.Intent.Recovery != nil || !slices.ContainsFunc(c.Slots[:c.Size()], mayYetServe)):
			return &Recovery{
				Cause:      QuorumLost,
				Task:       task.UID,
				SkipBackup: task.Recover.SkipBackup,
			}, "recovering the quorum, for task " + task.Name
		}
	}

	if c.movingIn() {
		// The data and the quorum may be with members that cannot be seen from here.
		return nil, ""
	}

	_, survey, unknown := c.newestBackup()
	if c.lostAll() && unknown.Done() && survey.Latest > 0 && c.mayRestoreFrom(survey) {
		return &Recovery{Cause: AllEmpty}, "all volumes are empty: restoring from the backup"
	}

	if c.RecoverAfter == nil || !c.Founded() || c.Quorate() || !c.lostMost() || c.lostAll() {
		return nil, ""
	}

	for _, slot := range c.Slots[:c.Size()] {
		if !c.hasHadItsChance(slot) || slot.Report != nil && slot.Pod.UnreadyFor < *c.RecoverAfter {
			return nil, ""
		}
	}

	return &Recovery{Cause: QuorumLost}, "most volumes are lost: recovering the quorum, as spec.recoverQuorumAfter allows"
}

func (c Cluster) recover() Decision {
	recovery := *c.Intent.Recovery
	if recovery.Plan != nil {
		return c.carryOut(recovery)
	}

	if why := c.whyCallOff(recovery); why != "" {
		return c.callOff(Rejected, why)
	}

	if unseen := c.accountForAll(); !unseen.Done() {
		return wait(unseen)
	}

	// Going back in time fetches first, so that the cluster serves meanwhile, and a mistyped target costs nothing.
	if freezing := c.freezeAll(); !freezing.Done() && recovery.Cause != PointInTime {
		return freezing
	}

	source, obstacle := c.chooseSource()
	switch {
	case obstacle.Reason == reasonNoSource && recovery.Restarted:
		return wait(outcome.Blocked(reasonNoSource,
			"the recovery had to start over, and cannot go on: %s. "+
				"Another task can take it over, once its own is deleted", obstacle.Message))
	case obstacle.Reason == reasonNoSource && recovery.Task != "":
		return c.callOff(Failed, obstacle.Message)
	case !obstacle.Done():
		return wait(obstacle)
	}

	if lack := c.lackOfRoom(source); lack != "" && recovery.Cause == PointInTime && c.Quorate() {
		return c.callOff(Failed, lack)
	}

	if freezing := c.freezeAll(); !freezing.Done() {
		return freezing
	}

	return c.commit(recovery, source)
}

// lackOfRoom names a volume that cannot take the restored database beside the data that it will set aside.
func (c Cluster) lackOfRoom(from source) string {
	for _, slot := range c.Slots[:c.Size()] {
		// The one that has fetched the database has checked for itself.
		if slot.Ordinal == from.slot.Ordinal || slot.Report == nil || slot.Report.Space == nil {
			continue
		}

		space := slot.Report.Space
		needed := from.size + member.SpareRoom
		if space.Free < needed {
			return fmt.Sprintf("claim %s has %d MiB free, and the restore needs %d; data that was set aside takes %d MiB there. "+
				"Raise spec.storageCapacity, and apply a new task. The cluster's data is untouched",
				slot.Claim.Name, space.Free>>20, needed>>20, space.SetAside>>20)
		}
	}

	return ""
}

// whyCallOff lets volumes that have come back win over a recovery that has not replaced them yet.
func (c Cluster) whyCallOff(recovery Recovery) string {
	seen := c.accountForAll().Done()
	switch {
	case recovery.Restarted:
	case recovery.Task != "" && (c.Task == nil || c.Task.UID != recovery.Task):
		return "its task has been deleted"
	case recovery.Cause == QuorumLost && c.Quorate():
		return "the cluster has a quorum again"
	case recovery.Cause != QuorumLost && c.Store == nil:
		return "the Etcd no longer has a store"
	case recovery.Task != "":
	case recovery.Cause == QuorumLost && c.RecoverAfter == nil:
		return "spec.recoverQuorumAfter has been removed"
	case recovery.Cause == QuorumLost && seen && !c.lostMost(), recovery.Cause == AllEmpty && seen && count(c.Slots[:c.Size()], Slot.empty) < c.Size():
		return "volumes have come back"
	case recovery.Cause == AllEmpty:
		_, survey, unknown := c.newestBackup()
		if unknown.Done() && (survey.Latest == 0 || !c.mayRestoreFrom(survey)) {
			return "the store no longer holds this cluster's backups"
		}
	}

	return ""
}

func (c Cluster) callOff(verdict Verdict, why string) Decision {
	intent := c.Intent
	intent.Recovery = nil
	if c.Task != nil && c.Task.UID == c.Intent.Recovery.Task {
		return c.endTask(intent, Result{Verdict: verdict, Message: why})
	}

	return take(Step{Verb: Record, Intent: intent, Notable: true}, reasonRecovering, "calling the recovery off, because %s", why)
}

// accountForAll is done once every volume has been seen, or is known to be gone. One that is merely out
// of reach may hold the newest data, or still be serving.
func (c Cluster) accountForAll() (unseen outcome.Outcome) {
	for _, slot := range c.Slots[:c.Size()] {
		if !slot.seen() && !slot.Claim.Lost {
			cause := c.explain(slot)
			cause.Message = fmt.Sprintf("the recovery has to see every volume: %s", cause.Message)
			unseen = outcome.Worst(unseen, cause)
		}
	}

	return unseen
}

func (s Slot) seen() bool { return s.Report != nil && s.Report.Volume != member.VolumeUnknown }
