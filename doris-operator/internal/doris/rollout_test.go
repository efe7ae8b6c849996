package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestRollout(t *testing.T) {
	// In every case, four FEs and three BEs are outdated at first, and balancing is paused.
	tests := map[string]struct {
		arrange func(c *Cluster)
		want    OmegaMatcher
	}{
		"backends are restarted first": {
			arrange: func(*Cluster) {},
			want:    restarts("be-2"),
		},
		"balancing is paused again on a new master": {
			arrange: func(c *Cluster) { c.Survey.Balancing["disable_balance"] = "false" },
			want:    sends(`ADMIN SET FRONTEND CONFIG ("disable_balance" = "true")`),
		},
		"a tablet is at risk": {
			arrange: func(c *Cluster) { c.Survey.Health.AtRisk = 1 },
			want:    waitsWith("TabletsUnhealthy"),
		},
		"the tablets' health has not been read yet": {
			arrange: func(c *Cluster) { c.Survey.Health = nil },
			want:    waitsWith("RollingUpdate"),
		},
		"the account may read neither the health nor the settings": {
			arrange: func(c *Cluster) {
				c.Survey.Health = nil
				c.Survey.Balancing = nil
				c.Survey.HealthDenied = true
			},
			want: restarts("be-2"),
		},
		"only the settings are denied": {
			arrange: func(c *Cluster) {
				c.Survey.Health = nil
				c.Survey.Limitation = "denied"
			},
			want: waitsWith("RollingUpdate"),
		},
		"the tablets' health cannot be read": {
			arrange: func(c *Cluster) {
				c.Survey.Health = nil
				c.Survey.HealthProblem = "no answer"
			},
			want: waitsWith("TabletHealthUnknown"),
		},
		"colocated tablets must leave a backend": {
			arrange: func(c *Cluster) {
				c.node("be-2").Decommissioning = true
				c.Intent.Balancing[colocateBalanceKey] = "false"
				c.Survey.Balancing[colocateBalanceKey] = "true"
			},
			want: sends(`ADMIN SET FRONTEND CONFIG ("disable_colocate_balance" = "false")`),
		},
		"an administrator's pause of colocated tablets stays": {
			arrange: func(c *Cluster) {
				c.node("be-2").Decommissioning = true
				c.Intent.Balancing[colocateBalanceKey] = "true"
				c.Survey.Balancing[colocateBalanceKey] = "true"
			},
			want: waitsWith("RollingUpdate"),
		},
		"another node is down": {
			arrange: func(c *Cluster) { c.node("be-0").Alive = false },
			want:    waitsWith("NodeNotAlive"),
		},
		"Doris still shows the process from before the last restart": {
			arrange: func(c *Cluster) {
				c.group(BE).Pods[2] = Pod{UID: "new", Ready: true}
				c.Intent.Restart = &Restart{Pod: "be-2", UID: "be-2", Started: "1"}
			},
			want: waitsWith("RollingUpdate"),
		},
		"the new image is bad": {
			arrange: func(c *Cluster) { c.group(BE).Pods[2] = Pod{Failure: "no image", Fatal: true} },
			want:    waitsWith("PodNotRunning"),
		},
		"a pod with a bad image is replaced at once": {
			arrange: func(c *Cluster) {
				c.group(BE).Pods[0] = Pod{UID: "broken", Outdated: true, Failure: "no image"}
				c.node("be-0").Alive = false
			},
			want: restarts("broken"),
		},
		"the FEs have no volume": {
			arrange: func(c *Cluster) {
				c.changePods(FE, func(_ int, pod *Pod) { pod.Ephemeral = true })
			},
			want: waitsWith("RestartErasesData"),
		},
		"an observer follows the backends": {
			arrange: func(c *Cluster) { c.changePods(BE, markUpdated) },
			want:    restarts("fe-3"),
		},
		"the master is restarted last": {
			arrange: func(c *Cluster) {
				c.changePods(BE, markUpdated)
				c.changePods(FE, func(ordinal int, pod *Pod) { pod.Outdated = ordinal < followers })
				c.node("fe-0").Master = false
				c.node("fe-2").Master = true
			},
			want: restarts("fe-1"),
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			cluster := withBalancingPaused(healthyCluster(4, 3))
			cluster.changePods(FE, markOutdated)
			cluster.changePods(BE, markOutdated)
			test.arrange(&cluster)

			g.Expect(decideAfterRecords(cluster, Rollout)).To(test.want)
		})
	}
}

func TestPodsThatLackAClaimAreReplacedFromTheLowestOrdinal(t *testing.T) {
	g := NewWithT(t)

	for role, firstPod := range map[Role]string{FE: "fe-0", BE: "be-0"} {
		cluster := healthyCluster(3, 3)
		cluster.Survey.Balancing = nil
		cluster.changePods(role, func(_ int, pod *Pod) {
			pod.Outdated = true
			pod.LacksClaim = true
		})

		g.Expect(decideAfterRecords(cluster, Rollout)).To(restarts(firstPod))
	}
}

func TestARolloutIgnoresOnlyTheTabletsThatAreListedAsBroken(t *testing.T) {
	// In every case, tablets 1 and 2 are at risk.
	tests := map[string]struct {
		broken []int64
		want   OmegaMatcher
	}{
		"both are listed":         {broken: []int64{1, 2}, want: restarts("be-2")},
		"one is listed twice":     {broken: []int64{1, 1}, want: waitsWith("TabletsUnhealthy")},
		"a listed one has healed": {broken: []int64{1, 3}, want: waitsWith("TabletsUnhealthy")},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			cluster := withBalancingPaused(healthyCluster(1, 3))
			cluster.changePods(BE, markOutdated)
			cluster.BrokenTablets = test.broken
			cluster.Survey.Health = &TabletHealth{
				Tablets:   20,
				AtRisk:    2,
				Lost:      1,
				AtRiskIDs: map[int64]bool{1: true, 2: false},
			}

			g.Expect(decideAfterRecords(cluster, Rollout)).To(test.want)
		})
	}
}
