package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

// joiningCluster returns an Etcd that has no pods yet, and whose spec says to join a running cluster of those hosts.
func joiningCluster(t testingT, replicas int, hosts ...string) *simulation {
	sim := newSimulation(t, replicas)
	sim.model.StartElsewhere(membermodel.DefaultVersion, hosts...)
	sim.existing = &quorum.Existing{}

	for _, name := range hosts {
		peer := member.Peer{Name: name, PeerURLs: []string{"http://" + name + ":2380"}}

		sim.existing.Endpoints = append(sim.existing.Endpoints, "http://"+name+":2379")
		sim.existing.Members = append(sim.existing.Members, peer)
	}

	return sim
}

func TestHostsStayUntilTheSpecDropsThem(t *testing.T) {
	g := NewWithT(t)
	sim := joiningCluster(t, 3, "a", "b", "c")

	sim.run()
	g.Expect(sim.model.Members()).To(HaveLen(6))
	g.Expect(sim.intent.Move.Joined).To(BeTrue())
	g.Expect(sim.observe().Slots[0].Report.Leader).To(BeTrue())
	g.Expect(sim.membership().Done()).To(BeTrue())

	sim.editTemplate()
	steps := sim.run()
	g.Expect(steps).To(BeEmpty(), "no restart while the hosts' health is unknown")

	sim.existing.Members = sim.existing.Members[1:]
	steps = sim.run()
	g.Expect(steps).To(HaveLen(1))
	g.Expect(sim.model.Members()).NotTo(ContainElement(HaveField("Name", "a")))

	sim.existing = nil
	sim.run()
	sim.expectSettled()
	g.Expect(sim.intent.Move).To(BeNil())
}

func TestAClusterThatIsNotAsDescribedIsLeftAlone(t *testing.T) {
	tests := []struct {
		spoil       func(*simulation)
		wantMessage string
	}{
		{
			spoil:       func(sim *simulation) { sim.existing.Endpoints = []string{"http://nowhere:2379"} },
			wantMessage: "connection refused",
		},
		{
			spoil:       func(sim *simulation) { sim.existing.Members = sim.existing.Members[1:] },
			wantMessage: `lacks member "a"`,
		},
		{
			spoil:       func(sim *simulation) { sim.existing.Members[0].PeerURLs = []string{"http://a:1"} },
			wantMessage: `no member "a"`,
		},
		{
			spoil:       func(sim *simulation) { sim.version = "3.7.4" },
			wantMessage: "with an image of 3.6",
		},
		{
			spoil:       func(sim *simulation) { sim.growKeys(sim.quota) },
			wantMessage: "quota is too small",
		},
	}

	for _, test := range tests {
		t.Run(test.wantMessage, func(t *testing.T) {
			g := NewWithT(t)
			sim := joiningCluster(t, 3, "a", "b")

			test.spoil(sim)
			sim.run()

			g.Expect(sim.membership()).To(beBlockedWith(test.wantMessage))
			g.Expect(sim.model.Members()).To(HaveLen(2))
			g.Expect(sim.intent).To(BeZero())
		})
	}
}

func TestADeadHostDoesNotHoldUpTheRemovalOfTheOthers(t *testing.T) {
	hosts := []string{"a", "b", "c"}

	for _, dead := range hosts {
		t.Run(dead, func(t *testing.T) {
			sim := joiningCluster(t, 1, hosts...)
			sim.run()

			sim.model.Stop(dead)
			sim.existing = nil

			sim.endFailuresAndSettle()
		})
	}
}

func TestLeavingWaitsForMembersThatAreDown(t *testing.T) {
	g := NewWithT(t)
	sim := joiningCluster(t, 3, "a", "b", "c")
	sim.run()

	for ordinal := range 3 {
		sim.stopNode(ordinal)
	}

	g.Expect(quorum.Leave(sim.observe()).Message).To(ContainSubstring("may have no quorum without them"))
}

// Deleting the namespace, or deleting the Etcd in the foreground, stops the pods before the operator can act.
func TestPodsThatGoFirstLeaveTheHostsAQuorumAndTheDeletionEnds(t *testing.T) {
	g := NewWithT(t)
	sim := joiningCluster(t, 3, "a")
	sim.run()

	sim.deleteStatefulSet()
	sim.operate(quorum.Leave)

	g.Expect(sim.model.Members()).To(ConsistOf(HaveField("Name", "a")))
	g.Expect(quorum.Leave(sim.observe()).Done()).To(BeTrue())
}

func TestADeletionEndsIfThePodsGoRightAfterTheLastMemberHasLeft(t *testing.T) {
	g := NewWithT(t)
	hosts := []string{"a", "b", "c"}
	sim := joiningCluster(t, 3, hosts...)
	sim.run()

	for len(sim.model.Members()) > len(hosts) {
		sim.model.Tick()
		sim.operate(quorum.Leave)
	}

	sim.deleteStatefulSet()
	sim.operate(quorum.Leave)

	g.Expect(quorum.Leave(sim.observe()).Done()).To(BeTrue())
}

func TestLeavingGivesTheHostsTheirClusterBack(t *testing.T) {
	g := NewWithT(t)
	sim := joiningCluster(t, 3, "a")
	sim.run()

	for range 20 {
		sim.model.Tick()
		sim.operate(quorum.Leave)
	}

	g.Expect(quorum.Leave(sim.observe()).Done()).To(BeTrue())
	g.Expect(sim.model.Members()).To(ConsistOf(HaveField("Name", "a")))

	sim.intent = quorum.Intent{}
	sim.run()
	g.Expect(sim.model.Members()).To(HaveLen(4), "a new Etcd joins from the volumes that were left")
}
