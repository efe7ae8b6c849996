package doris

import (
	"maps"
	"slices"
)

const (
	balanceKey         = "disable_balance"
	colocateBalanceKey = "disable_colocate_balance"
)

// balancingKeys are the FE settings that a rollout sets to true, so that Doris moves no tablets while nodes restart.
//
// disable_tablet_scheduler is not among them. The scheduler also repairs replicas, so without it no restarted node
// would catch up.
var balancingKeys = []string{balanceKey, colocateBalanceKey}

// pauseBalancing records the balancing settings, and then turns balancing off. It checks the master's settings
// before every restart, because a new master does not inherit them.
func (c Cluster) pauseBalancing() Decision {
	// The account may not read the settings, or the cluster is not a classic one.
	if len(c.Survey.Balancing) == 0 {
		return Decision{}
	}

	if c.Intent.Balancing == nil {
		intent := c.Intent.clone()
		intent.Balancing = c.Survey.Balancing

		return record(intent, reasonRolling, "recording the balancing settings")
	}

	for _, key := range slices.Sorted(maps.Keys(c.Survey.Balancing)) {
		if c.Survey.Balancing[key] != "true" {
			step := Step{Verb: SetConfig, Statement: setConfigStatement(key, true)}
			return take(step, reasonRolling, "setting %s while nodes restart", key)
		}
	}

	return Decision{}
}

// letColocatedTabletsMove ends a rollout's pause of colocated tablets while a backend is being decommissioned. They
// could otherwise never leave that backend. No pod restarts meanwhile, and the next restart pauses them again.
func (c Cluster) letColocatedTabletsMove() Decision {
	wasEnabled := c.Intent.Balancing[colocateBalanceKey] == "false"
	isDisabled := c.Survey.Balancing[colocateBalanceKey] == "true"
	pausedByRollout := wasEnabled && isDisabled

	if !c.isSurveyTrusted() || !pausedByRollout {
		return Decision{}
	}

	decommissioning := c.membersWhere(func(m member) bool { return m.node != nil && m.node.Decommissioning })
	if len(decommissioning) == 0 {
		return Decision{}
	}

	step := Step{Verb: SetConfig, Statement: setConfigStatement(colocateBalanceKey, false)}

	return take(step, reasonRolling, "letting colocated tablets leave %s", names(decommissioning))
}

// ResumeBalancing restores the balancing settings that a rollout has recorded. It is also needed when a resource is
// deleted during a rollout, because its FEs may be external ones that go on running.
func ResumeBalancing(cluster Cluster) Decision {
	if !cluster.isSurveyTrusted() {
		return Decision{}
	}

	for _, key := range slices.Sorted(maps.Keys(cluster.Intent.Balancing)) {
		original := cluster.Intent.Balancing[key]

		current, known := cluster.Survey.Balancing[key]
		if known && current != original {
			step := Step{Verb: SetConfig, Statement: setConfigStatement(key, original == "true")}
			return take(step, reasonRolling, "putting %s back to %s", key, original)
		}
	}

	return Decision{}
}
