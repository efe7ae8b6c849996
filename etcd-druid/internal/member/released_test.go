package member_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/golden"
)

// releasedSamples holds documents as release 0.1.0 wrote them.
const releasedSamples = "../../testdata/v1/"

// A released agent keeps writing and reading these documents after its operator has been upgraded.
func TestEveryReleasedFieldOfTheContractKeepsItsName(t *testing.T) {
	golden.WholeFile[member.Report](t, releasedSamples+"every-field/report.json")
	golden.WholeFile[member.Order](t, releasedSamples+"every-field/order.json")
	golden.WholeFile[member.BackupRequest](t, releasedSamples+"every-field/backup-request.json")
	golden.WholeFile[member.Config](t, releasedSamples+"every-field/agent-config.json")
}

func TestAReleasedAgentsReportKeepsItsMeaning(t *testing.T) {
	g := NewWithT(t)
	report := golden.WholeFile[member.Report](t, releasedSamples+"report.json")

	g.Expect(report.Serving()).To(BeTrue())
	g.Expect(report.Volume).To(Equal(member.VolumeData))
	g.Expect(report.ClusterID).To(Equal(member.ID(0xc1057e2)))
	g.Expect(report.Backup.State).To(Equal(member.BackupCurrent))
	g.Expect(report.Chores.Last(member.Defragment).Round).To(Equal("round-1"))
}
