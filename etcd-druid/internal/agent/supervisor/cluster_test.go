package supervisor_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

func TestMain(m *testing.M) { agentpods.Main(m) }

func onEveryVersion(t *testing.T, test func(*testing.T, *WithT, *agentpods.Cluster)) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, agentpods.Patient(t), agentpods.NewCluster(t, version))
		})
	}
}

func onOneVersion(t *testing.T) (*WithT, *agentpods.Cluster) {
	t.Parallel()
	return agentpods.Patient(t), agentpods.NewCluster(t, "3.6")
}

func empty() OmegaMatcher   { return HaveField("Volume", member.VolumeEmpty) }
func data() OmegaMatcher    { return HaveField("Volume", member.VolumeData) }
func damaged() OmegaMatcher { return HaveField("Volume", member.VolumeDamaged) }
func unknown() OmegaMatcher { return HaveField("Volume", member.VolumeUnknown) }
func stopped() OmegaMatcher { return HaveField("Running", false) }
func serving() OmegaMatcher { return HaveField("Serving()", true) }

func problem(text string) OmegaMatcher { return HaveField("Problem", ContainSubstring(text)) }

// sameMember leaves out what changes while a member serves: its database, its chores and the orders seen.
func sameMember(before member.Report) OmegaMatcher {
	steady := func(report member.Report) member.Report {
		report.Database = nil
		report.Chores = member.Chores{}
		report.Seen = ""

		return report
	}

	return WithTransform(steady, Equal(steady(before)))
}
