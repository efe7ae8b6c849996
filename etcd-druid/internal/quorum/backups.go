package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const reasonSnapshotting = "TakingSnapshot"

// Backups decides what to request from the backup containers. It also ends a task that the cluster has to reject, and
// a task that asks for a snapshot.
func Backups(cluster Cluster) Decision {
	return firstStep(
		cluster.rejectTask,
		cluster.awaitSnapshotTask,
		cluster.updateRequests,
		cluster.updateSidecars,
	)
}

// BackupReport returns the report of the leader's backup container, and the name of the leader's pod. The report is
// nil if there is no leader, or if its backup container does not answer.
func (c Cluster) BackupReport() (report *member.BackupReport, leaderPod string) {
	leader, hasLeader := find(c.Slots, c.leads)
	if !hasLeader {
		return nil, ""
	}

	return leader.Report.Backup, leader.Pod.Name
}

// awaitSnapshotTask ends a snapshot task once a backup container has a final answer for it.
func (c Cluster) awaitSnapshotTask() Decision {
	if c.Task == nil || c.Task.Snapshot == nil {
		return Decision{}
	}

	progress := "waiting for the leader to take a snapshot"

	for _, slot := range c.Slots {
		backup := slot.backupReport()
		if backup == nil || backup.Snapshot.ID != c.Task.Snapshot.ID {
			continue
		}

		answer := backup.Snapshot

		switch {
		case answer.Revision > 0:
			return c.endTask(c.Intent, Result{
				Verdict:  Succeeded,
				Message:  answer.File + " is in the store, and verified",
				Revision: answer.Revision,
			})
		case answer.Hopeless:
			return c.endTask(c.Intent, Result{Verdict: Failed, Message: answer.Problem})
		case answer.Problem != "":
			progress = "the snapshot is tried again, after this: " + answer.Problem
		}
	}

	return waiting(reasonSnapshotting, "%s", progress)
}

// updateRequests gives each backup container the request that it should have now.
func (c Cluster) updateRequests() Decision {
	snapshot := c.wantedSnapshot()
	fetches := c.wantedFetches()
	changes := map[int]member.BackupRequest{}

	for _, slot := range c.Slots {
		if slot.Report == nil {
			continue
		}

		request := member.BackupRequest{Fetch: fetches[slot.Ordinal], Claim: c.wantedClaim(slot)}

		if c.shouldTakeSnapshot(slot, snapshot) {
			request.Snapshot = snapshot
		}

		// A pod from an earlier release was started with that release's retention.
		if slot.Pod.Sidecar != SidecarCurrent {
			request.Retention = c.Retention
		}

		if request != slot.Pod.Request {
			changes[slot.Ordinal] = request
		}
	}

	if len(changes) == 0 {
		return Decision{}
	}

	return takeStep(Step{Verb: SendBackupRequests, Requests: changes}, "AskingForBackups",
		"telling the backup containers what is needed of them")
}

// wantedSnapshot returns the snapshot that should be requested now, or the zero value.
func (c Cluster) wantedSnapshot() member.Snapshot {
	if c.Store == nil {
		return member.Snapshot{}
	}

	switch {
	case c.Task != nil && c.Task.Snapshot != nil:
		return *c.Task.Snapshot
	case c.Replicas == 0 && c.mayStop().Done():
		return hibernationSnapshot
	case c.AwaitsSnapshot():
		return member.Snapshot{ID: c.Release.ID, Full: true, BeforeUpgrade: true}
	default:
		return member.Snapshot{}
	}
}

// shouldTakeSnapshot reports whether the slot's backup container gets the request for the snapshot.
func (c Cluster) shouldTakeSnapshot(slot Slot, snapshot member.Snapshot) bool {
	if c.leads(slot) {
		return true
	}

	// Every pod gets the request for a hibernation, because any member may lead for a moment while the pods stop.
	if snapshot.Hibernate {
		return true
	}

	// A pod keeps its request until another member leads, so that an election does not cancel the snapshot.
	hasRequest := slot.Pod.Request.Snapshot == snapshot

	return hasRequest && !slices.ContainsFunc(c.Slots, c.leads)
}

// wantedFetches returns the fetches that the recovery in progress needs, by ordinal.
func (c Cluster) wantedFetches() map[int]member.Fetch {
	recovery := c.Intent.Recovery
	if recovery == nil || c.Store == nil {
		return nil
	}

	if plan := recovery.Plan; plan != nil {
		seedIsRestored := c.Slots[plan.Seed].clusterID() == c.Intent.ClusterID
		if seedIsRestored {
			return nil
		}

		return map[int]member.Fetch{plan.Seed: plan.Fetch}
	}

	// Withdrawing a fetch deletes a database that may have taken long to download. So while the source cannot be
	// chosen, for example because a report is missing, the present fetches stay.
	if recovery.Cause != PointInTime && !c.allVolumesFrozen() {
		return c.presentFetches()
	}

	source, choosing := c.chooseSource()
	if source.fetch.ID == "" && !choosing.Done() {
		return c.presentFetches()
	}

	return map[int]member.Fetch{source.slot.Ordinal: source.fetch}
}

func (c Cluster) allVolumesFrozen() bool {
	return c.awaitAllVolumesKnown().Done() && c.freezeAll().Done()
}

// presentFetches returns the fetches that the pods have been asked for, by ordinal.
func (c Cluster) presentFetches() map[int]member.Fetch {
	fetches := map[int]member.Fetch{}
	for _, slot := range c.Slots {
		fetches[slot.Ordinal] = slot.Pod.Request.Fetch
	}

	return fetches
}
