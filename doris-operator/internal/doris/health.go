package doris

import (
	"strings"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Nodes is done once every node that is wanted runs, and Doris has it alive.
func Nodes(c Cluster) (result outcome.Outcome) {
	if c.Survey.Known() || c.Survey.Denied {
		result = c.Sight()
	}

	for _, m := range c.where(member.wanted) {
		result = outcome.Worst(result, c.explain(m))
	}

	if c.Mode != MetaOnly {
		result = outcome.Worst(result, c.Sight())
	}

	return result
}

// Sight is done if the operator sees the cluster, and otherwise says why not.
func (c Cluster) Sight() outcome.Outcome {
	survey := c.Survey
	switch {
	case survey.Denied:
		return outcome.Blocked("AccessDenied",
			"%s. Put an account with NODE_PRIV and its present password in spec.authSecret", survey.Problem)
	case !survey.Known():
		return outcome.Waiting("NoMaster", "waiting for a master FE (%s)", survey.Problem).Within(c.PatienceWithFEs())
	case len(survey.Strays) > 0:
		return outcome.Blocked("ClusterIDMismatch",
			"%s is in another cluster than %s, so nothing is changed. "+
				"Find out which has your data; then empty the other's metadata volume, and delete its pod",
			strings.Join(survey.Strays, ", "), survey.Master.Name)
	case c.Intent.ClusterID == "":
		return outcome.Waiting("Recording", "recording the cluster's identity")
	case survey.ClusterID != c.Intent.ClusterID:
		return outcome.Blocked("ClusterIDMismatch",
			"this is cluster %s, but the FEs are in cluster %s, so nothing is changed. "+
				"Put the right volumes back, or accept these by removing the annotation %s",
			c.Intent.ClusterID, survey.ClusterID, IntentAnnotation)
	}

	return outcome.Done()
}

// explain is done for a member that is ready, and alive as far as can be known.
func (c Cluster) explain(m member) outcome.Outcome {
	pod := m.pod
	switch {
	case pod == nil:
		return outcome.Waiting("PodMissing", "waiting for pod %s to be created", m.name())
	case pod.Terminating:
		return outcome.Waiting("NodeStopping", "waiting for pod %s to stop", m.name()).Within(pod.patience())
	case pod.Trouble != "":
		return stuckIf(pod.Fatal || pod.Overdue, outcome.Waiting("PodNotRunning", "pod %s does not run: %s", m.name(), pod.Trouble),
			"Remove the cause, or revert the edit that brought it")
	case !pod.Ready && c.awaitsMaster(m):
		return stuckIf(pod.Overdue, outcome.Waiting("NoMaster",
			"pod %s is not ready, and there is no master", m.name()).Within(pod.patience()),
			c.noMasterRemedy())
	case !pod.Ready:
		return stuckIf(pod.Overdue, outcome.Waiting("NodeStarting", "waiting for pod %s to be ready", m.name()).Within(pod.patience()),
			"See its log. If it only needs longer, as to replay a journal, raise "+m.group.Field+".startTimeout")
	case !c.trusted() || m.group.Role.list() == "" || m.group.Role == Broker && m.node == nil && c.Survey.Limit != "":
		return outcome.Done()
	case m.node == nil:
		return outcome.Waiting("NodeJoining",
			"Doris does not list %s. A node adds itself when its container starts, so see its log", m.name())
	case !m.node.Alive && m.node.Error != "":
		return outcome.Waiting("NodeNotAlive", "Doris does not have %s alive: %s", m.name(), m.node.Error)
	case !m.node.Alive:
		return outcome.Waiting("NodeNotAlive", "Doris does not have %s alive", m.name())
	}

	return outcome.Done()
}

func (c Cluster) noMasterRemedy() string {
	remedy := "Bring back most followers with their volumes. An empty FE founds no second cluster; " +
		"if all metadata is lost for good, annotate that pod with " + guardcontract.FoundAnnotation + "=true to start an empty one"

	if c.Mode == Cloud {
		return remedy + ". It can do so only as the first FE in the meta service's list, so drop the others there first"
	}

	return remedy
}

func (c Cluster) awaitsMaster(m member) bool {
	return c.Guarded && m.group.Role == FE && m.ordinal == 0 && !m.pod.MayFound && !c.Intent.Founding && !c.Survey.Known()
}

func stuckIf(stuck bool, waiting outcome.Outcome, remedy string) outcome.Outcome {
	if stuck {
		return outcome.Blocked(waiting.Reason, "%s. %s", waiting.Message, remedy)
	}

	return waiting
}

// IsChanging is true during a scale-in or a rollout.
func (c Cluster) IsChanging() bool {
	for _, group := range c.Groups {
		if c.Intent.Sizes[group.Name] > group.Replicas || group.Held {
			return true
		}
	}

	return c.Intent.Restart != nil || c.any(member.stale)
}

// NeedsDetail is true while a restart may turn on the tablets' health.
func (c Cluster) NeedsDetail() bool {
	return c.Mode == Classic && c.any(func(m member) bool { return m.stale() && m.group.Role.list() == Backends })
}

// ComputeGroupID is the one that Doris has given a group's nodes, if any.
func (c Cluster) ComputeGroupID(group string) string {
	for _, m := range c.members() {
		if m.group.Name == group && m.node != nil && m.node.ComputeGroupID != "" {
			return m.node.ComputeGroupID
		}
	}

	return ""
}

// Decommissioning reports whether any of a group's nodes hands its tablets over.
func (c Cluster) Decommissioning(group string) bool {
	return c.any(func(m member) bool { return m.group.Name == group && m.node != nil && c.isDecommissioning(*m.node) })
}

// TabletsToMove counts those on every backend that is being decommissioned.
func (c Cluster) TabletsToMove() (tablets int64) {
	for _, node := range c.Survey.Nodes {
		if c.isDecommissioning(node) {
			tablets += node.Tablets
		}
	}

	return tablets
}
