package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// The operator never connects to a store. It knows a store only from the surveys that the backup containers report.

// newestSurvey returns the survey with the latest revision, and the slot that reported it. The outcome is not done
// while the store's content is unknown. For a cluster without a store, it is done, and the survey is empty.
func (c Cluster) newestSurvey() (Slot, member.Survey, outcome.Outcome) {
	if c.Store == nil {
		return Slot{}, member.Survey{}, outcome.Done()
	}

	var (
		reader   Slot
		newest   member.Survey
		answered bool
		pending  outcome.Outcome
	)

	for _, slot := range c.activeSlots() {
		if slot.Claim.Lost {
			continue
		}

		survey, reading := c.surveyOf(slot)
		if !reading.Done() {
			pending = outcome.Worst(pending, reading)
			continue
		}

		// Among equals, a pod that is already fetching wins, so that the fetch does not move to another pod.
		isNewer := survey.Latest > newest.Latest
		isEqualAndFetching := survey.Latest == newest.Latest && slot.Pod.Request.Fetch.ID != ""

		if !answered || isNewer || isEqualAndFetching {
			reader = slot
			newest = survey
			answered = true
		}
	}

	// One answer is enough, except for a Local store, which is a different folder on each node.
	if answered && c.Store.Provider != store.Local {
		return reader, newest, outcome.Done()
	}

	if !answered && pending.Done() {
		pending = outcome.Blocked("VolumeLost",
			"the volumes of all claims are gone, so no pod can run. Delete the claims and their pods")
	}

	return reader, newest, pending
}

// surveyOf returns what the slot's backup container has found in the store. The outcome is done if it has a survey.
// The cluster must have a store.
func (c Cluster) surveyOf(slot Slot) (member.Survey, outcome.Outcome) {
	if slot.Report == nil {
		return member.Survey{}, c.explain(slot)
	}

	if !c.reportsOnStore(slot) {
		return member.Survey{}, c.awaitBackupContainer(slot)
	}

	backup := slot.Report.Backup
	if backup.Survey != nil {
		return *backup.Survey, outcome.Done()
	}

	if backup.SurveyProblem != "" {
		return member.Survey{}, outcome.Blocked("StoreUnreachable",
			"%s may hold this cluster's data, and cannot be read: %s. Make it reachable, or correct spec.backup.store",
			c.Store, backup.SurveyProblem)
	}

	return member.Survey{}, c.awaitSurvey(slot)
}

// reportsOnStore reports whether the slot's backup container answers, and is configured with the store of the spec.
func (c Cluster) reportsOnStore(slot Slot) bool {
	backup := slot.backupReport()

	return backup != nil && backup.Store == *c.Store
}

// awaitBackupContainer is the outcome for a slot whose backup container does not report on the store.
func (c Cluster) awaitBackupContainer(slot Slot) outcome.Outcome {
	return c.blockIfOverdue(slot, c.awaitSurvey(slot), "See the log of its backup container")
}

func (c Cluster) awaitSurvey(slot Slot) outcome.Outcome {
	return outcome.Waiting("ReadingStore", "waiting for pod %s to read %s", slot.Pod.Name, c.Store)
}

// mayRestoreFrom reports whether the surveyed store holds this cluster's history. It keeps a cluster from being
// replaced by another cluster's data.
func (c Cluster) mayRestoreFrom(survey member.Survey) bool {
	clusterID := c.knownClusterID()
	if clusterID == 0 {
		// An Etcd that knows of no cluster yet takes whatever its store holds.
		return true
	}

	if survey.Owner == 0 {
		// If the members had found this history to be theirs, they would have recorded themselves as its owner. So
		// it is restored only if a person asks for that.
		return c.Intent.Recovery != nil && c.Intent.Recovery.Cause == PointInTime
	}

	return survey.Owner == clusterID || slices.Contains(c.Intent.Former, survey.Owner)
}

// wantedClaim returns the claim that the slot's backup container should record in the store, or the zero value.
//
// A claim hands the store from a replaced cluster to the cluster that a recovery has made. The seed records it before
// it starts. The leader records it later if the store was unreachable then, or if its node has another Local store.
func (c Cluster) wantedClaim(slot Slot) member.Claim {
	recovery := c.lastCommittedRecovery()
	if recovery == nil || c.Store == nil {
		return member.Claim{}
	}

	isSeed := c.isSeedThatClaimsStore(slot)
	if !isSeed && !c.leads(slot) {
		return member.Claim{}
	}

	survey, reading := c.surveyOf(slot)
	if !reading.Done() {
		return member.Claim{}
	}

	// A store is left alone if it belongs to another Etcd, or has reached the revisions of the new cluster.
	if survey.OtherEtcd != "" || survey.Highest >= recovery.Plan.First {
		return member.Claim{}
	}

	isBorrowed := c.Intent.borrowedFrom(survey.Owner) && survey.Highest > 0
	ownerWasReplaced := slices.Contains(c.Intent.Former, survey.Owner)
	seedFindsNoOwner := isSeed && survey.Owner == 0

	if !isBorrowed && !ownerWasReplaced && !seedFindsNoOwner {
		return member.Claim{}
	}

	claim := member.Claim{
		Cluster:    c.Intent.ClusterID,
		Supersedes: survey.Owner,
		Kept:       recovery.Plan.Kept,
		First:      recovery.Plan.First,
		Task:       recovery.restoreTask(),
	}

	if isSeed {
		// Only the seed's claim says where the old cluster ended. If the leader claims the store later, the new
		// cluster has been running, and its backups do not begin at that point.
		claim.Reached = recovery.Plan.Reached
	}

	if isBorrowed {
		claim.Borrowed = true
		claim.LastWritten = c.Intent.Borrowed.LastWritten
	}

	return claim
}

// lastCommittedRecovery returns the latest recovery that has a Plan, or nil.
func (c Cluster) lastCommittedRecovery() *Recovery {
	if current := c.Intent.Recovery; current != nil && current.Plan != nil {
		return current
	}

	return c.Intent.Recovered
}

// isSeedThatClaimsStore reports whether the recovery in progress has the slot claim the store before it starts.
func (c Cluster) isSeedThatClaimsStore(slot Slot) bool {
	current := c.Intent.Recovery
	if current == nil || current.Plan == nil {
		return false
	}

	return current.Plan.Seed == slot.Ordinal && current.Plan.ClaimsStore
}
