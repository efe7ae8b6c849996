package quorum

import (
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// electionGrace is the longest that a member needs, after it has started, to find its peers and elect a leader.
const electionGrace = 20 * time.Second

// volumeIsUnusable reports whether the slot's volume is known to have nothing that could help to form a quorum.
func (c Cluster) volumeIsUnusable(slot Slot) bool {
	if slot.Claim.Lost || slot.volumeIs(member.VolumeDamaged) || c.isSuperseded(slot) {
		return true
	}

	return slot.isEmpty() && !c.isUnstartedFounder(slot)
}

// volumeIsWiped reports whether the slot's volume is empty, and not because its founding member has yet to start.
func (c Cluster) volumeIsWiped(slot Slot) bool {
	return slot.isEmpty() && c.volumeIsUnusable(slot)
}

// hadTimeToJoinQuorum reports whether waiting longer for the slot is useless: its member would be in a quorum by now,
// if it could be.
func (c Cluster) hadTimeToJoinQuorum(slot Slot) bool {
	if c.Founded() && c.volumeIsUnusable(slot) {
		return true
	}

	return slot.isRunning() && slot.Pod.UnreadyFor > electionGrace
}

// mayStillJoinQuorum reports whether the slot's volume has not been inspected yet, or its member has only just started.
func (c Cluster) mayStillJoinQuorum(slot Slot) bool {
	if c.volumeIsUnusable(slot) {
		return false
	}

	return !slot.volumeIsKnown() || slot.Pod.UnreadyFor <= electionGrace
}

// lostMostVolumes reports whether too few usable volumes are left for a quorum.
func (c Cluster) lostMostVolumes() bool {
	slots := c.activeSlots()
	remaining := len(slots) - count(slots, c.volumeIsUnusable)

	return remaining < Quorum(len(slots))
}

// lostAllVolumes reports whether every volume is known to be empty, including those that are left from scaling in.
func (c Cluster) lostAllVolumes() bool {
	size := max(c.Size(), c.sizeOfAllVolumes())

	return all(c.Slots[:size], c.volumeIsWiped)
}
