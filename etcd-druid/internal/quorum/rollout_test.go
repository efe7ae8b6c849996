package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestTheLeaderRestartsLastAndHandsOverFirst(t *testing.T) {
	g, l := running(t, 3)
	l.revision++
	g.Expect(l.run()).To(Equal([]string{"MemberRestarted 1", "MemberRestarted 0", "LeadershipMoved 0", "MemberRestarted 2"}))
	l.expectSettled()
}

func TestABadImageStopsAfterOneMemberAndRevertingRecovers(t *testing.T) {
	g, l := running(t, 3)
	l.revision = 2
	l.broken = 2
	g.Expect(l.run()).To(Equal([]string{"MemberRestarted 1"}))
	g.Expect(l.verdict()).To(blocked("PodNotRunning", "pod etcd-1 does not run: the image cannot be pulled"))

	l.revision = 1
	g.Expect(l.run()).To(Equal([]string{"MemberRestarted 1"}))
	l.expectSettled()
}

func TestABadImageDoesNotSpreadToAMemberThatIsMerelyStarting(t *testing.T) {
	g, l := running(t, 3)
	l.revision = 2
	l.broken = 2
	l.run()
	l.model.Stop(l.slots[0].uid)
	l.steps = nil
	l.operate(quorum.Rollout)
	g.Expect(l.steps).To(BeEmpty())
}

func TestTheUnhealthyGoFirstEvenWithoutAQuorum(t *testing.T) {
	g, l := running(t, 3)
	l.revision = 2
	l.broken = 2
	l.run()
	l.deletePod(0)
	l.run()
	g.Expect(l.observe().Quorate()).To(BeFalse())

	l.revision = 3
	g.Expect(l.run()[:2]).To(ConsistOf("MemberRestarted 0", "MemberRestarted 1"))
	l.expectSettled()
}

func TestAVoterThatDoesNotServeYetMayHoldTheQuorum(t *testing.T) {
	g, l := running(t, 3)
	l.stopNode(0)
	l.revision++
	c := l.observe()
	c.Slots[1].Report.Members, c.Slots[1].Pod.Ready = nil, false
	g.Expect(quorum.Rollout(c).Step).To(BeNil())
}

func TestMembersThatRunWithAProblemRestartOneAtATime(t *testing.T) {
	g, l := running(t, 3)
	l.revision++
	l.deletePod(2)

	c := l.observe()
	for i := range 2 {
		c.Slots[i].Report.Members, c.Slots[i].Report.Problem, c.Slots[i].Pod.Ready = nil, "the certificate has expired", false
	}

	g.Expect(quorum.Rollout(c).Step).To(BeNil())
}
