package quorum

import (
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonDefragmenting = "Defragmenting"
	reasonDefragFailed  = "DefragmentationFailed"
	// etcd uses free pages again, so a busy member would otherwise be defragmented after every compaction.
	restAfterDefragmenting = time.Hour
	restWhileFull          = 30 * time.Second
	restAfterFailure       = 5 * time.Minute
)

// Care is the spec's part in upkeep.
type Care struct {
	// Threshold is the free space, in bytes, that brings a defragmentation forward. Zero is none.
	Threshold int64
	Timeout   time.Duration
	// KeepHistory is true if the user has turned compaction off.
	KeepHistory bool
}

// Upkeep decides how to answer alarms, and which member to defragment: one at a time, and never the leader.
func Upkeep(c Cluster) Decision {
	if busy := c.awaitChores(); !busy.Done() {
		return wait(busy)
	}

	v := c.view()
	switch {
	case c.Replicas == 0 || c.Intent.Recovery != nil:
		return Decision{}
	case v == nil:
		return c.postpone()
	case len(v.alarms(member.Corrupt)) > 0:
		return v.answerCorrupt()
	case len(v.alarms(member.NoSpace)) > 0:
		return v.answerNoSpace()
	case !v.isWhole() || slices.ContainsFunc(v.markPlainListeners().Slots, Slot.stale) || Membership(c).Step != nil:
		return c.postpone()
	case c.hasDefragmentTask():
		return v.defragmentForTask()
	}

	return v.defragmentNext(v.routineRound)
}

func (c Cluster) hasDefragmentTask() bool { return c.Task != nil && c.Task.Defragment }

// postpone is silent about routine work, which simply waits for a better time.
func (c Cluster) postpone() Decision {
	if c.hasDefragmentTask() && c.Intent.Move != nil {
		return wait(outcome.Waiting(reasonDefragmenting,
			"the defragmentation waits until the members of %s have been removed", existingField))
	}

	if c.hasDefragmentTask() {
		return wait(outcome.Waiting(reasonDefragmenting,
			"the defragmentation waits until all members are healthy and up to date"))
	}

	return Decision{}
}

// awaitChores counts an order from the moment that it is given, since the agent sees it a little later.
func (c Cluster) awaitChores() outcome.Outcome {
	for _, slot := range c.Slots {
		if slot.Report == nil || !slot.running() {
			continue
		}

		chores := slot.Report.Chores
		given := slot.Pod.Order
		pending := given.Token == slot.Report.Token && given.Round != "" && given.Round != chores.Last(given.Verb).Round
		if chores.Busy == member.Defragment || pending && given.Verb == member.Defragment {
			return outcome.Waiting(reasonDefragmenting, "%s is being defragmented", slot.Name)
		}

		if chores.Busy != "" || pending {
			return outcome.Waiting(reasonSnapshotting,
				"saving a snapshot in claim %s before the upgrade", slot.Claim.Name)
		}
	}

	return outcome.Done()
}

// round is a reason to defragment one member. The zero value is none.
type round struct {
	id, why string
	due     int64
}

func (v *view) routineRound(slot Slot) round {
	database := slot.Report.Database
	last := slot.Report.Chores.Defragmented
	switch {
	case database == nil:
	case slot.Scheduled != 0:
		return round{id: fmt.Sprint("schedule-", slot.Scheduled), why: "as scheduled", due: slot.Scheduled}
	case last.Round != "" && slot.SinceDefragmented < restAfterDefragmenting:
	case last.Problem != "":
		return after(last, "since the last attempt failed")
	case v.Care.Threshold > 0 && database.Size-database.InUse >= v.Care.Threshold:
		return after(last, "since more of its database is free than spec.etcd.defragmentationThreshold")
	}

	return round{}
}

// after is a round that differs from the last, even within the same second.
func after(last member.Chore, why string) round {
	return round{id: fmt.Sprint("after-", last.At), why: why, due: last.At + 1}
}

func (v *view) defragmentForTask() Decision {
	for _, slot := range v.Slots {
		if v.Healthy(slot) && slot.Report.Chores.Defragmented.Round == v.Task.UID && slot.Report.Chores.Defragmented.Problem != "" {
			return v.endTask(v.Intent, Result{Verdict: Failed, Message: describeFailure(slot)})
		}
	}

	next := v.defragmentNext(func(slot Slot) round {
		if slot.Report.Chores.Defragmented.Round == v.Task.UID {
			return round{}
		}

		return round{id: v.Task.UID, why: "for task " + v.Task.Name}
	})

	if next.Done() {
		return v.endTask(v.Intent, Result{
			Verdict: Succeeded,
			Message: fmt.Sprintf("%d of %[1]d members have been defragmented", v.voters()),
		})
	}

	return next
}

func (v *view) defragmentNext(roundOf func(Slot) round) Decision {
	due := slices.DeleteFunc(slices.Clone(v.Slots), func(s Slot) bool { return !v.Healthy(s) || roundOf(s) == round{} })
	if len(due) == 0 {
		return Decision{}
	}

	slot := RestartOrder(due, func(s Slot) bool { return s.Report.Leader })[0]
	if decision, moving := v.handOver(slot, reasonDefragmenting); moving {
		return decision
	}

	next := roundOf(slot)

	return order(slot, member.Order{
		Verb:    member.Defragment,
		Round:   next.id,
		Due:     next.due,
		Timeout: v.Care.Timeout,
	}, reasonDefragmenting, "defragmenting %s, %s", slot.Name, next.why)
}

func describeFailure(slot Slot) string {
	return fmt.Sprintf("the defragmentation of %s has failed: %s", slot.Name, slot.Report.Chores.Defragmented.Problem)
}
