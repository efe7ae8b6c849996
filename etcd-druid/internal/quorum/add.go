package quorum

import (
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// A member is added in three steps: etcd lists it as a learner, its agent starts it, and etcd promotes it to a voter.

const reasonJoining = "MemberJoining"

// addIfMissing adds a learner for a slot that has no member.
func (v *view) addIfMissing(slot Slot) Decision {
	if v.isListed(slot) || slot.Claim.Deleted {
		return Decision{}
	}

	if !slot.canStartNewMember() || !slot.hasSpecPeerURLs() {
		return Decision{}
	}

	if !v.canAddLearner() {
		return Decision{}
	}

	step := v.etcdCall(AddLearner, slot)
	step.PeerURLs = slot.PeerURLs

	if v.hasVoterWithoutTLS() {
		// That voter may not have a certificate yet, and could not call the new member over TLS.
		step.PeerURLs = member.WithoutTLS(slot.PeerURLs)
	}

	return takeStep(step, reasonJoining, "adding %s as a learner", slot.Name)
}

func (v *view) canAddLearner() bool {
	if v.hasLearner() || v.soleVoterAwaitsNewPeerSettings() {
		return false
	}

	// While a voter is down, etcd refuses a new member unless the others would be a quorum of the larger cluster.
	// Asking again and again would only hide from the status which member is down.
	// The health of hosts is not known, so they count as serving, and etcd decides.
	serving := count(v.Slots, v.serves) + len(v.hosts())

	return serving >= v.voters() || serving >= Quorum(v.voters()+1)
}

// advanceLearner starts a learner that has been added, and promotes it once it runs.
func (v *view) advanceLearner(slot Slot) Decision {
	entry := v.entries[slot.Ordinal]

	if isUnstartedLearner(entry) && slot.canStartNewMember() {
		join := member.Order{
			Verb:           member.Join,
			InitialCluster: v.initialClusterForJoining(v.members()),
			Hosts:          v.hostIDs(),
		}

		return giveOrder(slot, join, reasonJoining, "starting %s as a learner", slot.Name)
	}

	if canBePromoted(slot, entry) {
		return takeStep(v.etcdCall(Promote, slot), reasonJoining, "promoting learner %s", slot.Name)
	}

	return Decision{}
}

// canBePromoted reports whether the entry is a learner that runs in the slot without a problem. etcd checks that the
// learner has caught up, but not that it still runs.
func canBePromoted(slot Slot, entry member.Peer) bool {
	if !entry.Learner || isUnstartedLearner(entry) {
		return false
	}

	if !slot.volumeIs(member.VolumeData) || slot.Report.ID != entry.ID {
		return false
	}

	return slot.Report.Learner && slot.Report.Problem == "" && !slot.Pod.Terminating
}

// initialClusterForJoining writes a member list as etcd's initial-cluster setting. A member that joins must name
// exactly the members that the cluster lists.
func (c Cluster) initialClusterForJoining(members []member.Peer) string {
	var entries []string

	for _, peer := range members {
		name := c.nameOf(peer)
		for _, url := range peer.PeerURLs {
			entries = append(entries, name+"="+url)
		}
	}

	return strings.Join(entries, ",")
}

// nameOf returns a name for an entry of the member list, which has none until the member has started.
func (c Cluster) nameOf(peer member.Peer) string {
	if slot, hasSlot := c.slotOf(peer); hasSlot {
		return slot.Name
	}

	if peer.Name != "" {
		return peer.Name
	}

	return peer.ID.String()
}
