package membermodel_test

import (
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// joinSoleHost has three members join a cluster of one, and also returns that host. The host alone is then no quorum.
func joinSoleHost(t *testing.T, version string) (*operatedCluster, *agentpods.Pod) {
	cluster := agentpods.NewCluster(t, version)

	hosts := cluster.Found(1)
	hosts[0].PutKeys(5)

	operated := joinCluster(t, cluster, describeExisting(cluster, hosts))

	return operated, hosts[0]
}

func TestJoinedMembersThatAllStopAtOnceGiveTheClusterBack(t *testing.T) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()

			operated, host := joinSoleHost(t, version)

			var stopping sync.WaitGroup
			for _, pod := range operated.pods {
				stopping.Go(pod.Stop)
			}

			stopping.Wait()

			host.Await(HaveField("Members", HaveLen(1)))
			host.PutKeys(6)
			operated.Expect(host.CountKeys()).To(Equal(6))
		})
	}
}

func TestARestartedMemberJoinsAgainAndStaysOnceTheHostsAreGone(t *testing.T) {
	t.Parallel()

	operated, _ := joinSoleHost(t, "3.6")
	pod := operated.pods[1]

	// While the host is a voter, a member leaves when it stops, and has to join again.
	operated.restart(1)
	operated.settle()
	operated.Expect(awaitServing(pod).Members).To(HaveLen(4))

	// Once the host has been removed, a restart keeps the member.
	operated.existing = nil
	operated.settle()
	id := awaitServing(pod).ID

	operated.restart(1)
	operated.Expect(awaitServing(pod).ID).To(Equal(id))
}
