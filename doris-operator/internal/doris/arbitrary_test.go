package doris

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"
)

// rarely keeps most of a cluster in order, so that the decisions get past their first checks.
func rarely(t *rapid.T, label string) bool {
	return rapid.IntRange(0, 15).Draw(t, label) == 7
}

// arbitraryCluster has some pods outdated, some sizes lowered, and now and then anything amiss.
func arbitraryCluster(t *rapid.T) Cluster {
	c := healthy(rapid.IntRange(1, 5).Draw(t, "FEs"), rapid.IntRange(1, 5).Draw(t, "BEs"))
	c.Consented = rarely(t, "consented")

	master := rapid.IntRange(0, min(c.Groups[0].Size, 3)-1).Draw(t, "master")
	for ordinal := range c.Groups[0].Size {
		c.node(fmt.Sprint("fe-", ordinal)).Master = ordinal == master
	}

	for i := range c.Groups {
		disturbGroup(t, c, &c.Groups[i])
	}

	c.Survey.Health.Named = map[int64]bool{}
	if rapid.Bool().Draw(t, "tablets at risk") {
		putTabletsAtRisk(t, &c)
	}

	switch {
	case rarely(t, "no master"):
		c.Survey = Survey{Problem: "down"}
	case rarely(t, "another cluster"):
		c.Survey.ClusterID = "8"
	case rarely(t, "a stray"):
		c.Survey.Strays = []string{"fe-0"}
	case rarely(t, "health unknown"):
		c.Survey.Health = nil
	}

	return c
}

func disturbGroup(t *rapid.T, c Cluster, group *Group) {
	for ordinal := range group.Size {
		name := fmt.Sprint(group.Name, "-", ordinal)

		pod := Pod{
			UID:         name,
			Outdated:    rapid.Bool().Draw(t, name+" outdated"),
			Ready:       !rarely(t, name+" unready"),
			Terminating: rarely(t, name+" terminating"),
			Ephemeral:   rarely(t, name+" ephemeral"),
		}

		pod.Overdue = !pod.Ready && rapid.Bool().Draw(t, name+" overdue")
		group.Pods[ordinal] = pod

		node := c.node(name)
		node.Alive = node.Master || !rarely(t, name+" dead")
		node.Decommissioning = group.Role == BE && rarely(t, name+" decommissioning")
	}

	if rapid.Bool().Draw(t, group.Name+" shrinks") {
		group.Replicas = rapid.IntRange(1, group.Size).Draw(t, group.Name+" replicas")
	}
}

func putTabletsAtRisk(t *rapid.T, c *Cluster) {
	ids := rapid.Int64Range(1, 4)

	health := c.Survey.Health
	health.Named = rapid.MapOf(ids, rapid.Bool()).Draw(t, "named")
	c.BrokenTablets = rapid.SliceOf(ids).Draw(t, "broken")

	for _, lost := range health.Named {
		health.AtRisk++

		if lost {
			health.Lost++
		}
	}

	if rarely(t, "one that Doris does not name") {
		health.AtRisk++
	}
}

// restarted are the members whose pods a decision deletes.
func (c Cluster) restarted(decision Decision) []member {
	if decision.Step == nil || decision.Step.Verb != RestartPods {
		return nil
	}

	return c.where(func(m member) bool { return m.pod != nil && slices.Contains(decision.Step.Pods, m.pod.UID) })
}
