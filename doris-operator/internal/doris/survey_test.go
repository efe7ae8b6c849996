package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestEarlierTabletHealthIsReusedOnlyForTheSameProcesses(t *testing.T) {
	tests := map[string]struct {
		arrange    func(c *Cluster)
		wantReused bool
	}{
		"nothing has changed": {
			arrange:    func(*Cluster) {},
			wantReused: true,
		},
		"a backend has restarted": {
			arrange: func(c *Cluster) { c.node("be-1").Started = "2" },
		},
		"a backend has died": {
			arrange: func(c *Cluster) { c.node("be-1").Alive = false },
		},
		"the query has failed, and not timed out": {
			arrange: func(c *Cluster) { c.Survey.HealthProblem = "no answer" },
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			earlier := healthyCluster(1, 3).Survey

			cluster := healthyCluster(1, 3)
			cluster.Survey.Health = nil
			cluster.Survey.HealthProblem = healthTimedOut
			test.arrange(&cluster)

			reused := cluster.Survey.WithHealthOf(earlier).Health != nil

			g.Expect(reused).To(Equal(test.wantReused))
		})
	}
}
