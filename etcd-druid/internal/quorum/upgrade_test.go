package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestCheckUpgrade(t *testing.T) {
	for _, c := range []struct{ oldest, to, refusal string }{
		{"3.5.32", "v3.6.0", ""},
		{"3.6.11", "v3.7.4-arm64", ""},
		{"3.6.9", "v3.6.1", ""},
		{"3.5.1", "latest", ""},
		{"", "v3.7", ""},
		{"3.5.31", "v3.6.17", "needs every member on 3.5.32 or later, and one runs 3.5.31"},
		{"3.6.10", "v3.7", "needs every member on 3.6.11 or later"},
		{"3.5.36", "v3.7.4", "go to 3.6 first"},
		{"3.6.17", "v3.5.36", "3.5 cannot open their data"},
	} {
		err := quorum.CheckUpgrade(member.ParseVersion(c.oldest), member.ParseVersion(c.to))
		if c.refusal == "" {
			NewWithT(t).Expect(err).To(Succeed())
		} else {
			NewWithT(t).Expect(err).To(MatchError(ContainSubstring(c.refusal)))
		}
	}
}

func (l *life) install(version string) {
	l.version = version
	l.revision = l.revision + 1
}

func on(version string) func(*life) { return func(l *life) { l.version = version } }

func TestEachMinorUpgradeBeginsWithASnapshot(t *testing.T) {
	g, l := settled(t, 3, on("3.5.31"))
	l.install("3.5.36")
	g.Expect(only(l.run(), member.Save)).To(BeEmpty())

	for _, version := range []string{"3.6.17", "3.7.4"} {
		l.install(version)
		steps := l.run()
		g.Expect(steps[0]).To(Equal("Save 0"))
		g.Expect(only(steps, quorum.RestartPod)).To(HaveLen(3))
		g.Expect(l.observe().Oldest().String()).To(Equal(version))
		g.Expect(l.intent.Snapshotted).To(BeEmpty())
		l.expectSettled()
	}
}

func TestAnUpgradeWaitsForItsSnapshotInTheStore(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.model.CutOffStores(true)
	l.install("3.7.4")
	g.Expect(l.run()).To(BeEmpty())
	g.Expect(quorum.Rollout(l.observe()).Outcome).To(blockedWith("skip-spec-update-snapshot"))
	l.model.CutOffStores(false)
	g.Expect(only(l.run(), quorum.RestartPod)).To(HaveLen(3))
	l.expectSettled()
}

func TestTheRolloutRefusesWhatTheEditShouldHave(t *testing.T) {
	for from, to := range map[string]string{"3.5.31": "3.6.17", "3.5.36": "3.7.4", "3.6.17": "3.5.36"} {
		g, l := settled(t, 3, on(from))
		l.install(to)
		g.Expect(l.run()).To(BeEmpty())
		g.Expect(quorum.Rollout(l.observe()).Outcome).To(blockedWith("spec.etcd.image"))
	}
}

func TestGoingBackWhileVersionsAreMixed(t *testing.T) {
	g, l := settled(t, 3, on("3.5.36"))
	l.install("3.6.17")

	for len(only(l.steps, quorum.RestartPod)) < 2 {
		l.round()
	}

	l.version = "3.5.36"
	l.revision = l.revision - 1
	g.Expect(only(l.run(), member.Save)).To(BeEmpty())
	g.Expect(l.observe().Oldest().String()).To(Equal("3.5.36"))
	l.expectSettled()
}

func TestPeersChangeToTLSOneAtATime(t *testing.T) {
	g, l := settled(t, 3)
	l.peerTLS = true
	l.revision = l.revision + 1
	steps := l.run()
	g.Expect(only(steps[:4], quorum.RestartPod)).To(HaveLen(3))
	g.Expect(steps[4:]).To(Equal([]string{
		"PeerURLsUpdated 2", "MemberRestarted 2", "PeerURLsUpdated 1", "MemberRestarted 1", "LeadershipMoved 1", "PeerURLsUpdated 0", "MemberRestarted 0",
	}))
	l.expectSettled()
}

func TestPeerTLSThatFailsGoesNoFurtherThanOneMember(t *testing.T) {
	g, l := settled(t, 3)
	l.model.BreakPeerTLS(true)
	l.peerTLS = true
	l.revision = l.revision + 1
	g.Expect(only(l.run(), quorum.UpdatePeerURLs)).To(HaveLen(1))
	g.Expect(quorum.Membership(l.observe()).Outcome).To(blockedWith("the certificate is refused"))
	l.model.BreakPeerTLS(false)
	g.Expect(only(l.run(), quorum.UpdatePeerURLs)).To(HaveLen(2))
	l.expectSettled()
}
