package doris

import (
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// CheckNodes is done once every wanted pod is ready, and Doris reports its node as alive.
func CheckNodes(cluster Cluster) outcome.Outcome {
	members := cluster.checkWantedMembers(cluster.members())

	// Of two equally bad outcomes, Worst returns the first. If an FE has answered, a problem with that answer is the
	// better explanation. If none has, the state of the pods is.
	anFEAnswered := cluster.Survey.Known() || cluster.Survey.Denied

	switch {
	case anFEAnswered:
		return outcome.Worst(cluster.CheckSurvey(), members)
	case cluster.Mode == MetaOnly:
		return members
	default:
		return outcome.Worst(members, cluster.CheckSurvey())
	}
}

// CheckSurvey is done if the Survey can be trusted to describe this cluster. Otherwise it says why not.
func (c Cluster) CheckSurvey() outcome.Outcome {
	survey := c.Survey

	switch {
	case survey.Denied:
		return outcome.Blocked("AccessDenied",
			"%s. Put an account with NODE_PRIV and its present password in spec.authSecret", survey.Problem)
	case !survey.Known():
		return outcome.Waiting("NoMaster", "waiting for a master FE (%s)", survey.Problem).Within(c.PatienceWithFEs())
	case len(survey.InOtherCluster) > 0:
		return outcome.Blocked("ClusterIDMismatch",
			"%s is in another cluster than %s, so nothing is changed. "+
				"Find out which has your data; then empty the other's metadata volume, and delete its pod",
			strings.Join(survey.InOtherCluster, ", "), survey.Master.Name)
	case c.Intent.ClusterID == "":
		return outcome.Waiting(reasonRecording, "recording the cluster's ID")
	case survey.ClusterID != c.Intent.ClusterID:
		return outcome.Blocked("ClusterIDMismatch",
			"the recorded cluster ID is %s, but the FEs are in cluster %s, so nothing is changed. "+
				"Put the right volumes back, or accept the FEs' cluster by removing the annotation %s",
			c.Intent.ClusterID, survey.ClusterID, IntentAnnotation)
	default:
		return outcome.Done()
	}
}

// checkWantedMembers is done if each of the members that is wanted has a ready pod and, as far as can be known, a
// live node. Otherwise it returns the worst problem.
func (c Cluster) checkWantedMembers(members []member) outcome.Outcome {
	worst := outcome.Done()

	for _, m := range filter(members, member.wanted) {
		result := c.checkPod(m)
		if result.Done() {
			result = c.checkNode(m)
		}

		worst = outcome.Worst(worst, result)
	}

	return worst
}

// checkPod is done if the member's pod is ready.
func (c Cluster) checkPod(m member) outcome.Outcome {
	switch {
	case m.pod == nil:
		return outcome.Waiting("PodMissing", "waiting for pod %s to be created", m.name())
	case m.pod.Terminating:
		return outcome.Waiting("NodeStopping", "waiting for pod %s to stop", m.name()).Within(m.pod.patience())
	case m.pod.Failure != "":
		return explainFailedPod(m)
	case !m.pod.Ready:
		return c.explainUnreadyPod(m)
	default:
		return outcome.Done()
	}
}

func explainFailedPod(m member) outcome.Outcome {
	result := outcome.Waiting("PodNotRunning", "pod %s does not run: %s", m.name(), m.pod.Failure)

	if m.pod.Fatal || m.pod.Overdue {
		return blockedWithRemedy(result, "Remove the cause, or revert the edit that brought it")
	}

	return result
}

func (c Cluster) explainUnreadyPod(m member) outcome.Outcome {
	result := outcome.Waiting("NodeStarting", "waiting for pod %s to be ready", m.name())
	remedy := "See its log. If it only needs more time, for example to replay a journal, raise " +
		m.group.Field + ".startTimeout"

	if c.mayBeHeldByGuard(m) {
		result = outcome.Waiting("NoMaster", "pod %s is not ready, and there is no master", m.name())
		remedy = c.noMasterRemedy()
	}

	if m.pod.Overdue {
		return blockedWithRemedy(result, remedy)
	}

	return result.Within(m.pod.patience())
}

// mayBeHeldByGuard reports whether the member is an fe-0 that finds no master, and may not found a cluster.
func (c Cluster) mayBeHeldByGuard(m member) bool {
	isFirstFE := m.isFE() && m.ordinal == 0
	if !c.Guarded || !isFirstFE {
		return false
	}

	mayFound := m.pod.MayFound || c.Intent.Founding

	return !mayFound && !c.Survey.Known()
}

func (c Cluster) noMasterRemedy() string {
	remedy := "Bring back a majority of the followers with their volumes. " +
		"An empty FE does not create a second cluster; " +
		"if all metadata is lost for good, annotate that pod with " + guardcontract.FoundAnnotation +
		"=true to start an empty one"

	if c.Mode == Cloud {
		remedy += ". It can do so only as the first FE in the meta service's list, so drop the others there first"
	}

	return remedy
}

// blockedWithRemedy turns a wait into a block that tells the user what to do.
func blockedWithRemedy(wait outcome.Outcome, remedy string) outcome.Outcome {
	return outcome.Blocked(wait.Reason, "%s. %s", wait.Message, remedy)
}

// checkNode is done if Doris reports the member's node as alive, or if Doris cannot be asked about it.
func (c Cluster) checkNode(m member) outcome.Outcome {
	if !c.isSurveyTrusted() || !m.group.Role.isListed() {
		return outcome.Done()
	}

	// Some releases do not list brokers for an account with limited privileges.
	mayBeHidden := m.group.Role == Broker && c.Survey.Limitation != ""

	switch {
	case m.node == nil && mayBeHidden:
		return outcome.Done()
	case m.node == nil:
		return outcome.Waiting("NodeJoining",
			"Doris does not list %s. A node adds itself when its container starts, so see its log", m.name())
	case m.node.Alive:
		return outcome.Done()
	case m.node.Error != "":
		return outcome.Waiting("NodeNotAlive", "Doris reports that %s is not alive: %s", m.name(), m.node.Error)
	default:
		return outcome.Waiting("NodeNotAlive", "Doris reports that %s is not alive", m.name())
	}
}
