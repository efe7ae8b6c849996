package quorum

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// revisionBump is more than the lost members can have served: a week at over a thousand writes a second.
	revisionBump = 1_000_000_000
	// remembered bounds the former clusters in an Intent.
	remembered = 16
)

// Plan is the one authorisation to start the new cluster. There is no way back from it.
type Plan struct {
	// Seed is the ordinal of the slot that starts it, and Source says in words from what.
	Seed   int    `json:"seed"`
	Source string `json:"source"`
	// Fetch is zero if the seed's own data is used.
	Fetch member.Fetch `json:"fetch,omitzero"`
	// Kept is the last revision of the old history that the new cluster has, and First its own first.
	Kept  int64 `json:"kept"`
	First int64 `json:"first"`
	// Reached is the last revision that the old cluster wrote, if all its members could say.
	Reached int64 `json:"reached,omitempty"`
	// ClaimsStore has the seed tell the store what has been abandoned, before it starts.
	ClaimsStore bool `json:"claimsStore,omitempty"`
}

// Summary says what a recovery with a Plan has done to the data.
func (r Recovery) Summary() string {
	later := "Writes after that, if there were any, are lost"
	if r.Cause == PointInTime {
		later = "Writes after that are undone"
	}

	summary := fmt.Sprintf(
		"restored revision %d from %s. %s. The revision has moved on to %d, so clients have to list again",
		r.Plan.Kept, r.Plan.Source, later, r.Plan.First)
	if r.Cause != AllEmpty {
		summary += fmt.Sprintf(
			". Each volume keeps the data that it had as %s, until a backup covers it", member.SetAsideDir(r.ID))
	}

	return summary
}

func (c Cluster) commit(recovery Recovery, from source) Decision {
	if mismatch := c.Mismatch(); c.Intent.ClusterID == 0 && !mismatch.Done() {
		return wait(mismatch)
	}

	recovery.Plan = &Plan{
		Seed:        from.slot.Ordinal,
		Source:      "the volume of " + from.slot.Name,
		Fetch:       from.fetch,
		Kept:        from.revision,
		First:       max(from.revision, from.survey.Highest, c.newestSurvivor().revision, c.Intent.Bumped) + revisionBump,
		ClaimsStore: from.survey.OtherEtcd == "" && from.survey != member.Survey{},
	}

	if count(c.Slots[:c.Size()], func(s Slot) bool { return s.frozen() && s.Report.Revision > 0 }) == c.Size() {
		recovery.Plan.Reached = c.newestSurvivor().revision
	}

	if from.fetch.ID != "" {
		recovery.Plan.Source = "the backup"
	}

	if from.warnings != "" {
		recovery.Plan.Source += " (" + from.warnings + ")"
	}

	id, _ := strconv.ParseUint(digest("cluster", recovery.ID)[:16], 16, 64)
	intent := Intent{
		ClusterID: member.ID(id),
		Size:      c.Size(),
		Recovery:  &recovery,
		Recovered: c.Intent.Recovered,
		Bumped:    recovery.Plan.First,
		Former:    remember(c.Intent.Former, c.ownID()),
		Restores:  c.Intent.Restores,
		Borrowed:  c.Intent.Borrowed,
	}

	if recovery.Plan.ClaimsStore {
		intent.Former = remember(intent.Former, from.survey.Owner)
	}

	if recovery.Plan.ClaimsStore && !c.hasRunHere(from.survey.Owner) {
		intent.Borrowed = &Borrowed{Owner: from.survey.Owner, LastWritten: from.survey.LastWritten}
	}

	if c.Task != nil && c.Task.UID == recovery.Task && c.Task.Restore != nil {
		intent.Restores = append(slices.Clone(intent.Restores), c.Task.key())
	}

	return take(Step{Verb: Record, Intent: intent, Notable: true}, reasonRecovering,
		"the old members have stopped: starting anew from revision %d, from %s",
		from.revision, recovery.Plan.Source)
}

// hasRunHere is true of a store's owner that cannot be running elsewhere. The records alone do not show that,
// since they may be a copy.
func (c Cluster) hasRunHere(owner member.ID) bool {
	if owner == 0 || c.Intent.Borrowed != nil && c.Intent.Borrowed.Owner == owner {
		return false
	}

	onVolume := slices.ContainsFunc(c.Slots, func(s Slot) bool { return s.clusterID() == owner })
	firstAttempt := c.Intent.Recovery.Restarted && owner == c.Intent.ClusterID

	return onVolume || firstAttempt || c.Existed && c.Intent.ClusterID != 0
}

func remember[T comparable](list []T, item T) []T {
	if item == *new(T) || slices.Contains(list, item) {
		return list
	}

	return append(slices.Clone(list[max(0, len(list)-remembered+1):]), item)
}

func (c Cluster) carryOut(recovery Recovery) Decision {
	plan := recovery.Plan
	seed := c.Slots[recovery.Plan.Seed]
	switch {
	case c.Healthy(seed) && seed.Pod.Ready:
		return c.finish(recovery)
	case !seed.seen() && !seed.Claim.Lost, seed.holds(member.VolumeData) && seed.clusterID() == c.Intent.ClusterID:
		return wait(c.explain(seed))
	case !seed.seen() || seed.Report.Frozen != recovery.ID || plan.Fetch.ID == "" && seed.Report.Revision != plan.Kept:
		return c.startOver(recovery, "the volume of "+seed.Name+" has changed")
	}

	if preparing := c.awaitStore(recovery, seed); !preparing.Done() {
		return preparing
	}

	restore := member.Order{
		Verb:      member.Restore,
		Recovery:  recovery.ID,
		Fetched:   plan.Fetch.ID,
		ClusterID: c.Intent.ClusterID,
		Revision:  plan.First,
	}

	decision := order(seed, restore, reasonRecovering, "starting the new cluster on %s", seed.Name)
	if decision.Step == nil && seed.Report.Problem != "" && !seed.holds(member.VolumeDamaged) {
		return wait(outcome.Blocked("RestoreFailing",
			"pod %s: %s. It goes on trying; remove the cause", seed.Pod.Name, seed.Report.Problem))
	}

	return decision
}

// awaitStore is done once the seed has what the plan needs from the store, and the store knows of the plan.
// A store that cannot be written keeps no cluster down: the leader tells it later.
func (c Cluster) awaitStore(recovery Recovery, seed Slot) Decision {
	plan := recovery.Plan
	backup := seed.Report.Backup

	if c.Store == nil && plan.Fetch.ID != "" {
		return c.startOver(recovery, "the Etcd no longer has a store")
	}

	if c.Store == nil || plan.Fetch.ID == "" && !plan.ClaimsStore {
		return Decision{}
	}

	survey, unknown := c.survey(seed)
	if backup == nil || backup.Store != *c.Store {
		return wait(unknown)
	}

	answered := plan.Fetch.ID != "" && backup.Fetch.ID == plan.Fetch.ID && (backup.Fetch.Hopeless || backup.Fetch.Revision > 0)
	switch {
	case answered && backup.Fetch.Revision != plan.Kept:
		return c.startOver(recovery, "the store has changed")
	case plan.Fetch.ID != "" && !answered:
		return wait(awaitFetch(seed, plan.Fetch))
	case !plan.ClaimsStore || survey.Owner == c.Intent.ClusterID || backup.SurveyProblem != "" || backup.ClaimProblem != "":
		return Decision{}
	case unknown.Done() && c.claim(seed) == member.Claim{}:
		return c.startOver(recovery, "the store has changed")
	}

	return wait(outcome.Waiting(reasonRecovering, "recording the new cluster in %s", c.Store))
}

// startOver takes a new ID, since the cluster of the first attempt may have served.
func (c Cluster) startOver(recovery Recovery, why string) Decision {
	recovery.ID = digest("again", recovery.ID)[:12]
	recovery.Plan = nil
	recovery.Restarted = true
	intent := c.Intent
	intent.Recovery = &recovery

	return take(Step{Verb: Record, Intent: intent, Notable: true}, reasonRecovering, "starting the recovery over, because %s", why)
}

func (c Cluster) finish(recovery Recovery) Decision {
	intent := c.Intent
	intent.Recovery = nil
	intent.Recovered = &recovery
	step := Step{Verb: Record, Intent: intent, Notable: true}
	if c.Task != nil && c.Task.UID == recovery.Task {
		step.Result = &Result{Verdict: Succeeded, Message: recovery.Summary(), Revision: recovery.Plan.Kept}
	}

	return take(step, "Recovered", "%s", recovery.Summary())
}
