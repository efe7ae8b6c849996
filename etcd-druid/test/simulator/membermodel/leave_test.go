package membermodel_test

import (
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// One host is no quorum beside three guests.
func moveInBesideOneHost(t *testing.T, version string) (*operated, *agentpods.Pod) {
	cluster := agentpods.NewCluster(t, version)
	host := cluster.Found(1)[0]
	host.Put(5)

	existing := &quorum.Existing{
		Endpoints: []string{cluster.Config.Client.URL(host.Address)},
		Members:   []member.Peer{{Name: host.Name(), PeerURLs: []string{host.PeerURL()}}},
	}

	return operate(t, cluster, 1, existing), host
}

func TestGuestsThatAllStopAtOnceGiveTheClusterBack(t *testing.T) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			o, host := moveInBesideOneHost(t, version)

			var stopping sync.WaitGroup
			for _, guest := range o.pods {
				stopping.Go(guest.Stop)
			}

			stopping.Wait()

			host.Await(HaveField("Members", HaveLen(1)))
			host.Put(6)
			o.Expect(host.Count()).To(Equal(6))
		})
	}
}

func TestAGuestThatIsRestartedJoinsAgainAndStaysOnceTheHostsAreGone(t *testing.T) {
	t.Parallel()
	o, _ := moveInBesideOneHost(t, "3.6")
	serving := HaveField("Serving()", true)

	o.pods[1].Stop()
	o.start(1)
	o.settle()
	o.Expect(o.pods[1].Await(serving).Members).To(HaveLen(4))

	o.state.Existing = nil
	o.settle()
	id := o.pods[1].Await(serving).ID

	o.pods[1].Stop()
	o.start(1)
	o.Expect(o.pods[1].Await(serving).ID).To(Equal(id))
}
