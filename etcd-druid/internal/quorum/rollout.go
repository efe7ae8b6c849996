package quorum

import (
	"cmp"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonRolling = "RollingUpdate"

// Rollout decides which pod to restart next. It restarts one at a time: unhealthy members first, and the leader last.
func Rollout(cluster Cluster) Decision {
	if cluster.Replicas == 0 {
		return Decision{}
	}

	cluster = cluster.withPlainListenersOutdated()

	pending := filter(cluster.activeSlots(), Slot.needsRestart)
	if len(pending) == 0 {
		return cluster.prepareHeldUpgrade()
	}

	// The highest ordinal goes first, as in a StatefulSet's own rolling update.
	slices.Reverse(pending)

	unhealthy := filter(pending, cluster.mayRestartAsUnhealthy)

	// A pod that cannot run has nothing to lose, and the edit may fix it. So it waits for nothing.
	if slot, found := find(unhealthy, Slot.cannotRun); found {
		return restart(slot)
	}

	if updated := cluster.awaitUpdatedPods(); !updated.Done() {
		return noStep(updated)
	}

	if chores := cluster.awaitChores(); !chores.Done() {
		return noStep(chores)
	}

	if len(unhealthy) > 0 {
		return restart(unhealthy[0])
	}

	return cluster.restartHealthyMember(pending)
}

// RestartOrder returns the slots in the order in which healthy pods are restarted: the followers from the highest
// ordinal to the lowest, and then the leader.
func RestartOrder(slots []Slot, isLeader func(Slot) bool) []Slot {
	var followers, leaders []Slot

	for _, slot := range slots {
		if isLeader(slot) {
			leaders = append(leaders, slot)
		} else {
			followers = append(followers, slot)
		}
	}

	slices.SortFunc(followers, func(a, b Slot) int { return cmp.Compare(b.Ordinal, a.Ordinal) })

	return append(followers, leaders...)
}

// firstInRestartOrder returns the slot whose member should be interrupted first. There must be at least one slot.
func firstInRestartOrder(slots []Slot) Slot {
	return RestartOrder(slots, Slot.reportsLeader)[0]
}

// restartHealthyMember restarts one of the pending pods, once the whole cluster is healthy and has nothing else to do.
func (c Cluster) restartHealthyMember(pending []Slot) Decision {
	v := c.view()
	if v != nil && v.hasHosts() {
		return waiting(reasonRolling,
			"%s waits for its restart until the members of spec.etcd.bootstrapWithExistingCluster, "+
				"whose health is not known, have been removed",
			pending[0].Pod.Name)
	}

	if v == nil || !v.isStable() {
		return waiting(reasonRolling, "%s waits for its restart until all members are healthy", pending[0].Pod.Name)
	}

	if preparing := v.prepareUpgrade(); !preparing.Done() {
		return preparing
	}

	healthy := filter(pending, v.Healthy)
	if len(healthy) == 0 {
		return waiting(reasonRolling, "waiting to learn the health of the outdated pods")
	}

	// While the peer CA changes, a member that cannot call an updated peer is not restarted, so that the failure does
	// not spread. The updated peer may still be restarted, because a later edit may fix it.
	candidates := without(healthy, Slot.cannotCallTLSPeers)
	if len(candidates) == 0 {
		return blockedByNewPeerCA(healthy[0])
	}

	slot := firstInRestartOrder(candidates)

	if refusal := v.mayReleaseClaim(slot); !refusal.Done() {
		return noStep(refusal)
	}

	if move := v.moveLeadershipFrom(slot, reasonRolling); move.Step != nil {
		return move
	}

	return restart(slot)
}

// isStable reports whether all members are healthy, and no change of membership is due.
func (v *view) isStable() bool {
	return v.isFullyHealthy() && Membership(v.Cluster).Step == nil
}

// mayRestartAsUnhealthy reports whether the slot's pod can be restarted without harm to the quorum or the data.
func (c Cluster) mayRestartAsUnhealthy(slot Slot) bool {
	if !slot.isKnownUnhealthy() {
		return false
	}

	if v := c.view(); v != nil && v.quorumMayDependOn(slot) {
		return false
	}

	return c.mayReleaseClaim(slot).Done()
}

// quorumMayDependOn reports whether the slot's member may be part of the quorum although it does not serve yet. That
// is so for a running voter, if the members that serve are too few to be a quorum by themselves.
func (v *view) quorumMayDependOn(slot Slot) bool {
	if !v.isListedAsVoter(slot) || !slot.isRunning() {
		return false
	}

	return count(v.Slots, v.serves) < Quorum(v.voters())
}

// awaitUpdatedPods is done once every pod of the new revision works. Until then the revision may be bad, and must not
// spread to more pods.
func (c Cluster) awaitUpdatedPods() outcome.Outcome {
	v := c.view()
	result := outcome.Done()

	for _, slot := range c.activeSlots() {
		if slot.needsRestart() {
			continue
		}

		if v != nil && v.wasScaledAway(slot) {
			continue
		}

		if !c.podWorks(slot) {
			result = outcome.Worst(result, c.explain(slot))
		}
	}

	return result
}

// wasScaledAway reports whether the slot's member is surplus and has been removed. The slot stays active, and keeps its
// pod, until the members with higher ordinals have been removed too.
func (v *view) wasScaledAway(slot Slot) bool {
	return slot.Ordinal >= v.Replicas && !v.isListed(slot)
}

// podWorks reports whether the slot's pod runs without a fault of its own. Its member is healthy, or waits only for an
// order or for a quorum.
func (c Cluster) podWorks(slot Slot) bool {
	if slot.Pod.Terminating {
		return false
	}

	if c.Healthy(slot) {
		return true
	}

	if slot.Report == nil || slot.Report.Problem != "" {
		return false
	}

	// The agent works, and waits for an order.
	if slot.volumeIs(member.VolumeEmpty) || slot.isFrozen() {
		return true
	}

	// Without a quorum no member is healthy, so a running etcd is all that can be expected.
	return slot.isRunning() && !c.Quorate()
}

// mayReleaseClaim is blocked if restarting the slot's pod would release a deleted claim whose data the cluster needs.
func (c Cluster) mayReleaseClaim(slot Slot) outcome.Outcome {
	if !slot.Claim.Deleted || slot.volumeIs(member.VolumeEmpty) {
		return outcome.Done()
	}

	// The member stays listed until its new volume is seen to be empty, so the others must be a quorum of all voters.
	if v := c.view(); v != nil && v.countHealthyExcept(slot) >= Quorum(v.voters()) {
		return outcome.Done()
	}

	return outcome.Blocked(reasonVolumeDeleted,
		"claim %s has been deleted and its data is lost when pod %s stops, but the cluster cannot do without it. "+
			"Keep the pod running, and raise spec.replicas to at least 3",
		slot.Claim.Name, slot.Pod.Name)
}

func restart(slot Slot) Decision {
	purpose := "to update it"
	if slot.Claim.Deleted {
		purpose = "to replace its deleted claim"
	}

	step := Step{Verb: RestartPod, Ordinal: slot.Ordinal}

	return takeStep(step, reasonRolling, "restarting pod %s %s", slot.Pod.Name, purpose)
}

// needsRestart reports whether the pod is outdated, or keeps a deleted claim from being replaced.
func (s Slot) needsRestart() bool {
	if !s.Pod.Exists || s.Pod.Terminating {
		return false
	}

	// Kubernetes keeps a deleted claim for as long as a scheduled pod uses it.
	holdsDeletedClaim := s.Claim.Deleted && s.Pod.Scheduled

	return s.Pod.Outdated || holdsDeletedClaim
}

// isKnownUnhealthy reports whether both the kubelet and the agent show that the member does not serve.
func (s Slot) isKnownUnhealthy() bool {
	if s.Pod.Ready {
		return false
	}

	if s.Report == nil {
		// A pod that runs and does not answer the operator may still serve its peers.
		return !s.Pod.Started
	}

	return !s.Report.Serving()
}

// cannotRun reports whether the pod or its etcd has failed. It is false for one that is still starting.
func (s Slot) cannotRun() bool {
	if s.Pod.Problem != "" {
		return true
	}

	return s.Report != nil && s.Report.Problem != "" && !s.isRunning()
}
