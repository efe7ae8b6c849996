package quorum

import (
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const mebibyte = 1 << 20

// prepareRecovery takes a recovery that has no Plan to the point where it is committed, or cancels it.
func (c Cluster) prepareRecovery(recovery Recovery) Decision {
	if why := c.whyCancel(recovery); why != "" {
		return c.cancelRecovery(Rejected, why)
	}

	if volumes := c.awaitAllVolumesKnown(); !volumes.Done() {
		return noStep(volumes)
	}

	// The members are frozen before the data is chosen, because only a frozen volume reports its revision. A restore to
	// a point in time needs no revisions, so it fetches the backup first. The cluster serves meanwhile, and a mistyped
	// target stops no member.
	freezing := c.freezeAll()
	if !freezing.Done() && recovery.Cause != PointInTime {
		return freezing
	}

	source, choosing := c.chooseSource()
	if !choosing.Done() {
		return c.handleMissingSource(recovery, choosing)
	}

	// A cluster that still serves is not stopped for a restore that would not fit on its volumes.
	if recovery.Cause == PointInTime && c.Quorate() {
		if why := c.whyRestoreDoesNotFit(source); why != "" {
			return c.cancelRecovery(Failed, why)
		}
	}

	if !freezing.Done() {
		return freezing
	}

	return c.commitRecovery(recovery, source)
}

// handleMissingSource decides what happens while a recovery has no data to start from. A task fails if waiting cannot
// help, unless the old cluster is already superseded.
func (c Cluster) handleMissingSource(recovery Recovery, choosing outcome.Outcome) Decision {
	if choosing.Reason != reasonCannotRestore {
		return noStep(choosing)
	}

	if recovery.Restarted {
		return blocked(reasonCannotRestore,
			"the recovery had to start over, and cannot go on: %s. "+
				"Delete its task, if it has one, and apply another task to replace it",
			choosing.Message)
	}

	if recovery.Task != "" {
		return c.cancelRecovery(Failed, choosing.Message)
	}

	return noStep(choosing)
}

// awaitAllVolumesKnown is done once every volume has been inspected, or is known not to exist. A volume that is only
// unreachable may hold the newest data, and its member may still serve.
func (c Cluster) awaitAllVolumesKnown() outcome.Outcome {
	result := outcome.Done()

	for _, slot := range c.activeSlots() {
		if slot.volumeIsKnown() || slot.Claim.Lost {
			continue
		}

		cause := c.explain(slot)
		cause.Message = "the recovery has to see every volume: " + cause.Message
		result = outcome.Worst(result, cause)
	}

	return result
}

// whyRestoreDoesNotFit names a volume that has no room for the restored database beside its old data, which is set
// aside and not deleted. It returns "" if all volumes have room.
func (c Cluster) whyRestoreDoesNotFit(source dataSource) string {
	needed := source.size + member.SpareRoom

	for _, slot := range c.activeSlots() {
		if slot.Ordinal == source.slot.Ordinal {
			// The pod that fetched the database has checked its own volume.
			continue
		}

		if slot.Report == nil || slot.Report.Space == nil {
			continue
		}

		space := slot.Report.Space
		if space.Free < needed {
			return fmt.Sprintf(
				"claim %s has %d MiB free, and the restore needs %d; data that was set aside takes %d MiB there. "+
					"Raise spec.storageCapacity, and apply a new task. The cluster's data is untouched",
				slot.Claim.Name, space.Free/mebibyte, needed/mebibyte, space.SetAside/mebibyte)
		}
	}

	return ""
}

// whyCancel returns the reason to cancel a recovery that has no Plan, or "" if the recovery should go on.
func (c Cluster) whyCancel(recovery Recovery) string {
	if recovery.Restarted {
		// The old cluster is superseded, so there is nothing to go back to.
		return ""
	}

	isAutomatic := recovery.Task == ""
	needsStore := recovery.Cause != QuorumLost

	switch {
	case !isAutomatic && !c.taskAskedFor(recovery):
		return "its task has been deleted"
	case recovery.Cause == QuorumLost && c.Quorate():
		return "the cluster has a quorum again"
	case needsStore && c.Store == nil:
		return "the Etcd no longer has a store"
	case isAutomatic && recovery.Cause == QuorumLost:
		return c.whyCancelQuorumRecovery()
	case isAutomatic && recovery.Cause == AllEmpty:
		return c.whyCancelRestoreOfEmptyVolumes()
	default:
		return ""
	}
}

// volumesAreBack is why an automatic recovery gives way to volumes that return before it has replaced them.
const volumesAreBack = "volumes have come back"

func (c Cluster) whyCancelQuorumRecovery() string {
	if c.RecoverAfter == nil {
		return "spec.recoverQuorumAfter has been removed"
	}

	if c.awaitAllVolumesKnown().Done() && !c.lostMostVolumes() {
		return volumesAreBack
	}

	return ""
}

func (c Cluster) whyCancelRestoreOfEmptyVolumes() string {
	if c.awaitAllVolumesKnown().Done() && !all(c.activeSlots(), Slot.isEmpty) {
		return volumesAreBack
	}

	_, survey, reading := c.newestSurvey()
	if !reading.Done() {
		return ""
	}

	if survey.Latest == 0 || !c.mayRestoreFrom(survey) {
		return "the store no longer holds this cluster's backups"
	}

	return ""
}

// cancelRecovery removes the Recovery from the Intent. If its task still exists, the task ends with the verdict.
func (c Cluster) cancelRecovery(verdict Verdict, why string) Decision {
	intent := c.Intent
	intent.Recovery = nil

	if c.taskAskedFor(*c.Intent.Recovery) {
		return c.endTask(intent, Result{Verdict: verdict, Message: why})
	}

	step := Step{Verb: Record, Intent: intent, WarningEvent: true}

	return takeStep(step, reasonRecovering, "cancelling the recovery, because %s", why)
}
