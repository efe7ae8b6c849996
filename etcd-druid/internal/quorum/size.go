package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Size is how many slots count: those of the spec, and those of members that have yet to be removed.
func (c Cluster) Size() int {
	if c.Replicas == 0 && c.mayHibernate().Done() {
		return 0
	}

	size := max(c.Replicas, c.Intent.Size)
	for ordinal := range c.Members() {
		size = max(size, ordinal+1)
	}

	if c.Intent.Size == 0 {
		// With no record, any volume may hold a member, and has to be looked at.
		return max(size, c.volumes())
	}

	return size
}

// Pods is how many pods must run. That is Size, unless so many have failed to form a quorum: the record
// may have been put back from an old copy, and the missing voters be on the other volumes.
func (c Cluster) Pods() int {
	size := c.Size()
	if size > 0 && c.Intent.Recovery == nil && !c.Quorate() && count(c.Slots[:size], c.hasHadItsChance) == size {
		return max(size, c.volumes())
	}

	return size
}

// volumes is the number of slots up to the last that has one.
func (c Cluster) volumes() (slots int) {
	for _, slot := range c.Slots {
		if slot.Claim.Bound {
			slots = slot.Ordinal + 1
		}
	}

	return slots
}

// isGone is true of a slot whose volume has nothing to bring to a quorum.
func (c Cluster) isGone(s Slot) bool {
	return s.Claim.Lost || s.holds(member.VolumeDamaged) || c.isSuperseded(s) || s.empty() && !c.isUnstartedFounder(s)
}

// hasHadItsChance is true of a slot that would be in a quorum by now, if it could be.
func (c Cluster) hasHadItsChance(s Slot) bool {
	return c.Founded() && c.isGone(s) || s.running() && s.Pod.UnreadyFor > electionGrace
}

// lostMost is true if too few volumes are left for a quorum.
func (c Cluster) lostMost() bool {
	size := c.Size()
	return size-count(c.Slots[:size], c.isGone) < Quorum(size)
}

// lostAll is true if every volume has been seen empty, those of members that were scaled away too.
func (c Cluster) lostAll() bool {
	all := c.Slots[:max(c.Size(), c.volumes())]
	return count(all, c.isLost) == len(all)
}

func (c Cluster) isLost(s Slot) bool { return s.empty() && c.isGone(s) }

func (c Cluster) mayHibernate() outcome.Outcome {
	if refusal := c.mayStop(); !refusal.Done() {
		return refusal
	}

	return c.announceHibernation()
}

// mayStop refuses to stop a member whose data would go with its pod.
func (c Cluster) mayStop() outcome.Outcome {
	if c.Intent.Move != nil {
		return outcome.Blocked(reasonMovingIn,
			"stopping these members could cost the joined cluster its quorum. "+
				"Raise spec.replicas again; or delete the Etcd, which takes them out of it first")
	}

	i := slices.IndexFunc(c.Slots, func(s Slot) bool {
		return !s.Pod.Terminating && s.running() && (s.Claim.Deleted || s.holds(member.VolumeDamaged))
	})
	if i < 0 {
		return outcome.Done()
	}

	return outcome.Blocked("VolumeDeleted",
		"the data in claim %s has been deleted, and stopping pod %s would lose it. "+
			"Set spec.replicas to 3 until the member has been replaced; or delete the pod, to give its data up",
		c.Slots[i].Claim.Name, c.Slots[i].Pod.Name)
}
