package quorum

import (
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const reasonRolling = "RollingUpdate"

// Rollout decides which pod to restart next: one at a time, the unhealthy first and the leader last.
func Rollout(c Cluster) Decision {
	c = c.markPlainListeners()
	stale := slices.DeleteFunc(slices.Clone(c.Slots[:c.Size()]), func(s Slot) bool { return !s.stale() })
	v := c.view()
	switch {
	case c.Replicas > 0 && len(stale) == 0 && c.Release.Held && v != nil && v.isWhole():
		return v.prepareUpgrade()
	case c.Replicas > 0 && len(stale) == 0 && c.Release.Held:
		return wait(outcome.Waiting(reasonUpgrading,
			"the upgrade waits until all members are healthy, for its snapshot"))
	case c.Replicas == 0 || len(stale) == 0:
		return Decision{}
	}

	slices.Reverse(stale)
	obstacle := c.lastRestart(v)

	unhealthy := slices.DeleteFunc(slices.Clone(stale), func(s Slot) bool {
		return !s.knownUnhealthy() || v != nil && v.mayHoldQuorum(s) || !mayLoseVolume(v, s).Done()
	})

	// A pod that cannot run has nothing to lose, and the edit may be its cure.
	if i := slices.IndexFunc(unhealthy, Slot.broken); i >= 0 {
		return restart(unhealthy[i])
	}

	if !obstacle.Done() {
		return wait(obstacle)
	}

	if busy := c.awaitChores(); !busy.Done() {
		return wait(busy)
	}

	if len(unhealthy) > 0 {
		return restart(unhealthy[0])
	}

	if v != nil && len(v.hosts()) > 0 {
		return wait(outcome.Waiting(reasonRolling,
			"%s waits for its restart until the members of spec.etcd.bootstrapWithExistingCluster, "+
				"whose health is not known, have been removed", stale[0].Pod.Name))
	}

	if v == nil || Membership(c).Step != nil || !v.isWhole() {
		return wait(outcome.Waiting(reasonRolling,
			"%s waits for its restart until all members are healthy", stale[0].Pod.Name))
	}

	if preparing := v.prepareUpgrade(); !preparing.Done() {
		return preparing
	}

	return v.restartHealthy(stale)
}

// RestartOrder is the order in which healthy pods would be restarted.
func RestartOrder(slots []Slot, isLeader func(Slot) bool) []Slot {
	var followers, leaders []Slot
	for _, slot := range slots {
		if isLeader(slot) {
			leaders = append(leaders, slot)
		} else {
			followers = append(followers, slot)
		}
	}

	slices.SortFunc(followers, func(a, b Slot) int { return b.Ordinal - a.Ordinal })

	return append(followers, leaders...)
}

func (v *view) restartHealthy(stale []Slot) Decision {
	stale = slices.DeleteFunc(stale, func(s Slot) bool { return !v.Healthy(s) })
	if len(stale) == 0 {
		return wait(outcome.Waiting(reasonRolling, "waiting to learn the health of the outdated pods"))
	}

	stale, refusal := v.provenPeers(stale)
	if !refusal.Done() {
		return wait(refusal)
	}

	slot := RestartOrder(stale, func(s Slot) bool { return s.Report.Leader })[0]
	if refusal := mayLoseVolume(v, slot); !refusal.Done() {
		return wait(refusal)
	}

	if decision, moving := v.handOver(slot, reasonRolling); moving {
		return decision
	}

	return restart(slot)
}

// isWhole is true if every member is a ready voter, and none is missing. A lone member that has to
// restart before any can join counts too.
func (v *view) isWhole() bool {
	ready := func(s Slot) bool { return v.Healthy(s) && s.Pod.Ready }
	return count(v.Slots, ready) == len(v.members()) && (count(v.Slots[:v.Replicas], ready) == v.Replicas || v.soleVoterIsMoving())
}

// mayHoldQuorum is true of a voter that runs without serving yet, if those that serve are too few by themselves.
func (v *view) mayHoldQuorum(slot Slot) bool {
	entry, listed := v.entries[slot.Ordinal]
	return listed && !entry.Learner && slot.running() && count(v.Slots, v.serves) < Quorum(v.voters())
}

// lastRestart is done once every pod of the new revision has proved itself. Until then the revision
// may be bad, and must not spread.
func (c Cluster) lastRestart(v *view) (result outcome.Outcome) {
	for _, slot := range c.Slots[:c.Size()] {
		if v != nil && v.hasLeft(slot) {
			continue
		}

		// Without a quorum no member is healthy, and starting is all that can be asked.
		started := slot.Report != nil && slot.Report.Problem == "" && (slot.holds(member.VolumeEmpty) || slot.frozen() || v == nil && slot.running())
		if !slot.stale() && (slot.Pod.Terminating || !c.Healthy(slot) && !started) {
			result = outcome.Worst(result, c.explain(slot))
		}
	}

	return result
}

// mayLoseVolume refuses to release a deleted claim that the cluster cannot do without.
func mayLoseVolume(v *view, slot Slot) outcome.Outcome {
	if !slot.Claim.Deleted || slot.holds(member.VolumeEmpty) {
		return outcome.Done()
	}

	// The member stays listed until its loss is seen, so the others must be a quorum of all.
	if v != nil && count(v.Slots, func(s Slot) bool { return s.Ordinal != slot.Ordinal && v.Healthy(s) }) >= Quorum(v.voters()) {
		return outcome.Done()
	}

	return outcome.Blocked("VolumeDeleted",
		"claim %s has been deleted and its data goes when pod %s does, but the cluster cannot do without it. "+
			"Keep the pod running, and raise spec.replicas to at least 3",
		slot.Claim.Name, slot.Pod.Name)
}

func restart(slot Slot) Decision {
	purpose := "to update it"
	if slot.Claim.Deleted {
		purpose = "to replace its deleted claim"
	}

	return take(Step{Verb: RestartPod, Ordinal: slot.Ordinal}, reasonRolling, "restarting pod %s %s", slot.Pod.Name, purpose)
}

// stale is true of a pod that has to be restarted. A deleted claim goes only once its pod has.
func (s Slot) stale() bool {
	return s.Pod.Exists && !s.Pod.Terminating && (s.Pod.Outdated || s.Claim.Deleted && s.Pod.Scheduled)
}

// knownUnhealthy needs both the kubelet and the agent to say so. A running pod that is silent may be serving.
func (s Slot) knownUnhealthy() bool {
	if s.Report == nil {
		return !s.Pod.Ready && !s.Pod.Started
	}

	return !s.Pod.Ready && !s.Report.Serving()
}

// broken is true of a pod whose etcd does not run, and not merely because it is in the middle of starting.
func (s Slot) broken() bool {
	return s.Pod.Trouble != "" || s.Report != nil && s.Report.Problem != "" && !s.running()
}
