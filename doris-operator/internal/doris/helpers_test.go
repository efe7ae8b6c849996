package doris

import (
	"fmt"

	. "github.com/onsi/gomega"
)

const (
	ownClusterID   = "7"
	otherClusterID = "8"

	// followers is how many FEs of a healthyCluster vote. Any further ones are observers.
	followers = 3

	// hashOf123456 is the MySQL hash of the password 123456.
	hashOf123456 = "*6BB4837EB74329105EE4568DDA7DC67ED2CA2AD9"
)

// healthyCluster returns a classic cluster with nothing to do. Its groups are called fe and be, and its master is
// fe-0. Each pod's UID is its name. Each BE holds 10 of the 20 tablets, and has room for all of them.
func healthyCluster(frontends, backends int) Cluster {
	cluster := Cluster{
		Namespace: "ns",
		Mode:      Classic,
		Guarded:   true,
		Groups:    []Group{healthyGroup(FE, frontends), healthyGroup(BE, backends)},
		Intent: Intent{
			ClusterID: ownClusterID,
			Sizes:     map[string]int{"fe": frontends, "be": backends},
		},
		Survey: Survey{
			ClusterID: ownClusterID,
			Health:    &TabletHealth{Tablets: 20},
			Balancing: map[string]string{balanceKey: "false"},
		},
	}

	for ordinal := range frontends {
		cluster.Survey.Nodes = append(cluster.Survey.Nodes, healthyFrontend(ordinal))
	}

	for ordinal := range backends {
		cluster.Survey.Nodes = append(cluster.Survey.Nodes, healthyBackend(ordinal))
	}

	return cluster
}

func healthyGroup(role Role, size int) Group {
	group := Group{
		Role:     role,
		Name:     string(role),
		Field:    "spec." + string(role) + "Spec",
		Replicas: size,
		Size:     size,
		Exists:   true,
		Current:  true,
		Pods:     map[int]Pod{},
	}

	for ordinal := range size {
		group.Pods[ordinal] = Pod{UID: fmt.Sprintf("%s-%d", role, ordinal), Ready: true}
	}

	return group
}

func healthyFrontend(ordinal int) Node {
	return Node{
		List:     Frontends,
		Name:     fmt.Sprintf("id-fe-%d", ordinal),
		Host:     fmt.Sprintf("fe-%d.svc.ns.svc", ordinal),
		Port:     "1",
		Alive:    true,
		Started:  "1",
		Follower: ordinal < followers,
		Master:   ordinal == 0,
	}
}

func healthyBackend(ordinal int) Node {
	return Node{
		List:    Backends,
		Host:    fmt.Sprintf("be-%d.svc.ns.svc", ordinal),
		Port:    "1",
		Alive:   true,
		Started: "1",
		Tablets: 10,
		Used:    100,
		Free:    900,
		Total:   1000,
	}
}

// group returns the group with the role, for a test to change.
func (c Cluster) group(role Role) *Group {
	for i := range c.Groups {
		if c.Groups[i].Role == role {
			return &c.Groups[i]
		}
	}

	panic("the cluster has no group with the role " + role)
}

// node returns the node of a pod, for a test to change.
func (c Cluster) node(podName string) *Node {
	matching := c.membersWhere(func(m member) bool { return m.name() == podName })

	return matching[0].node
}

// changePods calls change for each pod of the group with the role.
func (c Cluster) changePods(role Role, change func(ordinal int, pod *Pod)) {
	pods := c.group(role).Pods

	for ordinal, pod := range pods {
		change(ordinal, &pod)
		pods[ordinal] = pod
	}
}

func markOutdated(_ int, pod *Pod) {
	pod.Outdated = true
}

func markUpdated(_ int, pod *Pod) {
	pod.Outdated = false
}

// withBalancingPaused returns the cluster as it is during a rollout, when the next step can be a restart.
func withBalancingPaused(cluster Cluster) Cluster {
	cluster.Survey.Balancing = map[string]string{balanceKey: "true"}
	cluster.Intent.Balancing = map[string]string{balanceKey: "false"}

	return cluster
}

// decideAfterRecords stores each Intent that decide asks for, and returns the first decision of another kind.
func decideAfterRecords(cluster Cluster, decide func(Cluster) Decision) Decision {
	for {
		decision := decide(cluster)
		if decision.Step == nil || decision.Step.Verb != Record {
			return decision
		}

		cluster.Intent = decision.Step.Intent
	}
}

// sends matches a decision to send the statement.
func sends(statement string) OmegaMatcher {
	return HaveField("Step", And(Not(BeNil()), HaveField("Statement", statement)))
}

// restarts matches a decision to restart the pods with these UIDs.
func restarts(uids ...string) OmegaMatcher {
	return HaveField("Step", And(Not(BeNil()), HaveField("Verb", RestartPods), HaveField("Pods", uids)))
}

// waitsWith matches a decision that takes no step, for the reason.
func waitsWith(reason string) OmegaMatcher {
	return And(HaveField("Step", BeNil()), HaveField("Reason", reason))
}

// doesNothing matches a decision that takes no step, and waits for nothing.
func doesNothing() OmegaMatcher {
	return waitsWith("")
}
