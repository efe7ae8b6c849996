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
		Care:            Care{Timeout: time.Hour},
		SnapshotTimeout: 2 * time.Hour,
		RecoverAfter:    new(3 * time.Hour),
	}

	g.Expect(cluster.PatienceWith(reasonDefragmenting)).To(Equal(time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceWith(reasonSnapshotting)).To(Equal(2*time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceWith(reasonQuorumLost)).To(Equal(3*time.Hour + outcome.DefaultPatience))
	g.Expect(cluster.PatienceWith(reasonRolling)).To(Equal(outcome.DefaultPatience))

	cluster.Care.Timeout = math.MaxInt64
	g.Expect(cluster.PatienceWith(reasonDefragmenting)).To(Equal(cluster.Care.Timeout))

	cluster.Intent.Move = &Move{}
	g.Expect(cluster.PatienceWith(reasonRolling)).To(Equal(PatienceWithPeople))

	cluster.Intent = Intent{Recovery: &Recovery{}}
	g.Expect(cluster.PatienceWith(reasonRolling)).To(Equal(recoveryPatience), "a rollout waits for the recovery")
}
