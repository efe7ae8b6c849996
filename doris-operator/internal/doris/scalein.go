package doris

import (
	"slices"
)

const reasonScalingIn = "ScalingIn"

// ScaleIn has Doris let go of the nodes that are no longer wanted. Their pods go once the Ledger has seen that.
func ScaleIn(c Cluster) Decision {
	if !c.trusted() {
		for _, group := range c.Groups {
			if sight := c.Sight(); c.Intent.Sizes[group.Name] > group.Replicas && group.Role.list() != "" {
				sight.Message = group.Field + " keeps its pods until Doris has let go of them: " + sight.Message
				return Decision{Outcome: sight}
			}
		}

		return Decision{}
	}

	decisions := []Decision{c.takeBack()}
	for i := range c.Groups {
		group := &c.Groups[i]
		surplus := c.where(func(m member) bool { return m.group.Name == group.Name && !m.wanted() && m.node != nil })
		switch {
		case len(surplus) == 0:
			decisions = append(decisions, c.awaitGone(group))
		case group.Role == FE:
			decisions = append(decisions, c.shrinkFrontends(surplus))
		default:
			decisions = append(decisions, c.shrinkBackends(group, surplus))
		}
	}

	return first(decisions...)
}

func (c Cluster) awaitGone(group *Group) Decision {
	left := c.where(func(m member) bool { return m.group.Name == group.Name && !m.wanted() })
	switch {
	case len(left) == 0:
		return Decision{}
	case c.mayBeStranger(left[0]):
		return blocked("UnknownNode",
			"%s: Doris does not list %s by its name or address, and has backends with tablets that match no pod, "+
				"so the pod stays. Decommission it by hand, and then delete the pod", group.Field, left[0].name())
	}

	return waiting(reasonScalingIn, "waiting for pod %s to go", left[0].name()).within(c.patienceWith(group.Role))
}

// takeBack undoes the operator's own decommissions, and never an administrator's.
func (c Cluster) takeBack() Decision {
	var decisions []Decision
	for _, m := range c.where(func(m member) bool { return m.wanted() && c.isLeaving(m) }) {
		decisions = append(decisions, c.takeBackMember(m))
	}

	return first(decisions...)
}

func (c Cluster) takeBackMember(m member) Decision {
	samePod := m.pod != nil && !m.pod.Terminating && m.pod.UID == c.Intent.Leaving[m.name()]

	switch {
	case m.node == nil && samePod:
		return take(Step{Verb: RestartPods, Pods: []string{m.pod.UID}}, reasonScalingIn,
			"restarting %s, which Doris has dropped and the spec wants again, so that it adds itself", m.name())
	case m.node == nil:
		return Decision{}
	case c.Mode == Classic && m.node.Decommissioning:
		return take(Step{Verb: Cancel, Statement: "CANCEL DECOMMISSION BACKEND " + addresses(*m.node)}, reasonScalingIn,
			"cancelling the decommission of %s", m.name())
	case c.isDecommissioning(*m.node), c.Mode == Cloud && samePod:
		// A disaggregated cluster cannot cancel. The node leaves, and then joins as a new one.
		return c.removeBackends(m.group, []member{m})
	}

	return Decision{}
}

// leave records the members first, so that a change of mind after a crash still finds them.
func (c Cluster) leave(members ...member) (Decision, bool) {
	next := c.Intent.clone()
	if next.Leaving == nil {
		next.Leaving = map[string]string{}
	}

	var changed bool
	for _, m := range members {
		var uid string
		if m.pod != nil {
			uid = m.pod.UID
		}

		if recorded, has := next.Leaving[m.name()]; !has || uid != "" && uid != recorded {
			next.Leaving[m.name()] = uid
			changed = true
		}
	}

	return record(next, reasonScalingIn, "beginning to remove %s", names(members)), changed
}

func (c Cluster) drop(m member) Decision {
	step := Step{
		Verb:      Drop,
		Statement: dropStatement(*m.node),
		Role:      m.group.Role,
		Group:     m.group.Name,
		Host:      m.node.Host,
	}

	if c.Mode == Cloud {
		sent := c.Intent.clone()
		sent.DropSent = append(sent.DropSent, m.node.ID)
		step.Then = &sent
	}

	return take(step, reasonScalingIn, "dropping %s", m.name())
}

// shrinkFrontends moves the mastership away before it drops anybody, while there are most followers to spare.
func (c Cluster) shrinkFrontends(surplus []member) Decision {
	going := c.where(func(m member) bool { return m.group.Role == FE && c.isDropSent(m) })
	if len(going) > 0 {
		return waiting(reasonScalingIn, "waiting for Doris to stop listing %s", names(going))
	}

	followers := c.where(func(m member) bool { return m.node != nil && m.node.Follower })
	down := slices.DeleteFunc(slices.Clone(followers), func(m member) bool { return m.alive() && m.ready() })
	slices.Reverse(surplus)

	next := surplus[max(slices.IndexFunc(surplus, func(m member) bool { return !m.node.Follower || !m.alive() }), 0)]
	if next.node.Follower && next.alive() {
		if len(down) > 0 || !c.lastRestart().Done() {
			return waiting(reasonScalingIn,
				"follower %s is dropped once all followers are alive", next.name()).within(c.PatienceWithFEs())
		}

		if i := slices.IndexFunc(surplus, func(m member) bool { return m.node.Master }); i >= 0 {
			return c.restart(surplus[i], "so that an FE which stays becomes the master")
		}
	}

	if !slices.Contains(c.Intent.Dropping, next.node.Name) {
		intent := c.Intent.clone()
		intent.Dropping = append(intent.Dropping, next.node.Name)

		return record(intent, reasonScalingIn, "beginning to remove %s", next.name())
	}

	return c.drop(next)
}
