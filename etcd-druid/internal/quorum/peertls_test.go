package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestPeersChangeToTLSOneAtATime(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.enablePeerTLS()
	steps := sim.run()

	// The first rollout has three restarts, and one move of the leadership.
	firstRollout := steps[:4]
	g.Expect(stepsWithVerb(firstRollout, quorum.RestartPod)).To(HaveLen(3))

	g.Expect(steps[4:]).To(Equal([]string{
		"PeerURLsUpdated 2",
		"MemberRestarted 2",
		"PeerURLsUpdated 1",
		"MemberRestarted 1",
		"LeadershipMoved 1",
		"PeerURLsUpdated 0",
		"MemberRestarted 0",
	}))
	sim.expectSettled()
}

func TestPeerTLSThatFailsGoesNoFurtherThanOneMember(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.model.BreakPeerTLS(true)
	sim.enablePeerTLS()
	steps := sim.run()
	g.Expect(stepsWithVerb(steps, quorum.UpdatePeerURLs)).To(HaveLen(1))
	g.Expect(sim.membership()).To(beBlockedWith("the certificate is refused"))

	sim.model.BreakPeerTLS(false)
	steps = sim.run()
	g.Expect(stepsWithVerb(steps, quorum.UpdatePeerURLs)).To(HaveLen(2))
	sim.expectSettled()
}
