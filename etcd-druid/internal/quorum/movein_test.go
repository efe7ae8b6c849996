package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

func beside(t failer, replicas int, hosts ...string) *life {
	l := newLife(t, replicas)
	l.model.StartElsewhere(membermodel.DefaultVersion, hosts...)

	l.existing = &quorum.Existing{}
	for _, name := range hosts {
		l.existing.Endpoints = append(l.existing.Endpoints, "http://"+name+":2379")
		l.existing.Members = append(l.existing.Members, member.Peer{
			Name:     name,
			PeerURLs: []string{"http://" + name + ":2380"},
		})
	}

	return l
}

func TestHostsStayUntilTheSpecDropsThem(t *testing.T) {
	g := NewWithT(t)
	l := beside(t, 3, "a", "b", "c")
	l.run()
	g.Expect(l.model.Members()).To(HaveLen(6))
	g.Expect(l.intent.Move.Joined).To(BeTrue())
	g.Expect(l.observe().Slots[0].Report.Leader).To(BeTrue())
	g.Expect(quorum.Membership(l.observe()).Done()).To(BeTrue())

	l.revision++
	g.Expect(l.run()).To(BeEmpty(), "no restart while the hosts' health is unknown")
	l.existing.Members = l.existing.Members[1:]
	g.Expect(l.run()).To(HaveLen(1))
	g.Expect(l.model.Members()).NotTo(ContainElement(HaveField("Name", "a")))
	l.existing = nil
	l.run()
	l.expectSettled()
	g.Expect(l.intent.Move).To(BeNil())
}

func TestAClusterThatIsNotAsDescribedIsLeftAlone(t *testing.T) {
	for cause, spoil := range map[string]func(*life){
		"connection refused":   func(l *life) { l.existing.Endpoints = []string{"http://nowhere:2379"} },
		`lacks member "a"`:     func(l *life) { l.existing.Members = l.existing.Members[1:] },
		`no member "a"`:        func(l *life) { l.existing.Members[0].PeerURLs = []string{"http://a:1"} },
		"with an image of 3.6": func(l *life) { l.version = "3.7.4" },
		"quota is too small":   func(l *life) { l.model.Grow(l.quota, 0) },
	} {
		t.Run(cause, func(t *testing.T) {
			g := NewWithT(t)
			l := beside(t, 3, "a", "b")
			spoil(l)
			l.run()
			g.Expect(quorum.Membership(l.observe()).Outcome).To(blockedWith(cause))
			g.Expect(l.model.Members()).To(HaveLen(2))
			g.Expect(l.intent).To(BeZero())
		})
	}
}

func TestADeadHostDoesNotHoldUpTheRemovalOfTheOthers(t *testing.T) {
	for _, dead := range []string{"a", "b", "c"} {
		l := beside(t, 1, "a", "b", "c")
		l.run()
		l.model.Stop(dead)
		l.existing = nil
		l.calm()
	}
}

func TestLeavingWaitsForMembersThatAreDown(t *testing.T) {
	l := beside(t, 3, "a", "b", "c")
	l.run()

	for i := range 3 {
		l.stopNode(i)
	}

	NewWithT(t).Expect(quorum.Leave(l.observe()).Message).To(ContainSubstring("may have no quorum without them"))
}

// The deletion of a namespace, or one in the foreground, stops the pods without asking the operator.
func TestPodsThatGoFirstLeaveTheHostsAQuorumAndTheDeletionEnds(t *testing.T) {
	g := NewWithT(t)
	l := beside(t, 3, "a")
	l.run()

	l.setIsGone = true
	for i := range 3 {
		l.runSlot(i, false)
	}

	l.operate(quorum.Leave)

	g.Expect(l.model.Members()).To(ConsistOf(HaveField("Name", "a")))
	g.Expect(quorum.Leave(l.observe()).Done()).To(BeTrue())
}

func TestADeletionEndsIfThePodsGoRightAfterTheLastMemberHasLeft(t *testing.T) {
	l := beside(t, 3, "a", "b", "c")
	l.run()

	for len(l.model.Members()) > 3 {
		l.model.Tick()
		l.operate(quorum.Leave)
	}

	l.setIsGone = true
	for i := range 3 {
		l.runSlot(i, false)
	}

	l.operate(quorum.Leave)

	NewWithT(t).Expect(quorum.Leave(l.observe()).Done()).To(BeTrue())
}

func TestLeavingGivesTheHostsTheirClusterBack(t *testing.T) {
	g := NewWithT(t)
	l := beside(t, 3, "a")
	l.run()

	for range 20 {
		l.model.Tick()
		l.operate(quorum.Leave)
	}

	g.Expect(quorum.Leave(l.observe()).Done()).To(BeTrue())
	g.Expect(l.model.Members()).To(ConsistOf(HaveField("Name", "a")))

	l.intent = quorum.Intent{}
	l.run()
	g.Expect(l.model.Members()).To(HaveLen(4), "a new Etcd joins from the volumes that were left")
}

// Whichever of its pods restart or lose their volume on the way in, an Etcd founds nothing, and gets there.
func TestNoHistoryDerailsAMove(t *testing.T) {
	fixHistories(t)

	rapid.Check(t, func(t *rapid.T) {
		slot := rapid.IntRange(0, 2)
		wiped := false
		l := beside(t, rapid.IntRange(1, 3).Draw(t, "replicas"), "a", "b", "c")
		t.Repeat(map[string]func(*rapid.T){
			"evict":      func(t *rapid.T) { l.deletePod(slot.Draw(t, "slot")) },
			"kubernetes": func(t *rapid.T) { l.kubernetes(slot.Draw(t, "slot")) },
			"wipe": func(t *rapid.T) {
				if volume := l.slots[slot.Draw(t, "slot")].volume; volume != "" && !wiped {
					l.model.Wipe(volume)
					wiped = true
				}
			},
			"rounds": func(t *rapid.T) {
				for range rapid.IntRange(1, 8).Draw(t, "rounds") {
					l.round()
				}
			},
		})

		l.run()

		if l.intent.Move == nil || !l.intent.Move.Joined {
			t.Fatalf("not joined: %s\n%s", quorum.Membership(l.observe()).Message, l.model.State())
		}

		l.existing = nil
		l.calm()
	})
}
