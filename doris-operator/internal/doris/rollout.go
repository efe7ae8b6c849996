package doris

import (
	"cmp"
	"slices"

	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonRolling = "RollingUpdate"
	// ConsentAnnotation, with the value that the condition gives, lets restarts erase data that has no volume.
	ConsentAnnotation = "doris.quartet.dev/accept-data-loss"
)

// RestartOrder is Doris's own, with the meta service first because all others depend on it.
var RestartOrder = []Role{MetaService, Recycler, BE, Compute, CN, Broker, FE}

func (m member) stale() bool {
	return m.wanted() && m.pod != nil && m.pod.Outdated && !m.pod.Terminating
}

// rank puts observers before followers, and the master last.
func (m member) rank() int {
	switch {
	case m.node != nil && m.node.Master:
		return 2
	case m.node != nil && m.node.Follower:
		return 1
	}

	return 0
}

// compareTurns puts first the member that is to restart first.
func compareTurns(a, b member) int {
	byGroup := cmp.Or(
		slices.Index(RestartOrder, a.group.Role)-slices.Index(RestartOrder, b.group.Role),
		cmp.Compare(a.group.Name, b.group.Name),
	)

	// Kubernetes gives up at the first pod that lacks a claim, and makes no later one again.
	if byGroup == 0 && a.group.lacksClaims() {
		return a.ordinal - b.ordinal
	}

	return cmp.Or(byGroup, a.rank()-b.rank(), b.ordinal-a.ordinal)
}

func (g Group) lacksClaims() bool {
	for _, pod := range g.Pods {
		if pod.LacksClaim {
			return true
		}
	}

	return false
}

// Rollout decides which pod to restart next: one in the whole cluster at a time.
func Rollout(c Cluster) Decision {
	if resuming := c.allowRelocation(); !resuming.Done() {
		return resuming
	}

	stale := c.where(member.stale)
	slices.SortStableFunc(stale, compareTurns)

	for _, group := range c.Groups {
		if !group.Current && !group.Removed {
			return waiting("StatefulSetChanging", "waiting for StatefulSet %s to take in its change", group.Name)
		}
	}

	if len(stale) == 0 {
		return c.finishRollout()
	}

	// A pod that cannot run has nothing to lose, and the edit may be its cure.
	i := slices.IndexFunc(stale, func(m member) bool { return c.isDown(m) && (!m.pod.Ephemeral || c.Consented) })
	if i >= 0 && !c.spreadsTrouble(stale[i]) {
		return take(Step{
			Verb: RestartPods,
			Pods: []string{stale[i].pod.UID},
		}, reasonRolling, "restarting %s, which is down, to update it", stale[i].name())
	}

	losing := slices.DeleteFunc(slices.Clone(stale), func(m member) bool { return !m.pod.Ephemeral })
	if len(losing) > 0 && !c.Consented {
		return blocked("RestartErasesData",
			"%s keep their data on no volume, so restarting them erases it, and it may be the only copy. "+
				"Revert the edit; or back the data up, and set the annotation %s=%s",
			names(losing), ConsentAnnotation, c.Consent)
	}

	if c.Intent.Founding {
		return c.refound()
	}

	next := stale[0]
	if obstacle := c.mayRestart(next); !obstacle.Done() {
		return Decision{Outcome: obstacle}
	}

	if c.losesAllMetadata() {
		intent := Intent{Founding: true, Sizes: c.Intent.Sizes}
		intent.Restart = &Restart{UID: c.where(func(m member) bool { return m.group.Role == FE })[0].pod.UID}

		return record(intent, reasonRolling, "the only FE has no volume, so the cluster starts anew")
	}

	if next.group.Role == BE || next.group.Role == FE && c.Mode == Classic {
		if pausing := c.pauseBalancing(); !pausing.Done() {
			return pausing
		}
	}

	return c.restart(next, "to update it")
}

// isDown needs Kubernetes and Doris to agree. A pod that is merely starting is left to it, if it has data to load.
func (c Cluster) isDown(m member) bool {
	return !m.pod.Ready && !m.alive() && (m.group.Role == CN || m.pod.Trouble != "" || m.pod.Overdue || c.Intent.Founding || c.Intent.Restart != nil && c.Intent.Restart.Pod == m.name())
}

// spreadsTrouble is true while a pod of the same group has the new revision, and does not run with it.
func (c Cluster) spreadsTrouble(next member) bool {
	return next.pod.Trouble == "" && c.any(func(m member) bool {
		return m.group.Name == next.group.Name && m.wanted() && !m.stale() && (m.pod == nil || m.pod.Terminating || m.pod.Trouble != "")
	})
}

func (c Cluster) mayRestart(next member) outcome.Outcome {
	var obstacle outcome.Outcome

	// Nothing can be healthy without the meta service, so that looks only to itself.
	alone := next.group.Role.list() == ""
	for _, m := range c.where(func(m member) bool { return m.wanted() && (!alone || m.group.Name == next.group.Name) }) {
		obstacle = outcome.Worst(obstacle, c.explain(m))
	}

	if !alone {
		obstacle = outcome.Worst(obstacle, c.Sight(), c.lastRestart(), c.awaitScaleIn(), c.awaitTablets(next))
	}

	if !obstacle.Done() {
		obstacle.Message = next.name() + " waits for its restart: " + obstacle.Message
	}

	return obstacle
}

// lastRestart is done once Doris has heard from the new process.
func (c Cluster) lastRestart() outcome.Outcome {
	last := c.Intent.Restart
	for _, m := range c.where(func(m member) bool { return last != nil && m.name() == last.Pod && m.node != nil && !c.isRestarting(m) }) {
		if m.pod != nil && (!m.node.Alive || last.Started != "" && m.node.Started == last.Started) || m.pod == nil && m.wanted() {
			return outcome.Waiting(reasonRolling,
				"waiting for Doris to hear from the restarted %s", m.name()).Within(c.patienceWith(m.group.Role))
		}
	}

	return outcome.Done()
}

// awaitScaleIn does not wait for one that has been refused, and has changed nothing.
func (c Cluster) awaitScaleIn() outcome.Outcome {
	for _, m := range c.where(func(m member) bool {
		return m.node != nil && (c.isDecommissioning(*m.node) || c.isDropSent(m) || m.node.Follower && !m.wanted())
	}) {
		return outcome.Waiting(reasonRolling, "%s is being removed", m.name()).Within(LongestDrain)
	}

	return outcome.Done()
}

// restart records first how Doris knows the running process.
func (c Cluster) restart(m member, purpose string) Decision {
	if m.node != nil && !c.isRestarting(m) {
		intent := c.Intent.clone()
		intent.Restart = &Restart{Pod: m.name(), UID: m.pod.UID, Started: m.node.Started}

		return record(intent, reasonRolling, "about to restart %s", m.name())
	}

	return take(Step{Verb: RestartPods, Pods: []string{m.pod.UID}}, reasonRolling, "restarting %s %s", m.name(), purpose)
}

func (c Cluster) losesAllMetadata() bool {
	frontends := c.where(func(m member) bool { return m.group.Role == FE })
	return c.Guarded && len(frontends) == 1 && frontends[0].stale() && frontends[0].pod.Ephemeral
}

// refound restarts all that has no volume with the FE, since a node that has known one cluster joins no other.
func (c Cluster) refound() Decision {
	if !c.any(func(m member) bool { return c.isRestarting(m) && !m.pod.Terminating }) {
		return waiting(reasonRolling, "waiting for the cluster to be founded").within(c.PatienceWithFEs())
	}

	step := Step{Verb: RestartPods}
	for _, m := range c.where(func(m member) bool {
		return m.pod != nil && !m.pod.Terminating && (m.pod.Ephemeral || m.group.Role != BE && m.group.Role.list() != "")
	}) {
		step.Pods = append(step.Pods, m.pod.UID)
	}

	return take(step, reasonRolling, "restarting every node that has no volume, as an empty cluster")
}
