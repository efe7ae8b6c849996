package doris

import "github.com/quartet-operators/quartet/shared/outcome"

// checkRestartIsSafe is done if the cluster can do without the member while it restarts.
func (c Cluster) checkRestartIsSafe(next member) outcome.Outcome {
	// The FEs cannot be healthy without the meta service, so it waits only for the pods of its own group.
	if !next.group.Role.isListed() {
		return c.checkWantedMembers(c.membersOf(next.group))
	}

	return outcome.Worst(
		c.checkWantedMembers(c.members()),
		c.CheckSurvey(),
		c.checkLastRestart(),
		c.checkNoRemovalUnderWay(),
		c.checkTablets(next),
	)
}

// checkLastRestart is done once Doris has heard from the process that the latest restart has started.
func (c Cluster) checkLastRestart() outcome.Outcome {
	for _, restarted := range c.membersWhere(c.isLastRestarted) {
		if c.awaitsHeartbeatAfterRestart(restarted) {
			result := outcome.Waiting(reasonRolling,
				"waiting for Doris to hear from the restarted %s", restarted.name())

			return result.Within(c.patienceWith(restarted.group.Role))
		}
	}

	return outcome.Done()
}

func (c Cluster) awaitsHeartbeatAfterRestart(restarted member) bool {
	// Doris does not list the node, or the old pod has not been deleted yet.
	if restarted.node == nil || c.isRestarting(restarted) {
		return false
	}

	if restarted.pod == nil {
		return restarted.wanted()
	}

	oldStartTime := c.Intent.Restart.Started
	showsOldProcess := oldStartTime != "" && restarted.node.Started == oldStartTime

	return !restarted.node.Alive || showsOldProcess
}

// checkNoRemovalUnderWay is done unless a node is being removed. A surplus backend counts only once its decommission
// or drop has begun, so a scale-in that was refused does not hold up a rollout.
func (c Cluster) checkNoRemovalUnderWay() outcome.Outcome {
	for _, m := range c.members() {
		if m.node == nil {
			continue
		}

		isSurplusFollower := m.isFollower() && !m.wanted()
		if isSurplusFollower || c.isDecommissioning(*m.node) || c.isDropSent(m) {
			return outcome.Waiting(reasonRolling, "%s is being removed", m.name()).Within(LongestDrain)
		}
	}

	return outcome.Done()
}

// checkTablets is done if restarting the member leaves every tablet with enough up-to-date replicas.
func (c Cluster) checkTablets(next member) outcome.Outcome {
	mayHoldTablets := next.group.Role == BE || next.holdsTablets()
	if c.Mode != Classic || !mayHoldTablets {
		return outcome.Done()
	}

	switch {
	case c.Survey.HealthDenied:
		// Waiting would not help. Survey.Limitation tells the user that the account lacks a privilege.
		return outcome.Done()
	case c.Survey.HealthProblem != "":
		return outcome.Waiting("TabletHealthUnknown",
			"the tablets' health cannot be read (%s). If that lasts, try %s on the master FE",
			c.Survey.HealthProblem, showTabletHealth)
	case c.Survey.Health == nil:
		return outcome.Waiting(reasonRolling, "waiting for the tablets' health")
	}

	health := c.Survey.Health.without(c.BrokenTablets)
	if health.AtRisk == 0 {
		return outcome.Done()
	}

	// Restarts that erase data with the user's consent leave lost tablets behind, and those never heal.
	allAreLost := health.AtRisk <= health.Lost
	if next.pod.Ephemeral && allAreLost {
		return outcome.Done()
	}

	result := outcome.Waiting("TabletsUnhealthy",
		"%d tablets lack an up-to-date replica%s. If that lasts, see %s, and check that disable_tablet_scheduler "+
			"is false. List any that will never heal in the annotation %s",
		health.AtRisk, health.formatIDs(), showTabletHealth, BrokenTabletsAnnotation)

	return result.Within(patienceWithTablets)
}
