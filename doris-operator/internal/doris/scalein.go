package doris

const reasonScalingIn = "ScalingIn"

// ScaleIn removes from Doris the nodes that the spec does not want. It shrinks no StatefulSet: UpdateIntent does
// that once Doris has stopped listing the nodes.
func ScaleIn(cluster Cluster) Decision {
	if !cluster.isSurveyTrusted() {
		return cluster.awaitTrustedSurvey()
	}

	decisions := []Decision{cluster.undoRemovals()}
	for i := range cluster.Groups {
		decisions = append(decisions, cluster.scaleInGroup(&cluster.Groups[i]))
	}

	return firstStep(decisions)
}

// awaitTrustedSurvey explains why a scale-in cannot go on. It is done if no group has to shrink.
func (c Cluster) awaitTrustedSurvey() Decision {
	for _, group := range c.Groups {
		shrinks := c.Intent.Sizes[group.Name] > group.Replicas
		if !shrinks || !group.Role.isListed() {
			continue
		}

		result := c.CheckSurvey()
		result.Message = group.Field + " keeps its pods until Doris has removed their nodes: " + result.Message

		return Decision{Outcome: result}
	}

	return Decision{}
}

func (c Cluster) scaleInGroup(group *Group) Decision {
	surplus := filter(c.membersOf(group), func(m member) bool { return !m.wanted() })
	listed := filter(surplus, func(m member) bool { return m.node != nil })

	switch {
	case len(surplus) == 0:
		return Decision{}
	case len(listed) == 0:
		return c.awaitPodDeletion(surplus[0])
	case group.Role == FE:
		return c.scaleInFrontends(listed)
	default:
		return c.scaleInBackends(group, listed)
	}
}

// awaitPodDeletion waits for a surplus pod that has no node in Doris.
func (c Cluster) awaitPodDeletion(surplus member) Decision {
	if c.mayBeListedUnderOtherName(surplus) {
		return blocked("UnknownNode",
			"%s: Doris does not list %s by its name or address, and has backends with tablets that match no pod, "+
				"so the pod stays. Decommission it by hand, and then delete the pod",
			surplus.group.Field, surplus.name())
	}

	patience := c.patienceWith(surplus.group.Role)

	return waitingUpTo(patience, reasonScalingIn, "waiting for pod %s to be deleted", surplus.name())
}

// undoRemovals handles the members that the spec wants again after the operator began to remove them. It looks only
// at Intent.Leaving, so it never cancels a decommission that an administrator has started.
func (c Cluster) undoRemovals() Decision {
	var decisions []Decision

	for _, m := range c.members() {
		if m.wanted() && c.isLeaving(m) {
			decisions = append(decisions, c.undoRemoval(m))
		}
	}

	return firstStep(decisions)
}

func (c Cluster) undoRemoval(leaving member) Decision {
	samePod := leaving.hasActivePod() && leaving.pod.UID == c.Intent.Leaving[leaving.name()]

	if leaving.node == nil {
		if !samePod {
			return Decision{}
		}

		// A node adds itself only when its container starts.
		step := Step{Verb: RestartPods, Pods: []string{leaving.pod.UID}}

		return take(step, reasonScalingIn,
			"restarting %s, which Doris has dropped and the spec wants again, so that it adds itself", leaving.name())
	}

	if c.Mode == Classic && leaving.node.Decommissioning {
		step := Step{Verb: CancelDecommission, Statement: cancelDecommissionStatement(*leaving.node)}
		return take(step, reasonScalingIn, "cancelling the decommission of %s", leaving.name())
	}

	// A disaggregated cluster cannot cancel a decommission, and may have accepted one that it does not show yet.
	// So the node is removed completely, and then joins as a new one.
	mayBeUnderWay := c.Mode == Cloud && samePod
	if c.isDecommissioning(*leaving.node) || mayBeUnderWay {
		return c.removeBackends(leaving.group, []member{leaving})
	}

	return Decision{}
}

// drop returns the step that removes the member's node from Doris at once. The caller must first check that
// this is safe.
func (c Cluster) drop(leaving member) Decision {
	step := Step{
		Verb:      Drop,
		Statement: dropStatement(*leaving.node),
		Role:      leaving.group.Role,
		Group:     leaving.group.Name,
		Host:      leaving.node.Host,
	}

	if c.Mode == Cloud {
		sent := c.Intent.clone()
		sent.DropSent = append(sent.DropSent, leaving.node.ID)
		step.IntentAfter = &sent
	}

	return take(step, reasonScalingIn, "dropping %s", leaving.name())
}
