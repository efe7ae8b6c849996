package doris

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestWhenAdminIsGivenAPassword(t *testing.T) {
	tests := map[string]struct {
		arrange func(c *Cluster)
		want    OmegaMatcher
	}{
		"a new cluster": {
			arrange: func(*Cluster) {},
			want:    sends("ALTER USER 'admin'@'%' IDENTIFIED BY PASSWORD '" + hashOf123456 + "'"),
		},
		"an older cluster, for which no password was generated": {
			arrange: func(c *Cluster) { c.AdminPassword = "" },
			want:    doesNothing(),
		},
		"admin has a password": {
			arrange: func(c *Cluster) { c.Survey.Passwordless = []string{Root} },
			want:    doesNothing(),
		},
		"the FEs are in another cluster": {
			arrange: func(c *Cluster) { c.Survey.ClusterID = otherClusterID },
			want:    doesNothing(),
		},
		"the operator is not logged in as root": {
			arrange: func(c *Cluster) { c.Survey.AsRoot = false },
			want:    doesNothing(),
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			cluster := healthyCluster(1, 0)
			cluster.AdminPassword = "123456"
			cluster.Survey.AsRoot = true
			cluster.Survey.Passwordless = []string{Root, BuiltInAdmin}
			test.arrange(&cluster)

			g.Expect(SetAdminPassword(cluster)).To(test.want)
		})
	}
}
