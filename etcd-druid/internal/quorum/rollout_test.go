package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestTheLeaderRestartsLastAndHandsOverFirst(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.editTemplate()
	steps := sim.run()

	g.Expect(steps).To(Equal([]string{
		"MemberRestarted 1",
		"MemberRestarted 0",
		"LeadershipMoved 0",
		"MemberRestarted 2",
	}))
	sim.expectSettled()
}

func TestABadImageStopsAfterOneMemberAndRevertingRecovers(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)
	goodRevision := sim.revision

	sim.editToBadImage()
	steps := sim.run()
	g.Expect(steps).To(Equal([]string{"MemberRestarted 1"}))
	g.Expect(sim.status()).To(beBlocked("PodNotRunning", "pod etcd-1 does not run: the image cannot be pulled"))

	sim.revision = goodRevision
	steps = sim.run()
	g.Expect(steps).To(Equal([]string{"MemberRestarted 1"}))
	sim.expectSettled()
}

func TestABadImageDoesNotSpreadToAMemberThatIsMerelyStarting(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.editToBadImage()
	sim.run()
	sim.model.Stop(sim.slots[0].podUID)

	sim.steps = nil
	sim.operate(quorum.Rollout)

	g.Expect(sim.steps).To(BeEmpty())
}

func TestTheUnhealthyGoFirstEvenWithoutAQuorum(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	// An eviction gives the bad image to a second pod.
	sim.editToBadImage()
	sim.run()
	sim.deletePod(0)
	sim.run()
	g.Expect(sim.observe().Quorate()).To(BeFalse())

	sim.editTemplate()
	steps := sim.run()

	g.Expect(steps[:2]).To(ConsistOf("MemberRestarted 0", "MemberRestarted 1"))
	sim.expectSettled()
}

func TestAVoterThatDoesNotServeYetMayHoldTheQuorum(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.stopNode(0)
	sim.editTemplate()

	cluster := sim.observe()
	cluster.Slots[1].Report.Members = nil
	cluster.Slots[1].Pod.Ready = false

	g.Expect(quorum.Rollout(cluster).Step).To(BeNil())
}

func TestMembersThatRunWithAProblemRestartOneAtATime(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.editTemplate()
	sim.deletePod(2)

	cluster := sim.observe()
	for ordinal := range 2 {
		slot := &cluster.Slots[ordinal]
		slot.Report.Members = nil
		slot.Report.Problem = "the certificate has expired"
		slot.Pod.Ready = false
	}

	g.Expect(quorum.Rollout(cluster).Step).To(BeNil())
}
