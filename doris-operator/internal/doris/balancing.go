package doris

import (
	"maps"
	"slices"
)

// pauseBalancing looks at the master's settings each time, because a new master has never heard of them.
func (c Cluster) pauseBalancing() Decision {
	if len(c.Survey.Balancing) == 0 {
		return Decision{}
	}

	if c.Intent.Balancing == nil {
		intent := c.Intent.clone()
		intent.Balancing = c.Survey.Balancing

		return record(intent, reasonRolling, "noting how balancing is set")
	}

	for _, key := range slices.Sorted(maps.Keys(c.Survey.Balancing)) {
		if c.Survey.Balancing[key] != "true" {
			return take(Step{
				Verb:      Configure,
				Statement: setConfigStatement(key, true),
			}, reasonRolling, "setting %s while nodes restart", key)
		}
	}

	return Decision{}
}

// allowRelocation lifts a rollout's pause on colocated tablets while a backend is decommissioned, since they could
// otherwise never leave it. No pod restarts meanwhile, and the next restart pauses them again.
func (c Cluster) allowRelocation() Decision {
	pausedByRollout := c.Intent.Balancing[colocateBalanceKey] == "false" && c.Survey.Balancing[colocateBalanceKey] == "true"
	draining := c.where(func(m member) bool { return m.node != nil && m.node.Decommissioning })
	if !c.trusted() || !pausedByRollout || len(draining) == 0 {
		return Decision{}
	}

	step := Step{Verb: Configure, Statement: setConfigStatement(colocateBalanceKey, false)}

	return take(step, reasonRolling, "letting colocated tablets leave %s", names(draining))
}

// finishRollout puts balancing back once the last node has returned.
func (c Cluster) finishRollout() Decision {
	if c.Intent.Balancing == nil && c.Intent.Restart == nil && !slices.ContainsFunc(c.Groups, func(g Group) bool { return g.Held }) {
		return Decision{}
	}

	last := c.Intent.Restart
	returning := func(m member) bool {
		return m.group.Held || last != nil && m.name() == last.Pod && m.pod != nil && (!m.ready() || c.isRestarting(m) && !m.wanted())
	}
	if c.Intent.Founding || c.any(returning) || !c.trusted() || !c.lastRestart().Done() {
		return waiting(reasonRolling,
			"waiting for the last node that was restarted").within(c.patienceWith(RestartOrder...))
	}

	if resuming := ResumeBalancing(c); !resuming.Done() {
		return resuming
	}

	intent := c.Intent.clone()
	intent.Balancing = nil
	intent.Restart = nil

	return record(intent, reasonRolling, "the rollout has ended")
}

// ResumeBalancing is also for a resource that is deleted in mid-rollout, whose FEs may be somebody else's.
func ResumeBalancing(c Cluster) Decision {
	for _, key := range slices.Sorted(maps.Keys(c.Intent.Balancing)) {
		if now, shown := c.Survey.Balancing[key]; c.trusted() && shown && now != c.Intent.Balancing[key] {
			return take(Step{
				Verb:      Configure,
				Statement: setConfigStatement(key, c.Intent.Balancing[key] == "true"),
			}, reasonRolling, "putting %s back to %s", key, c.Intent.Balancing[key])
		}
	}

	return Decision{}
}
