package quorum

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonNoSource         = "CannotRestore"
	reasonStoreUnreachable = "StoreUnreachable"
)

// source is the data that a recovery would start from.
type source struct {
	slot Slot
	// fetch is zero for the slot's own volume.
	fetch    member.Fetch
	revision int64
	size     int64
	warnings string
	// survey is zero unless the store has been consulted, and may be taken over.
	survey member.Survey
}

// chooseSource may name a fetch although it is not done: the outcome then waits for that.
func (c Cluster) chooseSource() (source, outcome.Outcome) {
	recovery := c.Intent.Recovery
	fetch := member.Fetch{Target: recovery.Target, Task: recovery.restoreTask()}
	if c.Store != nil {
		fetch.ID = digest(recovery.ID, fmt.Sprint(*c.Store))[:12]
	}

	if recovery.Cause == PointInTime {
		return c.pointInTime(fetch)
	}

	survivor := c.newestSurvivor()
	if recovery.SkipBackup && survivor.revision > 0 {
		return survivor, outcome.Done()
	}

	slot, survey, unknown := c.newestBackup()
	switch {
	case recovery.SkipBackup:
	case !unknown.Done() && survivor.revision > 0:
		unknown.Message += ". To recover from the surviving volumes alone, apply an EtcdOpsTask with config.recoverQuorum.skipBackup"
		return source{}, unknown
	case !unknown.Done():
		return source{}, unknown
	case !c.mayRestoreFrom(survey) && survey.Latest > survivor.revision:
		survivor.warnings = fmt.Sprintf(
			"the store reaches revision %d, but is not known to be this cluster's", survey.Latest)
	case !c.mayRestoreFrom(survey):
	case c.lastAbiding(survey) > survivor.revision:
		if last := c.lastAbiding(survey); last < survey.Latest {
			fetch.Revision = last
		}

		return c.fetched(slot, fetch)
	default:
		survivor.survey = survey
	}

	if survivor.revision == 0 {
		return source{}, outcome.Blocked(reasonNoSource,
			"no volume has a sound database, and there is no backup of this cluster to use. Put the volumes back")
	}

	return survivor, outcome.Done()
}

// lastAbiding leaves out what the last recovery has abandoned, if it could not tell the store so.
func (c Cluster) lastAbiding(survey member.Survey) int64 {
	if last := c.Intent.Recovered; last != nil && survey.Highest < last.Plan.First {
		return min(survey.Latest, last.Plan.Kept)
	}

	return survey.Latest
}

// pointInTime prefers the leader's pod, which first backs up what it has not yet.
func (c Cluster) pointInTime(fetch member.Fetch) (source, outcome.Outcome) {
	if c.Store == nil {
		return source{}, outcome.Blocked(reasonNoSource, "the Etcd no longer has a store. Put spec.backup.store back")
	}

	slots := c.Slots[:c.Size()]
	i := slices.IndexFunc(slots, func(s Slot) bool { return s.Pod.Request.Fetch == fetch })
	if i < 0 {
		i = slices.IndexFunc(slots, c.leads)
	}

	if i >= 0 {
		return c.fetched(slots[i], fetch)
	}

	slot, _, unknown := c.newestBackup()
	if !unknown.Done() {
		return source{}, unknown
	}

	return c.fetched(slot, fetch)
}

func (c Cluster) fetched(slot Slot, fetch member.Fetch) (source, outcome.Outcome) {
	result := source{slot: slot, fetch: fetch}
	survey, unknown := c.survey(slot)
	if !unknown.Done() {
		return result, unknown
	}
	if !c.mayRestoreFrom(survey) {
		return result, outcome.Blocked(reasonNoSource,
			"%s holds the history of cluster %s, not this one's", c.Store, survey.Owner)
	}

	result.survey = survey
	answer := slot.Report.Backup.Fetch
	switch {
	case answer.ID != fetch.ID:
	case answer.Hopeless && c.Intent.Recovery.Cause == PointInTime:
		return result, outcome.Blocked(reasonNoSource, "%s. The cluster's data is untouched", answer.Problem)
	case answer.Hopeless:
		return result, outcome.Blocked(reasonNoSource,
			"%s. Mend the store, or accept less: apply an EtcdOpsTask with config.restore.toRevision or, "+
				"if a volume survives, config.recoverQuorum.skipBackup", answer.Problem)
	case answer.Revision > 0:
		result.revision = answer.Revision
		result.size = answer.Size
		result.warnings = answer.Warnings

		return result, outcome.Done()
	}

	return result, awaitFetch(slot, fetch)
}

func awaitFetch(slot Slot, fetch member.Fetch) outcome.Outcome {
	if answer := slot.Report.Backup.Fetch; answer.ID == fetch.ID && answer.Problem != "" {
		return outcome.Blocked("FetchFailing",
			"pod %s cannot fetch the backup: %s. It goes on trying", slot.Pod.Name, answer.Problem)
	}

	return outcome.Waiting(reasonRecovering, "pod %s is fetching the backup", slot.Pod.Name)
}

// newestSurvivor has no revision if there is none, or the volumes are not frozen yet.
func (c Cluster) newestSurvivor() (newest source) {
	for _, slot := range c.Slots[:c.Size()] {
		if slot.frozen() && !c.isForeign(slot) && slot.Report.Revision > newest.revision {
			newest = source{slot: slot, revision: slot.Report.Revision}
		}
	}

	return newest
}

// newestBackup is done, and finds nothing, for a cluster without a store.
func (c Cluster) newestBackup() (from Slot, newest member.Survey, unknown outcome.Outcome) {
	if c.Store == nil {
		return from, newest, unknown
	}

	answered := false
	for _, slot := range c.Slots[:c.Size()] {
		survey, obstacle := c.survey(slot)
		switch {
		case slot.Claim.Lost:
		case !obstacle.Done():
			unknown = outcome.Worst(unknown, obstacle)
		case !answered || survey.Latest > newest.Latest || survey.Latest == newest.Latest && slot.Pod.Request.Fetch.ID != "":
			from = slot
			newest = survey
			answered = true
		}
	}

	// A Local store is a different one on each node.
	if answered && c.Store.Provider != store.Local {
		return from, newest, outcome.Done()
	}

	if !answered && unknown.Done() {
		unknown = outcome.Blocked("VolumeLost",
			"the volumes of all claims are gone, so no pod can run. Delete the claims and their pods")
	}

	return from, newest, unknown
}

func (c Cluster) survey(slot Slot) (member.Survey, outcome.Outcome) {
	if slot.Report == nil {
		return member.Survey{}, c.explain(slot)
	}

	backup := slot.Report.Backup
	waiting := outcome.Waiting("ReadingStore", "waiting for pod %s to look into %s", slot.Pod.Name, c.Store)
	switch {
	case backup == nil || backup.Store != *c.Store:
		return member.Survey{}, stuckIf(slot.Pod.UnreadyFor > c.Patience, waiting, "See the log of its backup container")
	case backup.Survey != nil:
		return *backup.Survey, outcome.Done()
	case backup.SurveyProblem != "":
		return member.Survey{}, outcome.Blocked(reasonStoreUnreachable,
			"%s may hold this cluster's data, and cannot be read: %s. Make it reachable, or correct spec.backup.store",
			c.Store, backup.SurveyProblem)
	}

	return member.Survey{}, waiting
}

// mayRestoreFrom keeps a cluster from being replaced by another's history. An Etcd that knows of no
// cluster yet takes whatever its store holds.
func (c Cluster) mayRestoreFrom(survey member.Survey) bool {
	own := c.ownID()
	if survey.Owner == 0 {
		// Had the members found that history to be theirs, they would have recorded it.
		return own == 0 || c.Intent.Recovery != nil && c.Intent.Recovery.Cause == PointInTime
	}

	return own == 0 || survey.Owner == own || slices.Contains(c.Intent.Former, survey.Owner)
}

// ownID goes by the volumes if the record has been lost.
func (c Cluster) ownID() member.ID {
	id := c.Intent.ClusterID
	for _, slot := range c.Slots {
		id = cmp.Or(id, slot.clusterID())
	}

	return id
}

func (c Cluster) leads(slot Slot) bool { return c.serves(slot) && slot.Report.Leader }
