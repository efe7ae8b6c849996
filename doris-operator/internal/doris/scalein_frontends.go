package doris

import "slices"

// scaleInFrontends drops the surplus FEs one at a time. They are in order of their ordinals, and each has a node.
func (c Cluster) scaleInFrontends(surplus []member) Decision {
	beingDropped := c.membersWhere(func(m member) bool { return m.isFE() && c.isDropSent(m) })
	if len(beingDropped) > 0 {
		return waiting(reasonScalingIn, "waiting for Doris to stop listing %s", names(beingDropped))
	}

	next := nextFrontendToDrop(surplus)

	// Only the loss of a live follower can cost the quorum.
	if next.isLiveFollower() {
		if !c.areAllFollowersHealthy() || !c.checkLastRestart().Done() {
			return waitingUpTo(c.PatienceWithFEs(), reasonScalingIn,
				"follower %s is dropped once all followers are alive", next.name())
		}

		// The master cannot be dropped. A surplus master is restarted before any live follower is dropped, so that
		// as many followers as possible take part in the election.
		for _, frontend := range slices.Backward(surplus) {
			if frontend.isMaster() {
				return c.restart(frontend, "so that an FE which stays becomes the master")
			}
		}
	}

	// The name is recorded first, because it cannot be looked up after the drop, and the guard needs it.
	if !slices.Contains(c.Intent.Dropping, next.node.Name) {
		intent := c.Intent.clone()
		intent.Dropping = append(intent.Dropping, next.node.Name)

		return record(intent, reasonScalingIn, "beginning to remove %s", next.name())
	}

	return c.drop(next)
}

// nextFrontendToDrop prefers observers and dead followers, which the quorum does not need, and then the highest
// ordinal.
func nextFrontendToDrop(surplus []member) member {
	for _, frontend := range slices.Backward(surplus) {
		if !frontend.isLiveFollower() {
			return frontend
		}
	}

	return surplus[len(surplus)-1]
}

func (m member) isLiveFollower() bool {
	return m.isFollower() && m.alive()
}

// areAllFollowersHealthy reports whether Doris and Kubernetes agree that every follower is up.
func (c Cluster) areAllFollowersHealthy() bool {
	for _, follower := range c.membersWhere(member.isFollower) {
		if !follower.alive() || !follower.ready() {
			return false
		}
	}

	return true
}
