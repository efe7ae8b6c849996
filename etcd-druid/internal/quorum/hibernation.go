package quorum

import (
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// A cluster hibernates while spec.replicas is zero: its pods stop, and its volumes and its member list stay.

// hibernationSnapshot is the last request to the backup containers before the members stop.
var hibernationSnapshot = member.Snapshot{ID: "hibernation", Hibernate: true}

// hibernate is the membership decision for a spec with no replicas. It takes no step, and the members stay listed.
// The pods stop because Size falls to zero.
func (c Cluster) hibernate() Decision {
	stopping := firstStepAmong(c.Slots, awaitStop)

	return noStep(outcome.Worst(c.mayHibernate(), stopping.Outcome))
}

// mayHibernate is done once all pods may be stopped.
func (c Cluster) mayHibernate() outcome.Outcome {
	if refusal := c.mayStop(); !refusal.Done() {
		return refusal
	}

	return c.awaitHibernationSnapshot()
}

// mayStop is blocked if stopping the pods would cost a joined cluster its quorum, or a member its data.
func (c Cluster) mayStop() outcome.Outcome {
	if c.Intent.Move != nil {
		return outcome.Blocked(reasonJoiningExisting,
			"stopping these members could cost the joined cluster its quorum. "+
				"Raise spec.replicas again; or delete the Etcd, which takes them out of it first")
	}

	for _, slot := range c.Slots {
		keepsRunning := slot.isRunning() && !slot.Pod.Terminating
		dataEndsWithPod := slot.Claim.Deleted || slot.volumeIs(member.VolumeDamaged)

		if keepsRunning && dataEndsWithPod {
			return outcome.Blocked(reasonVolumeDeleted,
				"the data in claim %s has been deleted, and stopping pod %s would lose it. "+
					"Set spec.replicas to 3 until the member has been replaced; or delete the pod, and lose its data",
				slot.Claim.Name, slot.Pod.Name)
		}
	}

	return outcome.Done()
}

// awaitHibernationSnapshot is done once the hibernation is recorded in the store, or cannot be. Without that record, a
// copy of this Etcd elsewhere would see that nothing writes to the store, and would take it over.
func (c Cluster) awaitHibernationSnapshot() outcome.Outcome {
	leaderReport, _ := c.BackupReport()
	if c.Store == nil || leaderReport == nil {
		return outcome.Done()
	}

	for _, slot := range c.Slots {
		// Once a pod is stopping, the hibernation has begun, and the other pods follow.
		if slot.Pod.Terminating || c.hasAnsweredHibernation(slot) {
			return outcome.Done()
		}
	}

	return outcome.Waiting(reasonSnapshotting, "backing up the last changes before the members stop")
}

// hasAnsweredHibernation reports whether the slot has taken the last snapshot, or is the leader and has failed to.
func (c Cluster) hasAnsweredHibernation(slot Slot) bool {
	backup := slot.backupReport()
	if backup == nil || backup.Snapshot.ID != hibernationSnapshot.ID {
		return false
	}

	succeeded := backup.Snapshot.Revision > 0
	leaderFailed := c.leads(slot) && backup.Snapshot.Problem != ""

	return succeeded || leaderFailed
}
