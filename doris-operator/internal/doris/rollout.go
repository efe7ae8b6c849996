package doris

import "slices"

const (
	reasonRolling = "RollingUpdate"

	// ConsentAnnotation is the annotation with which the user allows restarts that erase data that is on no volume.
	// Its value must be Cluster.Consent, which the resource's condition shows.
	ConsentAnnotation = "doris.quartet.dev/accept-data-loss"
)

// Rollout decides which outdated pod to restart next. It restarts one pod at a time in the whole cluster.
func Rollout(cluster Cluster) Decision {
	resumption := cluster.letColocatedTabletsMove()
	if !resumption.Done() {
		return resumption
	}

	// A pod that is deleted before its StatefulSet is current would come back outdated.
	for _, group := range cluster.Groups {
		if !group.Current && !group.Removed {
			return waiting("StatefulSetChanging", "waiting for StatefulSet %s to be updated", group.Name)
		}
	}

	outdated := cluster.membersWhere(member.needsRestart)
	if len(outdated) == 0 {
		return cluster.finishRollout()
	}

	slices.SortStableFunc(outdated, compareRestartOrder)

	// A pod that is down does not wait for the cluster to be healthy. Restarting it costs nothing, and the edit may
	// be what repairs it.
	down, found := cluster.firstDown(outdated)
	if found && !cluster.wouldSpreadFailure(down) {
		step := Step{Verb: RestartPods, Pods: []string{down.pod.UID}}
		return take(step, reasonRolling, "restarting %s, which is down, to update it", down.name())
	}

	ephemeral := filter(outdated, func(m member) bool { return m.pod.Ephemeral })
	if len(ephemeral) > 0 && !cluster.Consented {
		return blocked("RestartErasesData",
			"%s keep their data on no volume, so restarting them erases it, and it may be the only copy. "+
				"Revert the edit; or back the data up, and set the annotation %s=%s",
			names(ephemeral), ConsentAnnotation, cluster.Consent)
	}

	if cluster.Intent.Founding {
		return cluster.restartAsNewCluster()
	}

	return cluster.restartWhenSafe(outdated[0])
}

// firstDown returns the first outdated member that is down, and whose restart would erase no data without consent.
func (c Cluster) firstDown(outdated []member) (member, bool) {
	for _, m := range outdated {
		needsConsent := m.pod.Ephemeral && !c.Consented
		if c.isDown(m) && !needsConsent {
			return m, true
		}
	}

	return member{}, false
}

// isDown reports whether a member that has a pod is not serving, and is not worth waiting for.
func (c Cluster) isDown(m member) bool {
	// Kubernetes and Doris must agree.
	if m.pod.Ready || m.alive() {
		return false
	}

	if m.pod.Failure != "" || m.pod.Overdue {
		return true
	}

	// The pod may just be starting. It is left to load its data, unless it has none: it is a CN, or the cluster is
	// new. A pod that the rollout has just restarted, and that is outdated again, is not waited for either.
	return m.group.Role == CN || c.Intent.Founding || c.isLastRestarted(m)
}

// wouldSpreadFailure reports whether a restart could break a pod that has not failed so far. The new revision is
// suspect while another wanted pod of the group is missing, is being deleted, or has been updated and has failed.
func (c Cluster) wouldSpreadFailure(candidate member) bool {
	if candidate.pod.Failure != "" {
		return false
	}

	for _, peer := range c.membersOf(candidate.group) {
		if !peer.wanted() || peer.needsRestart() {
			continue
		}

		if !peer.hasActivePod() || peer.pod.Failure != "" {
			return true
		}
	}

	return false
}

// restartWhenSafe restarts a member once the rest of the cluster can do without it.
func (c Cluster) restartWhenSafe(next member) Decision {
	check := c.checkRestartIsSafe(next)
	if !check.Done() {
		check.Message = next.name() + " waits for its restart: " + check.Message
		return Decision{Outcome: check}
	}

	frontends := c.membersWhere(member.isFE)
	if c.Guarded && rolloutErasesAllMetadata(frontends) {
		// The old cluster ends here, so its ID and the records about its nodes are forgotten.
		intent := Intent{
			Founding: true,
			Sizes:    c.Intent.Sizes,
			Restart:  &Restart{UID: frontends[0].pod.UID},
		}

		return record(intent, reasonRolling, "the only FE has no volume, so a new, empty cluster is created")
	}

	isClassicFE := next.isFE() && c.Mode == Classic
	if next.group.Role == BE || isClassicFE {
		pause := c.pauseBalancing()
		if !pause.Done() {
			return pause
		}
	}

	return c.restart(next, "to update it")
}

// restart returns the next of two steps. The first records the node's running process, so that checkLastRestart can
// tell when Doris has heard from a new one. The second deletes the member's pod.
func (c Cluster) restart(m member, purpose string) Decision {
	if m.node != nil && !c.isRestarting(m) {
		intent := c.Intent.clone()
		intent.Restart = &Restart{Pod: m.name(), UID: m.pod.UID, Started: m.node.Started}

		return record(intent, reasonRolling, "about to restart %s", m.name())
	}

	step := Step{Verb: RestartPods, Pods: []string{m.pod.UID}}

	return take(step, reasonRolling, "restarting %s %s", m.name(), purpose)
}

// rolloutErasesAllMetadata reports whether there is only one FE, which needs a restart and has no volume.
func rolloutErasesAllMetadata(frontends []member) bool {
	if len(frontends) != 1 {
		return false
	}

	return frontends[0].needsRestart() && frontends[0].pod.Ephemeral
}

// restartAsNewCluster restarts the only FE together with every node that has no data on a volume, because a node that
// has been in one cluster cannot join another. The user has consented to the loss of the data.
func (c Cluster) restartAsNewCluster() Decision {
	oldFEStillRuns := c.anyMember(func(m member) bool { return c.isRestarting(m) && !m.pod.Terminating })
	if !oldFEStillRuns {
		return waitingUpTo(c.PatienceWithFEs(), reasonRolling, "waiting for the new cluster to be created")
	}

	restarted := c.membersWhere(member.restartsWithNewCluster)
	step := Step{Verb: RestartPods, Pods: podUIDs(restarted)}

	return take(step, reasonRolling, "restarting every node that has no volume, as an empty cluster")
}

// restartsWithNewCluster reports whether restartAsNewCluster deletes the member's pod.
func (m member) restartsWithNewCluster() bool {
	if !m.hasActivePod() {
		return false
	}

	if m.pod.Ephemeral {
		return true
	}

	// A BE's volume belongs to the old cluster, and a restart does not change that.
	return m.group.Role != BE && m.group.Role.isListed()
}

// finishRollout restores the balancing settings and clears the rollout's records, once the last node is back.
func (c Cluster) finishRollout() Decision {
	hasRecords := c.Intent.Balancing != nil || c.Intent.Restart != nil
	hasHeldGroup := slices.ContainsFunc(c.Groups, func(group Group) bool { return group.Held })

	if !hasRecords && !hasHeldGroup {
		return Decision{}
	}

	if !c.areAllRestartsComplete() {
		patience := c.patienceWith(RestartOrder...)
		return waitingUpTo(patience, reasonRolling, "waiting for the last node that was restarted")
	}

	resumption := ResumeBalancing(c)
	if !resumption.Done() {
		return resumption
	}

	intent := c.Intent.clone()
	intent.Balancing = nil
	intent.Restart = nil

	return record(intent, reasonRolling, "the rollout has ended")
}

func (c Cluster) areAllRestartsComplete() bool {
	if c.Intent.Founding || !c.isSurveyTrusted() {
		return false
	}

	if c.anyMember(c.hasRestartPending) {
		return false
	}

	return c.checkLastRestart().Done()
}

// hasRestartPending reports whether a member that is not outdated has yet to be restarted, or to come back.
func (c Cluster) hasRestartPending(m member) bool {
	if m.group.Held {
		return true
	}

	if !c.isLastRestarted(m) || m.pod == nil {
		return false
	}

	// A scale-in restarts a surplus master, and needs the record of that restart until it has happened.
	awaitedByScaleIn := c.isRestarting(m) && !m.wanted()

	return !m.ready() || awaitedByScaleIn
}
