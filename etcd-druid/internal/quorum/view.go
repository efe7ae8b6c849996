package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// view is a Cluster that has a quorum, with its member list matched to its slots. The list comes from a linearizable
// read, so it was current when it was read.
type view struct {
	Cluster

	// reporter is the slot that reported the member list. It is the leader's, if the leader answered.
	reporter Slot
	// entries are the entries of the member list that belong to a slot, by ordinal.
	entries map[int]member.Peer
	// unmatched are the entries that belong to no slot.
	unmatched []member.Peer
}

// view returns nil if the cluster has no quorum.
func (c Cluster) view() *view {
	reporter, hasQuorum := c.chooseReporter()
	if !hasQuorum {
		return nil
	}

	v := &view{Cluster: c, reporter: reporter, entries: map[int]member.Peer{}}

	for _, peer := range v.members() {
		slot, hasSlot := c.slotOf(peer)

		// A slot has at most one entry, so a second one that matches it counts as unmatched.
		if hasSlot && !v.isListed(slot) {
			v.entries[slot.Ordinal] = peer
		} else {
			v.unmatched = append(v.unmatched, peer)
		}
	}

	return v
}

// chooseReporter returns the leader's slot, or else the first slot that serves. It returns false if none serves. The
// reports are not read at one instant, so two may claim to lead. The higher ordinal is then chosen.
func (c Cluster) chooseReporter() (Slot, bool) {
	for _, slot := range slices.Backward(c.Slots) {
		if c.leads(slot) {
			return slot, true
		}
	}

	return find(c.Slots, c.serves)
}

// slotOf finds the slot that an entry of the member list belongs to. The ID on a volume is the best evidence. The name
// and the URLs are for members whose agent is down, or whose volume is empty.
func (c Cluster) slotOf(peer member.Peer) (Slot, bool) {
	for _, slot := range c.Slots {
		if slot.Report != nil && slot.Report.ID == peer.ID {
			return slot, true
		}
	}

	for _, slot := range c.Slots {
		matchesSpec := peer.Name == slot.Name || shareAddress(peer.PeerURLs, slot.PeerURLs)
		matchesPod := slot.Report != nil && shareAddress(peer.PeerURLs, slot.Report.PeerURLs)

		if matchesSpec || matchesPod {
			return slot, true
		}
	}

	return Slot{}, false
}

// Members returns the slots' entries in the member list, by ordinal. It returns nil if the cluster has no quorum.
func (c Cluster) Members() map[int]member.Peer {
	v := c.view()
	if v == nil {
		return nil
	}

	return v.entries
}

// members returns the whole member list.
func (v *view) members() []member.Peer {
	return v.reporter.Report.Members
}

// voters counts the listed members that are not learners, whether or not they are up.
func (v *view) voters() int {
	return count(v.members(), func(peer member.Peer) bool { return !peer.Learner })
}

func (v *view) hasLearner() bool {
	return v.voters() < len(v.members())
}

func (v *view) isListed(slot Slot) bool {
	_, listed := v.entries[slot.Ordinal]

	return listed
}

func (v *view) isListedAsVoter(slot Slot) bool {
	entry, listed := v.entries[slot.Ordinal]

	return listed && !entry.Learner
}

// isUnstartedLearner reports whether a learner has been added and has never run. etcd learns a member's name only when
// the member starts.
func isUnstartedLearner(entry member.Peer) bool {
	return entry.Learner && entry.Name == ""
}

// allWantedReady reports whether every slot that the spec asks for has a healthy, ready member.
func (v *view) allWantedReady() bool {
	return all(v.wantedSlots(), v.isHealthyAndReady)
}

// isFullyHealthy reports whether every listed member is a healthy, ready voter, and no member is missing. Members may
// be missing only if a sole voter has to restart before they can join.
func (v *view) isFullyHealthy() bool {
	if count(v.Slots, v.isHealthyAndReady) != len(v.members()) {
		return false
	}

	return v.allWantedReady() || v.soleVoterAwaitsNewPeerSettings()
}

// soleVoterAwaitsNewPeerSettings reports whether the cluster has one voter, which does not yet have the peer URLs or
// the peer CA of the accepted spec. New members could not reach it.
func (v *view) soleVoterAwaitsNewPeerSettings() bool {
	if v.voters() != 1 {
		return false
	}

	listedURLs := v.entries[v.reporter.Ordinal].PeerURLs

	return v.reporter.Pod.OtherPeerCA || !sameURLs(listedURLs, v.reporter.PeerURLs)
}

// etcdCall returns a step about the slot's member, which is sent to the reporter's etcd.
func (v *view) etcdCall(verb Verb, slot Slot) Step {
	return Step{
		Verb:    verb,
		Ordinal: slot.Ordinal,
		ID:      v.entries[slot.Ordinal].ID,
		Via:     v.reporter.Ordinal,
		Expect:  v.members(),
	}
}

// moveLeadershipFrom moves the leadership to a healthy member that will stay. The decision has no step if the slot's
// member is not the leader, or if there is no such member.
func (v *view) moveLeadershipFrom(slot Slot, reason string) Decision {
	if !slot.reportsLeader() {
		return Decision{}
	}

	for _, successor := range v.wantedSlots() {
		if successor.Ordinal != slot.Ordinal && v.Healthy(successor) {
			step := v.etcdCall(MoveLeader, successor)

			return takeStep(step, reason, "moving the leadership from %s to %s", slot.Name, successor.Name)
		}
	}

	return Decision{}
}
