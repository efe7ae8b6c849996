package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonSnapshotting = "TakingSnapshot"

// Backups decides what to ask of the backup containers, and ends the tasks that need no recovery.
func Backups(c Cluster) Decision { return first(c.judgeTask, c.ask, c.updateSidecars) }

func (c Cluster) judgeTask() Decision {
	if c.Task == nil {
		return Decision{}
	}

	if why := c.refusal(); why != "" {
		return c.endTask(c.Intent, Result{Verdict: Rejected, Message: why})
	}

	if c.Task.Snapshot == nil {
		return Decision{}
	}

	waiting := outcome.Waiting(reasonSnapshotting, "waiting for the leader to take a snapshot")
	for _, slot := range c.Slots {
		if slot.Report == nil || slot.Report.Backup == nil {
			continue
		}

		answer := slot.Report.Backup.Snapshot
		switch {
		case answer.ID != c.Task.Snapshot.ID:
		case answer.Revision > 0:
			return c.endTask(c.Intent, Result{
				Verdict:  Succeeded,
				Message:  answer.File + " is in the store, and verified",
				Revision: answer.Revision,
			})
		case answer.Hopeless:
			return c.endTask(c.Intent, Result{Verdict: Failed, Message: answer.Problem})
		case answer.Problem != "":
			waiting.Message = "the snapshot is tried again, after this: " + answer.Problem
		}
	}

	return wait(waiting)
}

// ask brings each pod's request in line with what is wanted of it now.
func (c Cluster) ask() Decision {
	fetcher, fetch, known := c.wantedFetch()
	changes := map[int]member.BackupRequest{}
	snapshot := c.wantedSnapshot()
	for _, slot := range c.Slots {
		if slot.Report == nil {
			continue
		}

		wanted := member.BackupRequest{Claim: c.claim(slot)}
		if slot.Pod.Sidecar != SidecarCurrent {
			wanted.Retention = c.Retention
		}

		if !known {
			wanted.Fetch = slot.Pod.Request.Fetch
		} else if slot.Ordinal == fetcher {
			wanted.Fetch = fetch
		}

		// A snapshot stays with a pod for as long as no other leads, so that an election does not cancel it.
		// All hear of a hibernation, since any may lead for a moment while they stop.
		if c.leads(slot) || snapshot.Hibernate || slot.Pod.Request.Snapshot == snapshot && !slices.ContainsFunc(c.Slots, c.leads) {
			wanted.Snapshot = snapshot
		}

		if wanted != slot.Pod.Request {
			changes[slot.Ordinal] = wanted
		}
	}

	if len(changes) == 0 {
		return Decision{}
	}

	return take(Step{Verb: Ask, Requests: changes}, "AskingForBackups",
		"telling the backup containers what is needed of them")
}

func (c Cluster) wantedSnapshot() member.Snapshot {
	switch {
	case c.Store == nil:
	case c.Task != nil && c.Task.Snapshot != nil:
		return *c.Task.Snapshot
	case c.Replicas == 0 && c.mayStop().Done():
		return hibernation
	case c.AwaitsSnapshot():
		return member.Snapshot{ID: c.Release.ID, Full: true, BeforeUpgrade: true}
	}

	return member.Snapshot{}
}

// hibernation is the last request before the members stop.
var hibernation = member.Snapshot{ID: "hibernation", Hibernate: true}

// announceHibernation is done once the store has heard of it, or cannot be told. A copy of this Etcd elsewhere
// would otherwise take the silent store over.
func (c Cluster) announceHibernation() outcome.Outcome {
	report, _ := c.BackupReport()
	if c.Store == nil || report == nil {
		return outcome.Done()
	}

	for _, slot := range c.Slots {
		if slot.Pod.Terminating {
			return outcome.Done()
		}

		if slot.Report == nil || slot.Report.Backup == nil {
			continue
		}

		answer := slot.Report.Backup.Snapshot
		failed := c.leads(slot) && answer.Problem != ""
		if answer.ID == hibernation.ID && (answer.Revision > 0 || failed) {
			return outcome.Done()
		}
	}

	return outcome.Waiting(reasonSnapshotting, "backing up the last changes before the members stop")
}

// wantedFetch is not known while a recovery lacks a report. A fetch that may have taken long then stays.
func (c Cluster) wantedFetch() (ordinal int, fetch member.Fetch, known bool) {
	recovery := c.Intent.Recovery
	switch {
	case recovery == nil || c.Store == nil:
		return 0, member.Fetch{}, true
	case recovery.Plan != nil && c.Slots[recovery.Plan.Seed].clusterID() == c.Intent.ClusterID:
		return 0, member.Fetch{}, true
	case recovery.Plan != nil:
		return recovery.Plan.Seed, recovery.Plan.Fetch, true
	case recovery.Cause != PointInTime && (!c.accountForAll().Done() || !c.freezeAll().Done()):
		return 0, member.Fetch{}, false
	}

	source, obstacle := c.chooseSource()

	return source.slot.Ordinal, source.fetch, source.fetch.ID != "" || obstacle.Done()
}

// claim is for a slot that finds its store in the hands of a cluster that this one has replaced: the
// seed before it starts, and later the leader, if the store was out of reach or is another on its node.
func (c Cluster) claim(slot Slot) member.Claim {
	recovery := c.Intent.Recovered
	seeding := false
	if current := c.Intent.Recovery; current != nil && current.Plan != nil {
		recovery = current
		seeding = current.Plan.Seed == slot.Ordinal && current.Plan.ClaimsStore
	}

	if recovery == nil || c.Store == nil || !seeding && !c.leads(slot) {
		return member.Claim{}
	}

	survey, unknown := c.survey(slot)
	borrowed := c.Intent.Borrowed != nil && c.Intent.Borrowed.Owner == survey.Owner && survey.Highest > 0
	inherited := borrowed || slices.Contains(c.Intent.Former, survey.Owner) || seeding && survey.Owner == 0
	if !unknown.Done() || !inherited || survey.OtherEtcd != "" || survey.Highest >= recovery.Plan.First {
		return member.Claim{}
	}

	claim := member.Claim{
		Cluster:    c.Intent.ClusterID,
		Supersedes: survey.Owner,
		Kept:       recovery.Plan.Kept,
		First:      recovery.Plan.First,
		Task:       recovery.restoreTask(),
	}

	if seeding {
		// A later era would not begin where the old cluster ended.
		claim.Reached = recovery.Plan.Reached
	}

	if borrowed {
		claim.Borrowed = true
		claim.LastWritten = c.Intent.Borrowed.LastWritten
	}

	return claim
}

// BackupReport is the leader's, or nil without a leader whose backup container answers.
func (c Cluster) BackupReport() (report *member.BackupReport, leader string) {
	if i := slices.IndexFunc(c.Slots, c.leads); i >= 0 {
		return c.Slots[i].Report.Backup, c.Slots[i].Pod.Name
	}

	return nil, ""
}
