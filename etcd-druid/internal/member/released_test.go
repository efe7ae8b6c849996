package member_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/golden"
)

const released = "../../testdata/v1/"

// A released agent goes on writing and reading these after its operator has been upgraded.
func TestEveryReleasedFieldOfTheContractKeepsItsName(t *testing.T) {
	golden.WholeFile[member.Report](t, released+"every-field/report.json")
	golden.WholeFile[member.Order](t, released+"every-field/order.json")
	golden.WholeFile[member.BackupRequest](t, released+"every-field/backup-request.json")
	golden.WholeFile[member.Config](t, released+"every-field/agent-config.json")
}

func TestAReleasedAgentsReportKeepsItsMeaning(t *testing.T) {
	g := NewWithT(t)
	report := golden.WholeFile[member.Report](t, released+"report.json")

	g.Expect(report.Serving()).To(BeTrue())
	g.Expect(report.Volume).To(Equal(member.VolumeData))
	g.Expect(report.ClusterID).To(Equal(member.ID(0xc1057e2)))
	g.Expect(report.Backup.State).To(Equal(member.BackupCurrent))
	g.Expect(report.Chores.Last(member.Defragment).Round).To(Equal("round-1"))
}
