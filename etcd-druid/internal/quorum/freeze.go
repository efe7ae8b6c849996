package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// freezeAll is done once no old member runs, or would if its pod were restarted.
func (c Cluster) freezeAll() Decision {
	id := c.Intent.Recovery.ID
	orders := map[int]member.Order{}
	var pending outcome.Outcome
	for _, slot := range c.Slots[:c.Size()] {
		if !slot.seen() {
			continue
		}

		// A Thaw that has yet to arrive would undo the freeze, so the order counts as well as the report.
		freeze := (member.Order{Verb: member.Freeze, Token: slot.Report.Token, Recovery: id})
		if slot.Pod.Order != freeze {
			orders[slot.Ordinal] = freeze
		} else if slot.Report.Frozen != id && slot.Report.Problem != "" {
			pending = outcome.Worst(pending, c.explain(slot))
		} else if slot.Report.Frozen != id {
			pending = outcome.Worst(pending, outcome.Waiting(reasonRecovering,
				"waiting for %s to stop, and to check its data", slot.Name))
		}
	}

	if len(orders) > 0 {
		return take(Step{Verb: GiveOrders, Orders: orders}, reasonRecovering, "stopping the old members")
	}

	return first(func() Decision { return wait(pending) }, each(c.Slots[c.Size():], awaitStop))
}

// thawAll frees the volumes that a recovery has left frozen, unless their data must never run again.
func (c Cluster) thawAll() Decision {
	orders := map[int]member.Order{}
	for _, slot := range c.Slots {
		if c.Intent.Recovery != nil || !slot.seen() || c.staysFrozen(slot) {
			continue
		}

		thaw := member.Order{Verb: member.Thaw, Token: slot.Report.Token}
		freezing := slot.Pod.Order.Verb == member.Freeze && slot.Pod.Order.Token == slot.Report.Token
		if (slot.frozen() || freezing) && slot.Pod.Order != thaw {
			orders[slot.Ordinal] = thaw
		}
	}

	if len(orders) == 0 {
		return Decision{}
	}

	return take(Step{Verb: GiveOrders, Orders: orders}, "MemberStarting",
		"letting the members that a recovery had stopped start again")
}

func (c Cluster) staysFrozen(slot Slot) bool {
	// A damaged volume may not say whose it was.
	replaced := c.Intent.Recovered != nil && slot.Report.Frozen == c.Intent.Recovered.ID && !slot.empty()

	// With the record lost, another volume may hold the cluster that has replaced this one's.
	inDoubt := c.Intent.ClusterID == 0 && !slot.empty() && (!c.accountForAll().Done() || !c.Mismatch().Done())

	return replaced || inDoubt || c.isSuperseded(slot) || c.isForeign(slot) && c.oursExists()
}

func (c Cluster) oursExists() bool {
	return slices.ContainsFunc(c.Slots, func(s Slot) bool { return s.clusterID() == c.Intent.ClusterID })
}
