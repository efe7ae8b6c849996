package quorum

import (
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonTakingOver = "TakingOver"
	reasonLeaving    = "LeavingExistingCluster"
)

func (c Cluster) isHost(peer member.Peer) bool {
	recorded := c.Intent.Move != nil && slices.ContainsFunc(c.Intent.Move.Hosts, func(p member.Peer) bool { return p.ID == peer.ID })
	return recorded || c.Existing.names(peer)
}

// hosts are the members that the cluster had before it was joined, and still has.
func (v *view) hosts() []member.Peer {
	return slices.DeleteFunc(slices.Clone(v.strangers), func(p member.Peer) bool { return !v.isHost(p) })
}

// hostIDs are as an order has them, and empty unless a move is under way.
func (c Cluster) hostIDs() string {
	if c.Intent.Move == nil {
		return ""
	}

	var ids []string
	for _, host := range c.Intent.Move.Hosts {
		ids = append(ids, host.ID.String())
	}

	return strings.Join(ids, ",")
}

// move is the record that fits the member list.
func (v *view) move() *Move {
	if len(v.hosts()) == 0 {
		return nil
	}

	return &Move{
		Endpoints: v.endpoints(),
		Hosts:     v.hosts(),
		Joined:    v.Intent.Move != nil && v.Intent.Move.Joined || v.allHealthy(),
	}
}

func (v *view) allHealthy() bool {
	return count(v.Slots[:v.Replicas], func(s Slot) bool { return v.Healthy(s) && s.Pod.Ready }) == v.Replicas
}

// Decommissioning returns the hosts that the spec has dropped, and that are still members.
func (c Cluster) Decommissioning() []member.Peer {
	if c.Intent.Move == nil {
		return nil
	}

	return slices.DeleteFunc(slices.Clone(c.Intent.Move.Hosts), c.Existing.names)
}

// takeOver takes the lead at once: only a leader of ours is backed up, and removing one costs an election.
func (v *view) takeOver() Decision {
	if v.Intent.Move == nil || v.source.Report.Leader {
		if i := slices.IndexFunc(v.Slots, func(s Slot) bool { return s.Pod.Order.Endpoints != "" }); i >= 0 {
			return take(Step{
				Verb:   GiveOrders,
				Orders: map[int]member.Order{i: {}},
			}, reasonTakingOver, "%s no longer needs to call the existing cluster", v.Slots[i].Name)
		}
	}

	dropped := v.Decommissioning()
	switch {
	case v.Intent.Move == nil || !v.allHealthy():
		return Decision{}
	case !v.source.Report.Leader:
		return v.takeLead()
	case len(dropped) > 0:
		// etcd itself refuses a removal that would leave the members in contact without a quorum.
		step := v.call(Remove, v.source)
		step.ID = dropped[0].ID
		for _, other := range dropped[1:] {
			step.Else = append(step.Else, other.ID)
		}

		return take(step, reasonTakingOver,
			"removing one of the %d members that %s no longer lists", len(dropped), existingField)
	}

	return Decision{}
}

func (v *view) takeLead() Decision {
	slot := v.Slots[0]
	errand := v.errand(member.TakeLead)
	errand.Hosts = v.hostIDs()
	decision := order(slot, errand, reasonTakingOver, "moving the leadership to %s", slot.Name)
	if host := slot.Report.Host; decision.Step == nil && host != nil && host.Problem != "" {
		return wait(outcome.Blocked(reasonTakingOver,
			"%s cannot take the lead: %s. Add the leader to %s.clientEndpoints, or run there: etcdctl move-leader %s",
			slot.Name, host.Problem, existingField, slot.Report.ID))
	}

	return decision
}

// Leave takes the members of an Etcd that is being deleted out of a cluster that still has its own, which
// would otherwise lose its quorum with them.
func Leave(c Cluster) Decision {
	if c.Intent.Move == nil {
		return Decision{}
	}

	// The record goes, or the members would seem to be missing once their pods have gone too.
	intent := c.Intent
	intent.Move = nil
	left := take(Step{Verb: Record, Intent: intent}, reasonLeaving,
		"no member of this Etcd is left in the joined cluster")

	v := c.view()
	if v == nil && slices.ContainsFunc(c.Slots, c.mayVote) {
		return wait(outcome.Waiting(reasonLeaving, "waiting for the members to serve, so that they can be taken out of the joined cluster, "+
			"which may have no quorum without them. To delete the Etcd all the same, remove %s", intentRecord))
	}

	if v == nil {
		return left
	}

	listed := slices.DeleteFunc(slices.Clone(v.Slots), func(s Slot) bool {
		_, found := v.entries[s.Ordinal]
		return !found
	})

	if len(v.hosts()) == 0 || len(listed) == 0 {
		return left
	}

	// The one that takes the calls goes last.
	slot := RestartOrder(listed, func(s Slot) bool { return s.Ordinal == v.source.Ordinal })[0]

	return take(v.call(Remove, slot), reasonLeaving, "taking member %s out of the joined cluster", slot.Name)
}

// mayVote is false of a member whose pod has gone for good: it has taken itself out as it stopped.
func (c Cluster) mayVote(slot Slot) bool {
	if !slot.seen() {
		return slot.Claim.Bound && (slot.Pod.Exists || c.PodsReturn)
	}

	return slot.holds(member.VolumeData) && !slot.Report.Learner && !slot.wasRemoved()
}
