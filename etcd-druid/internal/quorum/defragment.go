package quorum

import (
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	reasonDefragmenting = "Defragmenting"

	// routineCooldown is the least time between a defragmentation and the next unscheduled one. etcd reuses free
	// pages, so a busy member would otherwise be defragmented after every compaction for no gain.
	routineCooldown = time.Hour
)

// round is one defragmentation of one member. The zero value means that none is due.
type round struct {
	// id becomes the order's Round. The agent defragments once for each ID.
	id string
	// why completes the message "defragmenting NAME, ...".
	why string
	// due becomes the order's Due.
	due int64
}

// roundAfter returns the round that follows the last one. Its ID comes from the time at which the last one ended. It is
// due a second later, so the next ID differs again, even if both rounds end within the same second.
func roundAfter(last member.Chore, why string) round {
	return round{id: fmt.Sprint("after-", last.At), why: why, due: last.At + 1}
}

// defragmentNext defragments the next healthy member for which roundFor returns a round. It is done if there is none.
func (v *view) defragmentNext(roundFor func(Slot) round) Decision {
	healthy := filter(v.Slots, v.Healthy)

	due := filter(healthy, func(slot Slot) bool { return roundFor(slot) != round{} })
	if len(due) == 0 {
		return Decision{}
	}

	slot := firstInRestartOrder(due)

	// A member does not serve while it is being defragmented.
	if move := v.moveLeadershipFrom(slot, reasonDefragmenting); move.Step != nil {
		return move
	}

	next := roundFor(slot)
	order := member.Order{Verb: member.Defragment, Round: next.id, Due: next.due, Timeout: v.Maintenance.DefragmentTimeout}

	return giveOrder(slot, order, reasonDefragmenting, "defragmenting %s, %s", slot.Name, next.why)
}

// routineRound returns the round that is due by the schedule, after a failure, or because of free space.
func (v *view) routineRound(slot Slot) round {
	database := slot.database()
	if database == nil {
		return round{}
	}

	if slot.DefragmentationDue != 0 {
		return round{id: fmt.Sprint("schedule-", slot.DefragmentationDue), why: "as scheduled", due: slot.DefragmentationDue}
	}

	last := slot.lastDefragmentation()
	if last.Round != "" && slot.SinceDefragmented < routineCooldown {
		return round{}
	}

	if last.Problem != "" {
		return roundAfter(last, "since the last attempt failed")
	}

	free := database.Size - database.InUse
	if v.Maintenance.DefragmentThreshold > 0 && free >= v.Maintenance.DefragmentThreshold {
		return roundAfter(last, "since more of its database is free than spec.etcd.defragmentationThreshold")
	}

	return round{}
}

func (c Cluster) hasDefragmentTask() bool {
	return c.Task != nil && c.Task.Defragment
}

// defragmentForTask defragments every member once, and then ends the task. The first failure also ends it.
func (v *view) defragmentForTask() Decision {
	for _, slot := range filter(v.Slots, v.Healthy) {
		last := slot.lastDefragmentation()
		if last.Round == v.Task.UID && last.Problem != "" {
			return v.endTask(v.Intent, Result{Verdict: Failed, Message: describeFailedDefragmentation(slot)})
		}
	}

	if next := v.defragmentNext(v.taskRound); !next.Done() {
		return next
	}

	message := fmt.Sprintf("%d of %d members have been defragmented", v.voters(), v.voters())

	return v.endTask(v.Intent, Result{Verdict: Succeeded, Message: message})
}

// taskRound returns the task's round, unless the slot's member has finished it.
func (v *view) taskRound(slot Slot) round {
	if slot.lastDefragmentation().Round == v.Task.UID {
		return round{}
	}

	return round{id: v.Task.UID, why: "for task " + v.Task.Name}
}

// postponeDefragmentation says why a task has to wait. A routine defragmentation waits without a message.
func (c Cluster) postponeDefragmentation() Decision {
	if !c.hasDefragmentTask() {
		return Decision{}
	}

	if c.Intent.Move != nil {
		return waiting(reasonDefragmenting,
			"the defragmentation waits until the members of %s have been removed", existingField)
	}

	return waiting(reasonDefragmenting, "the defragmentation waits until all members are healthy and up to date")
}

func describeFailedDefragmentation(slot Slot) string {
	return fmt.Sprintf("the defragmentation of %s has failed: %s", slot.Name, slot.lastDefragmentation().Problem)
}
