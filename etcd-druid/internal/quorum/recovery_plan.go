package quorum

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// revisionBump is added to the highest known revision, so that the new cluster never serves a revision that a
	// client has seen before. It is more than lost members can have served: a week at over a thousand writes a second.
	revisionBump = 1_000_000_000

	// maxFormerClusters limits the length of Intent.Former.
	maxFormerClusters = 16
)

// Plan is the only authorisation to start a recovery's new cluster. Once it is recorded, the old cluster never runs
// again.
type Plan struct {
	// Seed is the ordinal of the slot that starts the new cluster.
	Seed int `json:"seed"`
	// Source says in words where the data comes from.
	Source string `json:"source"`
	// Fetch is the request for the backup. It is the zero value if the seed's own database is used.
	Fetch member.Fetch `json:"fetch,omitzero"`
	// Kept is the last revision of the old history that the new cluster has.
	Kept int64 `json:"kept"`
	// First is the revision at which the new cluster starts.
	First int64 `json:"first"`
	// Reached is the last revision that the old cluster wrote. It is zero unless all old members reported theirs.
	Reached int64 `json:"reached,omitempty"`
	// ClaimsStore is true if the seed, before it starts, records in the store which history has been abandoned.
	ClaimsStore bool `json:"claimsStore,omitempty"`
}

// usesBackup reports whether the new cluster starts from the backup, and not from the seed's own database.
func (p Plan) usesBackup() bool {
	return p.Fetch.ID != ""
}

// Summary says what the recovery has done to the data. The recovery must have a Plan.
func (r Recovery) Summary() string {
	laterWrites := "Writes after that, if there were any, are lost"
	if r.Cause == PointInTime {
		laterWrites = "Writes after that are undone"
	}

	summary := fmt.Sprintf(
		"restored revision %d from %s. %s. The revision has moved on to %d, so clients have to list again",
		r.Plan.Kept, r.Plan.Source, laterWrites, r.Plan.First)

	if r.Cause != AllEmpty {
		summary += fmt.Sprintf(
			". Each volume keeps the data that it had as %s, until a backup covers it", member.SetAsideDir(r.ID))
	}

	return summary
}

// commitRecovery records the Plan. All old members must be frozen, and the data must be on the source's volume.
func (c Cluster) commitRecovery(recovery Recovery, source dataSource) Decision {
	// Without a recorded ID, only a person can say which of several clusters is the one to replace.
	if mismatch := c.Mismatch(); c.Intent.ClusterID == 0 && !mismatch.Done() {
		return noStep(mismatch)
	}

	recovery.Plan = c.newPlan(source)

	step := Step{Verb: Record, Intent: c.intentForNewCluster(recovery, source.survey), WarningEvent: true}

	return takeStep(step, reasonRecovering,
		"the old members have stopped: starting a new cluster from revision %d, from %s",
		source.revision, recovery.Plan.Source)
}

func (c Cluster) newPlan(source dataSource) *Plan {
	newestOnVolume := c.newestSurvivor().revision
	highestKnown := max(source.revision, source.survey.Highest, newestOnVolume, c.Intent.Bumped)

	// The store of another Etcd may be read, but is never written.
	hasSurvey := source.survey != member.Survey{}
	storeIsOwn := hasSurvey && source.survey.OtherEtcd == ""

	plan := &Plan{
		Seed:        source.slot.Ordinal,
		Source:      source.describe(),
		Fetch:       source.fetch,
		Kept:        source.revision,
		First:       highestKnown + revisionBump,
		ClaimsStore: storeIsOwn,
	}

	reportsRevision := func(slot Slot) bool { return slot.isFrozen() && slot.Report.Revision > 0 }
	if all(c.activeSlots(), reportsRevision) {
		plan.Reached = newestOnVolume
	}

	return plan
}

// describe returns the text for Plan.Source.
func (s dataSource) describe() string {
	description := "the volume of " + s.slot.Name
	if s.fetch.ID != "" {
		description = "the backup"
	}

	if s.warnings != "" {
		description += " (" + s.warnings + ")"
	}

	return description
}

// intentForNewCluster returns the Intent that commits a recovery with a Plan. It leaves out the facts that were true
// only of the old cluster.
func (c Cluster) intentForNewCluster(recovery Recovery, survey member.Survey) Intent {
	intent := Intent{
		ClusterID: newClusterID(recovery.ID),
		Size:      c.Size(),
		Recovery:  &recovery,
		Recovered: c.Intent.Recovered,
		Bumped:    recovery.Plan.First,
		Former:    addFormer(c.Intent.Former, c.knownClusterID()),
		Restores:  c.Intent.Restores,
		Borrowed:  c.Intent.Borrowed,
	}

	if recovery.Plan.ClaimsStore {
		intent.Former = addFormer(intent.Former, survey.Owner)

		if !c.hasRunHere(survey.Owner) {
			intent.Borrowed = &Borrowed{Owner: survey.Owner, LastWritten: survey.LastWritten}
		}
	}

	if c.taskAskedFor(recovery) && c.Task.Restore != nil {
		intent.Restores = append(slices.Clone(intent.Restores), c.Task.key())
	}

	return intent
}

// newClusterID derives the ID of the cluster that a recovery starts.
func newClusterID(recoveryID string) member.ID {
	digits := digest(clusterIDLength, "cluster", recoveryID)

	// Sixteen hexadecimal digits always fit in 64 bits, so this cannot fail.
	id, _ := strconv.ParseUint(digits, 16, 64)

	return member.ID(id)
}

// addFormer returns the list of former clusters with one more. It drops the oldest if the list is full.
func addFormer(former []member.ID, id member.ID) []member.ID {
	if id == 0 || slices.Contains(former, id) {
		return former
	}

	former = append(slices.Clone(former), id)

	if excess := len(former) - maxFormerClusters; excess > 0 {
		return former[excess:]
	}

	return former
}

// hasRunHere reports whether the owner of a store is a cluster of this very Etcd, and so cannot be running elsewhere.
// The Intent alone does not prove that, because it may have been copied from another Etcd.
func (c Cluster) hasRunHere(owner member.ID) bool {
	if owner == 0 || c.Intent.borrowedFrom(owner) {
		return false
	}

	isFromAbandonedPlan := c.Intent.Recovery.Restarted && owner == c.Intent.ClusterID
	statusConfirmsIntent := c.Existed && c.Intent.ClusterID != 0

	return c.isOnSomeVolume(owner) || isFromAbandonedPlan || statusConfirmsIntent
}
