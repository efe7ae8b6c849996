package doris

import (
	"fmt"

	"pgregory.net/rapid"
)

// rarely is true about one time in sixteen. That keeps most of a cluster healthy, so that the decisions get past
// their first checks.
func rarely(t *rapid.T, label string) bool {
	// rapid prefers the ends of a range, so the value that counts is one from the middle.
	return rapid.IntRange(0, 15).Draw(t, label) == 7
}

// arbitraryCluster returns a cluster in which some pods are outdated, some groups shrink, and a few things are
// broken. Doris lists a node for every pod, unless the survey has failed.
func arbitraryCluster(t *rapid.T) Cluster {
	frontends := rapid.IntRange(1, 5).Draw(t, "FEs")
	backends := rapid.IntRange(1, 5).Draw(t, "BEs")

	cluster := healthyCluster(frontends, backends)
	cluster.Consented = rarely(t, "consented")

	master := rapid.IntRange(0, min(frontends, followers)-1).Draw(t, "master")
	for ordinal := range frontends {
		cluster.node(fmt.Sprint("fe-", ordinal)).Master = ordinal == master
	}

	disturbGroup(t, cluster, cluster.group(FE))
	disturbGroup(t, cluster, cluster.group(BE))

	cluster.Survey.Health.AtRiskIDs = map[int64]bool{}
	if rapid.Bool().Draw(t, "tablets at risk") {
		putTabletsAtRisk(t, &cluster)
	}

	switch {
	case rarely(t, "no master"):
		cluster.Survey = Survey{Problem: "down"}
	case rarely(t, "all FEs in another cluster"):
		cluster.Survey.ClusterID = otherClusterID
	case rarely(t, "one FE in another cluster"):
		cluster.Survey.InOtherCluster = []string{"fe-0"}
	case rarely(t, "health unknown"):
		cluster.Survey.Health = nil
	}

	return cluster
}

func disturbGroup(t *rapid.T, cluster Cluster, group *Group) {
	for ordinal := range group.Size {
		name := fmt.Sprint(group.Name, "-", ordinal)

		pod := Pod{
			UID:         name,
			Outdated:    rapid.Bool().Draw(t, name+" outdated"),
			Ready:       !rarely(t, name+" unready"),
			Terminating: rarely(t, name+" terminating"),
			Ephemeral:   rarely(t, name+" ephemeral"),
		}

		if !pod.Ready {
			pod.Overdue = rapid.Bool().Draw(t, name+" overdue")
		}

		group.Pods[ordinal] = pod

		node := cluster.node(name)
		if !node.Master {
			node.Alive = !rarely(t, name+" dead")
		}

		if group.Role == BE {
			node.Decommissioning = rarely(t, name+" decommissioning")
		}
	}

	if rapid.Bool().Draw(t, group.Name+" shrinks") {
		group.Replicas = rapid.IntRange(1, group.Size).Draw(t, group.Name+" replicas")
	}
}

func putTabletsAtRisk(t *rapid.T, cluster *Cluster) {
	ids := rapid.Int64Range(1, 4)

	health := cluster.Survey.Health
	health.AtRiskIDs = rapid.MapOf(ids, rapid.Bool()).Draw(t, "at risk")
	cluster.BrokenTablets = rapid.SliceOf(ids).Draw(t, "broken")

	for _, lost := range health.AtRiskIDs {
		health.AtRisk++

		if lost {
			health.Lost++
		}
	}

	if rarely(t, "a tablet at risk whose ID Doris does not list") {
		health.AtRisk++
	}
}
