package quorum

import (
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// freezeAll stops the old members for the recovery in progress. It is done once none of them runs, and none would
// start if its pod were restarted.
func (c Cluster) freezeAll() Decision {
	recoveryID := c.Intent.Recovery.ID
	orders := map[int]member.Order{}
	pending := outcome.Done()

	for _, slot := range filter(c.activeSlots(), Slot.volumeIsKnown) {
		freeze := member.Order{Verb: member.Freeze, Token: slot.Report.Token, Recovery: recoveryID}

		// Even a frozen volume gets the order, because an earlier Thaw may not have reached its agent yet.
		if slot.Pod.Order != freeze {
			orders[slot.Ordinal] = freeze
			continue
		}

		if slot.Report.Frozen != recoveryID {
			pending = outcome.Worst(pending, c.explainNotFrozen(slot))
		}
	}

	if len(orders) > 0 {
		return takeStep(Step{Verb: GiveOrders, Orders: orders}, reasonRecovering, "stopping the old members")
	}

	// The pods of inactive slots are not frozen, so they have to be gone.
	stopping := firstStepAmong(c.inactiveSlots(), awaitStop)

	return noStep(outcome.Worst(pending, stopping.Outcome))
}

// explainNotFrozen says why an agent has not yet carried out its order to freeze.
func (c Cluster) explainNotFrozen(slot Slot) outcome.Outcome {
	if slot.Report.Problem != "" {
		return c.explain(slot)
	}

	return outcome.Waiting(reasonRecovering, "waiting for %s to stop, and to check its data", slot.Name)
}

// thawAll releases the volumes that a finished or cancelled recovery has left frozen.
func (c Cluster) thawAll() Decision {
	if c.Intent.Recovery != nil {
		return Decision{}
	}

	orders := map[int]member.Order{}

	for _, slot := range c.Slots {
		if !slot.volumeIsKnown() || c.mustStayFrozen(slot) {
			continue
		}

		thaw := member.Order{Verb: member.Thaw, Token: slot.Report.Token}
		hasFreezeOrder := slot.Pod.Order.Verb == member.Freeze && slot.Pod.Order.Token == slot.Report.Token
		needsThaw := slot.isFrozen() || hasFreezeOrder

		if needsThaw && slot.Pod.Order != thaw {
			orders[slot.Ordinal] = thaw
		}
	}

	if len(orders) == 0 {
		return Decision{}
	}

	return takeStep(Step{Verb: GiveOrders, Orders: orders}, reasonStarting,
		"letting the members that a recovery had stopped start again")
}

// mustStayFrozen reports whether etcd must not start on the slot's data. The slot must have a report.
func (c Cluster) mustStayFrozen(slot Slot) bool {
	if c.isSuperseded(slot) || c.mustStopAsForeign(slot) {
		return true
	}

	if slot.isEmpty() {
		return false
	}

	// A damaged volume may not report its cluster ID. If the last recovery froze it, its data has been replaced.
	if c.Intent.Recovered != nil && slot.Report.Frozen == c.Intent.Recovered.ID {
		return true
	}

	// If the Intent is lost, another volume may hold the cluster that has replaced this volume's.
	if c.Intent.ClusterID == 0 {
		return !c.awaitAllVolumesKnown().Done() || !c.Mismatch().Done()
	}

	return false
}
