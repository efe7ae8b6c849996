package quorum

import "github.com/quartet-operators/quartet/etcd-druid/internal/member"

const (
	reasonReplacing = "ReplacingMember"
	reasonScalingIn = "ScalingIn"
)

// removeIfUnhealthy removes a surplus member that is a learner, or is not healthy for another reason.
func (v *view) removeIfUnhealthy(slot Slot) Decision {
	if !v.isListed(slot) || v.Healthy(slot) {
		return Decision{}
	}

	return v.remove(slot, reasonScalingIn, "")
}

// removeSurplusVoter shrinks the cluster, but only when every member that stays has a vote and will keep its volume.
func (v *view) removeSurplusVoter(slot Slot) Decision {
	if !v.isListed(slot) {
		return Decision{}
	}

	for _, staying := range v.wantedSlots() {
		if !v.isListedAsVoter(staying) || staying.Claim.Deleted {
			return Decision{}
		}
	}

	return v.remove(slot, reasonScalingIn, "")
}

// removeIfLost removes a member that has lost its data. Such a member has forgotten its votes, and could vote twice if
// it came back under the same ID. Later rules add it again as a new member.
func (v *view) removeIfLost(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	if !listed {
		return Decision{}
	}

	// A member that has never started has no data to lose.
	if isUnstartedLearner(entry) && !slot.volumeIs(member.VolumeDamaged) {
		return Decision{}
	}

	if !entry.Learner && v.isUnstartedFounder(slot) {
		return Decision{}
	}

	why := v.whyLost(slot, entry)
	if why == "" {
		return Decision{}
	}

	return v.remove(slot, reasonReplacing, ", because "+why)
}

// whyLost returns the evidence that a listed member has lost its data, or "" if there is none. A missing report is no
// evidence: a member that does not answer may come back.
func (v *view) whyLost(slot Slot, entry member.Peer) string {
	switch {
	case slot.canStartNewMember():
		return "its volume is empty"
	case slot.volumeIs(member.VolumeDamaged):
		return "its data is damaged (" + slot.Report.Problem + ")"
	case slot.holdsOtherMemberThan(entry):
		return "its volume holds another member's data"
	case slot.Claim.Lost && !slot.isRunning():
		return "its volume no longer exists"
	case v.differsFromMajority(slot):
		return "etcd has found its data to differ from the others'"
	default:
		return ""
	}
}

// remove removes the slot's member, if the cluster can do without it. A leader first hands over the leadership.
// The clause, which may be empty, is added to the messages to say why the member is removed.
func (v *view) remove(slot Slot, reason, clause string) Decision {
	if !v.keepsQuorumWithout(slot) {
		return v.postponeRemoval(slot, reason, clause)
	}

	if v.serves(slot) {
		if move := v.moveLeadershipFrom(slot, reason); move.Step != nil {
			return move
		}
	}

	return takeStep(v.etcdCall(Remove, slot), reason, "removing member %s%s", slot.Name, clause)
}

// postponeRemoval explains why a member that has to be removed stays.
func (v *view) postponeRemoval(slot Slot, reason, clause string) Decision {
	if v.serves(slot) && slot.volumeIs(member.VolumeDamaged) {
		return blocked(reasonDataDamaged,
			"member %s still serves, but will not start again%s, and the cluster cannot do without it. "+
				"Keep its pod running, take a snapshot, and raise spec.replicas to at least 3",
			slot.Name, clause)
	}

	return waiting(reason, "member %s has to be removed%s, but too few of the others are healthy", slot.Name, clause)
}

// keepsQuorumWithout reports whether the other voters would be a healthy quorum after the slot's member is removed.
func (v *view) keepsQuorumWithout(slot Slot) bool {
	if !v.isListedAsVoter(slot) {
		return true
	}

	// The health of hosts is not known, so they cannot be counted. But there is a quorum, and a member that does not
	// run has no part in it.
	if v.hasHosts() && !slot.isRunning() {
		return true
	}

	return v.countHealthyExcept(slot) >= Quorum(v.voters()-1)
}

// clearVolume makes a slot ready for a new member, if its volume holds nothing that the cluster still depends on.
func (v *view) clearVolume(slot Slot) Decision {
	entry, listed := v.entries[slot.Ordinal]
	if listed && !isUnstartedLearner(entry) {
		return Decision{}
	}

	// Another cluster's data is never discarded.
	if v.isForeign(slot) {
		return Decision{}
	}

	volumeIsGone := slot.Claim.Lost && !slot.isRunning()
	if volumeIsGone && !slot.Claim.Deleted {
		step := Step{Verb: DeleteClaim, Ordinal: slot.Ordinal}

		return takeStep(step, reasonReplacing, "deleting claim %s, whose volume no longer exists", slot.Claim.Name)
	}

	// For a slot that is not listed, the entry is the zero value, so any data is another member's.
	damagedAndRemoved := slot.volumeIs(member.VolumeDamaged) && !listed
	if damagedAndRemoved || slot.holdsOtherMemberThan(entry) {
		return giveOrder(slot, member.Order{Verb: member.Discard}, reasonReplacing,
			"setting aside the data of the removed member %s", slot.Name)
	}

	return Decision{}
}
