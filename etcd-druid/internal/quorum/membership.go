package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Membership decides the next step towards a healthy voter in each slot that the spec asks for, and in no other slot.
func Membership(cluster Cluster) Decision {
	if cluster.Replicas == 0 {
		return cluster.hibernate()
	}

	// A recovery replaces the whole cluster, so no other rule runs while one is in progress.
	if decision := firstStep(cluster.beginRecovery, cluster.thawAll); decision.Step != nil {
		return decision
	}

	if cluster.Intent.Recovery != nil {
		return cluster.continueRecovery()
	}

	if !cluster.Quorate() {
		if discarding := firstStepAmong(cluster.Slots, cluster.discardBeforeJoining); !discarding.Done() {
			return discarding
		}

		if cluster.isJoiningExisting() {
			return cluster.joinExisting()
		}
	}

	if !cluster.Founded() || cluster.foundingIsObsolete() {
		return cluster.authoriseFounding()
	}

	// These two rules work with or without a quorum.
	if decision := firstStep(forEach(cluster.Slots, cluster.fence), cluster.startFounders); decision.Step != nil {
		return decision
	}

	v := cluster.view()
	if v == nil {
		return noStep(outcome.Worst(cluster.Mismatch(), cluster.explainNoQuorum()))
	}

	if cluster.Intent.ClusterID == 0 {
		return v.recordClusterID()
	}

	return v.changeMembers()
}

// changeMembers holds the rules for a cluster that has a quorum and a recorded ID.
func (v *view) changeMembers() Decision {
	wanted := v.wantedSlots()

	// The highest ordinal is removed first, because a StatefulSet scales in from there.
	surplus := slices.Clone(v.Slots[v.Replicas:])
	slices.Reverse(surplus)

	return firstStep(
		// The recorded size must cover a member before that member is added.
		v.updateIntent,

		// Members that cannot vote go next, because etcd refuses to add a member while too many are missing.
		forEach(surplus, v.removeIfUnhealthy),
		forEach(wanted, v.removeIfLost),
		forEach(wanted, v.clearVolume),

		// etcd allows one learner at a time, so a learner is promoted before the next is added.
		forEach(v.Slots, v.syncPeerURLs),
		forEach(wanted, v.advanceLearner),
		forEach(wanted, v.addIfMissing),

		// Healthy surplus members go last, because the quorum may depend on them until then.
		forEach(surplus, v.removeSurplusVoter),

		v.takeOver,
		v.securePeers,

		// The remaining rules take no step. They explain what is not finished.
		v.reportUnknownMembers,
		forEach(wanted, v.awaitHealth),
		forEach(surplus, awaitStop),
	)
}

// reportUnknownMembers reports a member that somebody else has added, or else a volume of another cluster.
func (v *view) reportUnknownMembers() Decision {
	unknown := without(v.unmatched, v.isHost)
	if len(unknown) == 0 {
		return noStep(v.Mismatch())
	}

	peer := unknown[0]

	return blocked("UnknownMember",
		"member %s at %s was not added by the operator. Remove it with: etcdctl member remove %s",
		peer.ID, joinURLs(peer.PeerURLs), peer.ID)
}

func (v *view) awaitHealth(slot Slot) Decision {
	if v.isHealthyAndReady(slot) {
		return Decision{}
	}

	return noStep(v.explain(slot))
}

func awaitStop(slot Slot) Decision {
	if !slot.Pod.Exists {
		return Decision{}
	}

	return waiting(reasonStopping, "waiting for pod %s to stop", slot.Pod.Name)
}
