package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const reasonLeaving = "LeavingExistingCluster"

// Leave decides the next step for an Etcd that is being deleted. If it has joined a cluster that still has original
// members, it removes its own members from that cluster, which could otherwise lose its quorum when the pods stop.
func Leave(cluster Cluster) Decision {
	if cluster.Intent.Move == nil {
		return Decision{}
	}

	v := cluster.view()
	if v == nil {
		return cluster.leaveWithoutQuorum()
	}

	listed := filter(v.Slots, v.isListed)
	if len(listed) == 0 || !v.hasHosts() {
		return cluster.recordLeft()
	}

	// The member that takes the operator's calls is removed last.
	isReporter := func(slot Slot) bool { return slot.Ordinal == v.reporter.Ordinal }
	slot := RestartOrder(listed, isReporter)[0]

	return takeStep(v.etcdCall(Remove, slot), reasonLeaving, "taking member %s out of the joined cluster", slot.Name)
}

// leaveWithoutQuorum is for an Etcd of which no member serves. Either all its members have left, or some are down.
func (c Cluster) leaveWithoutQuorum() Decision {
	if !slices.ContainsFunc(c.Slots, c.mayStillBeVoter) {
		return c.recordLeft()
	}

	return waiting(reasonLeaving,
		"waiting for the members to serve, so that they can be taken out of the joined cluster, "+
			"which may have no quorum without them. To delete the Etcd all the same, remove %s",
		intentLocation)
}

// mayStillBeVoter reports whether the joined cluster may still list the slot's member as a voter.
func (c Cluster) mayStillBeVoter(slot Slot) bool {
	if slot.volumeIsKnown() {
		return slot.volumeIs(member.VolumeData) && !slot.Report.Learner && !slot.wasRemoved()
	}

	// If the pod is gone for good, its agent has removed the member while the pod stopped.
	podIsGoneForGood := !slot.Pod.Exists && !c.HasStatefulSet

	return slot.Claim.Bound && !podIsGoneForGood
}

// recordLeft removes the Move from the Intent, which lets the deletion finish. With the Move still recorded, the
// members that have left would seem to be down once their pods are gone, and Leave would wait for them.
func (c Cluster) recordLeft() Decision {
	intent := c.Intent
	intent.Move = nil

	step := Step{Verb: Record, Intent: intent}

	return takeStep(step, reasonLeaving, "no member of this Etcd is left in the joined cluster")
}
