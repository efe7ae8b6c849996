package quorum

import (
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// reasonCannotRestore means that a recovery has no data to start from, and that waiting will not help.
const reasonCannotRestore = "CannotRestore"

// dataSource is the data that a recovery would start the new cluster from.
type dataSource struct {
	// slot has the data, either as its own database or as one that it has fetched from the store.
	slot Slot
	// fetch is the request for the backup. It is the zero value if the slot's own database is used.
	fetch member.Fetch
	// revision is the last revision in the data. It is zero if there is no data yet.
	revision int64
	// size is the size of the fetched database, in bytes.
	size int64
	// warnings say what the data may lack.
	warnings string
	// survey describes the store. It is the zero value unless the store has been read, and may be restored from.
	survey member.Survey
}

// chooseSource picks the data for the recovery in progress. The outcome is done once that data is on a volume. While
// the outcome waits for a fetch, the source says which slot has to fetch what.
func (c Cluster) chooseSource() (dataSource, outcome.Outcome) {
	recovery := c.Intent.Recovery

	fetch := member.Fetch{Target: recovery.Target, Task: recovery.restoreTask()}
	if c.Store != nil {
		// The ID depends on the store, so that an edit of the store leads to a new fetch.
		fetch.ID = digest(fetchIDLength, recovery.ID, fmt.Sprint(*c.Store))
	}

	switch {
	case recovery.Cause == PointInTime:
		return c.chooseSourceForPointInTime(fetch)
	case recovery.SkipBackup:
		return useSurvivor(c.newestSurvivor())
	default:
		return c.chooseNewestSource(fetch)
	}
}

// chooseNewestSource picks the backup if it is newer than every surviving volume, and otherwise the newest volume.
func (c Cluster) chooseNewestSource(fetch member.Fetch) (dataSource, outcome.Outcome) {
	survivor := c.newestSurvivor()

	reader, survey, reading := c.newestSurvey()
	if !reading.Done() {
		if survivor.revision > 0 {
			reading.Message += ". To recover from the surviving volumes alone, " +
				"apply an EtcdOpsTask with config.recoverQuorum.skipBackup"
		}

		return dataSource{}, reading
	}

	if !c.mayRestoreFrom(survey) {
		if survey.Latest > survivor.revision {
			survivor.warnings = fmt.Sprintf(
				"the store reaches revision %d, but is not known to be this cluster's", survey.Latest)
		}

		return useSurvivor(survivor)
	}

	backupRevision := c.lastValidRevision(survey)
	if backupRevision <= survivor.revision {
		survivor.survey = survey

		return useSurvivor(survivor)
	}

	if backupRevision < survey.Latest {
		fetch.Revision = backupRevision
	}

	return c.useBackup(reader, fetch)
}

// lastValidRevision returns the last revision in the store that belongs to the cluster's history. If the last recovery
// could not write to the store, the store still offers the revisions which that recovery abandoned.
func (c Cluster) lastValidRevision(survey member.Survey) int64 {
	last := c.Intent.Recovered
	if last == nil {
		return survey.Latest
	}

	storeHasNewHistory := survey.Highest >= last.Plan.First
	if storeHasNewHistory {
		return survey.Latest
	}

	return min(survey.Latest, last.Plan.Kept)
}

// chooseSourceForPointInTime picks the slot that fetches the backup.
func (c Cluster) chooseSourceForPointInTime(fetch member.Fetch) (dataSource, outcome.Outcome) {
	if c.Store == nil {
		return dataSource{}, outcome.Blocked(reasonCannotRestore,
			"the Etcd no longer has a store. Put spec.backup.store back")
	}

	slots := c.activeSlots()

	// A pod that has been asked keeps the job, even if the leader changes.
	for _, slot := range slots {
		if slot.Pod.Request.Fetch == fetch {
			return c.useBackup(slot, fetch)
		}
	}

	// The leader's pod is best, because it backs up the latest writes before it fetches.
	if leader, hasLeader := find(slots, c.leads); hasLeader {
		return c.useBackup(leader, fetch)
	}

	reader, _, reading := c.newestSurvey()
	if !reading.Done() {
		return dataSource{}, reading
	}

	return c.useBackup(reader, fetch)
}

// newestSurvivor returns the volume with the highest revision. Its revision is zero if no volume has a sound database,
// or if the volumes are not frozen yet.
func (c Cluster) newestSurvivor() dataSource {
	var newest dataSource

	for _, slot := range c.activeSlots() {
		if !slot.isFrozen() || c.isForeign(slot) {
			continue
		}

		if slot.Report.Revision > newest.revision {
			newest = dataSource{slot: slot, revision: slot.Report.Revision}
		}
	}

	return newest
}

// useSurvivor returns a surviving volume as the source. The outcome is blocked if there is no survivor.
func useSurvivor(survivor dataSource) (dataSource, outcome.Outcome) {
	if survivor.revision == 0 {
		return dataSource{}, outcome.Blocked(reasonCannotRestore,
			"no volume has a sound database, and there is no backup of this cluster to use. Put the volumes back")
	}

	return survivor, outcome.Done()
}

// useBackup returns the backup as the source. The outcome is done once the slot has fetched it.
func (c Cluster) useBackup(slot Slot, fetch member.Fetch) (dataSource, outcome.Outcome) {
	source := dataSource{slot: slot, fetch: fetch}

	survey, reading := c.surveyOf(slot)
	if !reading.Done() {
		return source, reading
	}

	if !c.mayRestoreFrom(survey) {
		return source, outcome.Blocked(reasonCannotRestore,
			"%s holds the history of cluster %s, not this one's", c.Store, survey.Owner)
	}

	source.survey = survey

	answer := slot.Report.Backup.Fetch
	if !isFinalAnswer(answer, fetch) {
		return source, awaitFetch(slot, fetch)
	}

	if answer.Hopeless {
		return source, c.explainFailedFetch(answer)
	}

	source.revision = answer.Revision
	source.size = answer.Size
	source.warnings = answer.Warnings

	return source, outcome.Done()
}

// isFinalAnswer reports whether the answer belongs to the fetch, and says that it has succeeded or has failed for good.
func isFinalAnswer(answer member.Answer, fetch member.Fetch) bool {
	if answer.ID != fetch.ID {
		return false
	}

	return answer.Hopeless || answer.Revision > 0
}

func (c Cluster) explainFailedFetch(answer member.Answer) outcome.Outcome {
	if c.Intent.Recovery.Cause == PointInTime {
		return outcome.Blocked(reasonCannotRestore, "%s. The cluster's data is untouched", answer.Problem)
	}

	return outcome.Blocked(reasonCannotRestore,
		"%s. Repair the store, or accept older data: apply an EtcdOpsTask with config.restore.toRevision or, "+
			"if a volume survives, config.recoverQuorum.skipBackup",
		answer.Problem)
}

// awaitFetch describes a fetch that has no final answer. The slot must have a backup report.
func awaitFetch(slot Slot, fetch member.Fetch) outcome.Outcome {
	answer := slot.Report.Backup.Fetch
	if answer.ID == fetch.ID && answer.Problem != "" {
		return outcome.Blocked("FetchFailing",
			"pod %s cannot fetch the backup: %s. The pod keeps retrying", slot.Pod.Name, answer.Problem)
	}

	return outcome.Waiting(reasonRecovering, "pod %s is fetching the backup", slot.Pod.Name)
}
