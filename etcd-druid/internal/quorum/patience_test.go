package quorum

import (
	"math"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/shared/outcome"
)

func TestAWaitMayLastAsLongAsItsWork(t *testing.T) {
	g := NewWithT(t)

	cluster := Cluster{
		Maintenance:     MaintenanceSettings{DefragmentTimeout: time.Hour},
		SnapshotTimeout: 2 * time.Hour,
		RecoverAfter:    new(3 * time.Hour),
	}

	g.Expect(cluster.PatienceFor(reasonDefragmenting)).To(Equal(time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceFor(reasonSnapshotting)).To(Equal(2*time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceFor(reasonQuorumLost)).To(Equal(3*time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceFor(reasonRolling)).To(Equal(outcome.DefaultPatience))

	cluster.Maintenance.DefragmentTimeout = math.MaxInt64
	g.Expect(cluster.PatienceFor(reasonDefragmenting)).To(Equal(cluster.Maintenance.DefragmentTimeout))

	cluster.Intent.Move = &Move{}
	g.Expect(cluster.PatienceFor(reasonRolling)).To(Equal(ManualActionPatience))

	cluster.Intent = Intent{Recovery: &Recovery{}}
	g.Expect(cluster.PatienceFor(reasonRolling)).To(Equal(recoveryPatience), "a rollout waits for the recovery")
}
