package quorum

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// MaintenanceSettings holds the spec's settings for defragmentation and compaction.
type MaintenanceSettings struct {
	// DefragmentThreshold is how many free bytes in a database cause a defragmentation ahead of the schedule. Zero means never.
	DefragmentThreshold int64
	// DefragmentTimeout limits the defragmentation of one member.
	DefragmentTimeout time.Duration
	// KeepHistory is true if the user has turned compaction off.
	KeepHistory bool
}

// Upkeep decides how to handle etcd's alarms, and which member to defragment. It defragments one member at a time, and
// first moves the leadership away from that member.
func Upkeep(cluster Cluster) Decision {
	if chores := cluster.awaitChores(); !chores.Done() {
		return noStep(chores)
	}

	if cluster.Replicas == 0 || cluster.Intent.Recovery != nil {
		return Decision{}
	}

	v := cluster.view()
	if v == nil {
		return cluster.postponeDefragmentation()
	}

	// etcd refuses writes while an alarm is raised, so alarms do not wait until the cluster is healthy.
	if v.hasAlarm(member.Corrupt) {
		return v.handleCorrupt()
	}

	if v.hasAlarm(member.NoSpace) {
		return v.handleNoSpace()
	}

	if cluster.hasPendingRestart() || !v.isStable() {
		return cluster.postponeDefragmentation()
	}

	if cluster.hasDefragmentTask() {
		return v.defragmentForTask()
	}

	return v.defragmentNext(v.routineRound)
}

func (c Cluster) hasPendingRestart() bool {
	slots := c.withPlainListenersOutdated().Slots

	return slices.ContainsFunc(slots, Slot.needsRestart)
}

// awaitChores is done once no member is being defragmented, and none is saving a snapshot.
func (c Cluster) awaitChores() outcome.Outcome {
	for _, slot := range c.Slots {
		if !slot.isRunning() {
			continue
		}

		// An order counts from the moment when it is given, because the agent sees it a little later.
		isOrdered := hasUnfinishedChoreOrder(slot)
		busyWith := slot.Report.Chores.Busy

		isOrderedToDefragment := isOrdered && slot.Pod.Order.Verb == member.Defragment
		if isOrderedToDefragment || busyWith == member.Defragment {
			return outcome.Waiting(reasonDefragmenting, "%s is being defragmented", slot.Name)
		}

		if isOrdered || busyWith != "" {
			return outcome.Waiting(reasonSnapshotting,
				"saving a snapshot in claim %s before the upgrade", slot.Claim.Name)
		}
	}

	return outcome.Done()
}

// hasUnfinishedChoreOrder reports whether the pod has a valid order for a chore that the agent has not finished. The
// slot must have a report.
func hasUnfinishedChoreOrder(slot Slot) bool {
	order := slot.Pod.Order
	if order.Round == "" || order.Token != slot.Report.Token {
		return false
	}

	finished := slot.Report.Chores.Last(order.Verb)

	return finished.Round != order.Round
}
