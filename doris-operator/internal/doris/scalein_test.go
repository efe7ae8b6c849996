package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestScaleIn(t *testing.T) {
	// In every case, the cluster has five BEs.
	tests := map[string]struct {
		existingFEs int
		wantedFEs   int
		wantedBEs   int
		arrange     func(c *Cluster)
		want        OmegaMatcher
	}{
		"all surplus backends are decommissioned at once": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 3,
			want: sends(`ALTER SYSTEM DECOMMISSION BACKEND "be-3.svc.ns.svc:1", "be-4.svc.ns.svc:1"`),
		},
		"the number of replicas is left to Doris to check": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 2,
			want: HaveField("Step.Verb", Decommission),
		},
		"no backend would be left": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 0,
			want: waitsWith("TooFewBackends"),
		},
		"there is too little space": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 3,
			arrange: func(c *Cluster) { c.node("be-4").Used = 3000 },
			want:    waitsWith("TooLittleSpace"),
		},
		"there is space only under another location tag": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 4,
			arrange: func(c *Cluster) { c.node("be-4").Location = "hot" },
			want:    waitsWith("TooLittleSpace"),
		},
		"a backend that stays is down": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 4,
			arrange: func(c *Cluster) { c.node("be-0").Alive = false },
			want:    waitsWith("Decommissioning"),
		},
		"the decommission is under way": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 4,
			arrange: func(c *Cluster) { c.node("be-4").Decommissioning = true },
			want:    waitsWith("Decommissioning"),
		},
		"an empty backend is left to Doris to drop": {
			existingFEs: 3, wantedFEs: 3, wantedBEs: 4,
			arrange: func(c *Cluster) {
				c.node("be-4").Decommissioning = true
				c.node("be-4").Tablets = 0
			},
			want: waitsWith("Decommissioning"),
		},
		"the backend is wanted again": {
			existingFEs: 4, wantedFEs: 4, wantedBEs: 5,
			arrange: func(c *Cluster) {
				c.node("be-4").Decommissioning = true
				c.Intent.Leaving = map[string]string{"be-4": "be-4"}
			},
			want: sends(`CANCEL DECOMMISSION BACKEND "be-4.svc.ns.svc:1"`),
		},
		"an administrator's decommission is not cancelled": {
			existingFEs: 4, wantedFEs: 4, wantedBEs: 5,
			arrange: func(c *Cluster) { c.node("be-4").Decommissioning = true },
			want:    doesNothing(),
		},
		"the backend is listed under another name": {
			existingFEs: 4, wantedFEs: 4, wantedBEs: 4,
			arrange: func(c *Cluster) { c.node("be-4").Host = "192.0.2.1" },
			want:    waitsWith("UnknownNode"),
		},
		"there is no master": {
			existingFEs: 4, wantedFEs: 4, wantedBEs: 3,
			arrange: func(c *Cluster) { c.Survey = Survey{Problem: "down"} },
			want:    waitsWith("NoMaster"),
		},
		"the FEs are in another cluster": {
			existingFEs: 4, wantedFEs: 4, wantedBEs: 3,
			arrange: func(c *Cluster) { c.Survey.ClusterID = otherClusterID },
			want:    waitsWith("ClusterIDMismatch"),
		},
		"observers are dropped first": {
			existingFEs: 4, wantedFEs: 1, wantedBEs: 5,
			want: sends(`ALTER SYSTEM DROP OBSERVER "fe-3.svc.ns.svc:1"`),
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			cluster := healthyCluster(test.existingFEs, 5)
			cluster.group(FE).Replicas = test.wantedFEs
			cluster.group(BE).Replicas = test.wantedBEs

			if test.arrange != nil {
				test.arrange(&cluster)
			}

			g.Expect(decideAfterRecords(cluster, ScaleIn)).To(test.want)

			if step := UpdateIntent(cluster).Step; step != nil {
				g.Expect(step.Intent.Sizes).To(Equal(cluster.Intent.Sizes), "no pod goes while Doris lists it")
			}
		})
	}
}

func TestFollowersAreDroppedOnlyWhileTheQuorumIsSafe(t *testing.T) {
	g := NewWithT(t)

	cluster := healthyCluster(3, 3)
	cluster.group(FE).Replicas = 1
	g.Expect(decideAfterRecords(cluster, ScaleIn)).To(sends(`ALTER SYSTEM DROP FOLLOWER "fe-2.svc.ns.svc:1"`))

	// A surplus master is restarted before any follower is dropped.
	cluster.node("fe-0").Master = false
	cluster.node("fe-1").Master = true
	g.Expect(decideAfterRecords(cluster, ScaleIn)).To(restarts("fe-1"))

	// Nothing happens while a follower is down.
	cluster.node("fe-0").Alive = false
	g.Expect(decideAfterRecords(cluster, ScaleIn)).To(waitsWith("ScalingIn"))
}
