package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestAHibernationIsRecordedInTheStoreBeforeTheMembersStop(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	sim.replicas = 0
	cluster := sim.observe()

	g.Expect(cluster.Pods()).To(Equal(3))
	g.Expect(quorum.Backups(cluster).Step.Requests).To(HaveEach(HaveField("Snapshot.Hibernate", true)))

	sim.run()
	sim.expectSettled()
}

func TestAStoreThatIsDownDoesNotPreventAHibernation(t *testing.T) {
	sim := backedUpCluster(t, 3)
	sim.model.CutOffStores(true)

	sim.replicas = 0
	sim.run()

	sim.expectSettled()
}
