package quorum

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

const reasonTakingOver = "TakingOver"

// Decommissioning returns the original members of a joined cluster that the spec no longer lists, and that have yet to
// be removed.
func (c Cluster) Decommissioning() []member.Peer {
	if c.Intent.Move == nil {
		return nil
	}

	return without(c.Intent.Move.Hosts, c.Existing.lists)
}

// takeOver moves the leadership to one of the Etcd's members, and removes the hosts that the spec no longer lists.
//
// The leadership moves as soon as all members are healthy, for two reasons. Only a leader in one of the Etcd's pods is
// backed up, and removing a leader causes an election.
func (v *view) takeOver() Decision {
	ownMemberLeads := v.reporter.reportsLeader()

	if v.Intent.Move == nil || ownMemberLeads {
		if slot, found := find(v.Slots, hasOrderForExisting); found {
			return withdrawOrder(slot, reasonTakingOver, "%s no longer needs to call the existing cluster", slot.Name)
		}
	}

	if v.Intent.Move == nil || !v.allWantedReady() {
		return Decision{}
	}

	if !ownMemberLeads {
		return v.takeLeadership()
	}

	return v.removeUnlistedHost()
}

func hasOrderForExisting(slot Slot) bool {
	return slot.Pod.Order.Endpoints != ""
}

// takeLeadership has the first pod's agent ask the host that leads to hand over the leadership.
func (v *view) takeLeadership() Decision {
	slot := v.Slots[0]

	order := v.orderForExisting(member.TakeLead)
	order.Hosts = v.hostIDs()

	decision := giveOrder(slot, order, reasonTakingOver, "moving the leadership to %s", slot.Name)
	if decision.Step != nil {
		return decision
	}

	if found := slot.Report.Host; found != nil && found.Problem != "" {
		return blocked(reasonTakingOver,
			"%s cannot take the lead: %s. Add the leader to %s.clientEndpoints, or run there: etcdctl move-leader %s",
			slot.Name, found.Problem, existingField, slot.Report.ID)
	}

	return decision
}

// removeUnlistedHost removes one of the hosts that the spec no longer lists.
//
// The operator does not know which hosts are up, so the step offers all of them. etcd itself refuses a removal that
// would leave the reachable members without a quorum.
func (v *view) removeUnlistedHost() Decision {
	hosts := v.Decommissioning()
	if len(hosts) == 0 {
		return Decision{}
	}

	step := v.etcdCall(Remove, v.reporter)
	step.ID = hosts[0].ID

	for _, other := range hosts[1:] {
		step.Else = append(step.Else, other.ID)
	}

	return takeStep(step, reasonTakingOver,
		"removing one of the %d members that %s no longer lists", len(hosts), existingField)
}
