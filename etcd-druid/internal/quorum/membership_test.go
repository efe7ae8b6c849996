package quorum_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// running is a settled cluster, whose last member leads.
func running(t *testing.T, replicas int) (*WithT, *life) {
	l := newLife(t, replicas)
	l.run()
	l.expectSettled()

	return NewWithT(t), l
}

func (l *life) scale(replicas int) []string {
	l.replicas = replicas
	steps := l.run()
	l.expectSettled()

	return steps
}

func blocked(reason, text string) OmegaMatcher {
	return And(HaveField("State", outcome.IsBlocked), HaveField("Reason", reason), HaveField("Message", ContainSubstring(text)))
}

func (l *life) verdict() outcome.Outcome {
	return outcome.Worst(quorum.Membership(l.observe()).Outcome, quorum.Rollout(l.observe()).Outcome)
}

func TestScalingGoesOneMemberAtATime(t *testing.T) {
	g, l := running(t, 5)
	g.Expect(l.scale(3)).To(Equal([]string{"LeadershipMoved 0", "MemberRemoved 4", "MemberRemoved 3"}))
	g.Expect(l.scale(5)).To(Equal([]string{"LearnerAdded 3", "LearnerPromoted 3", "LearnerAdded 4", "LearnerPromoted 4"}))
	g.Expect(l.scale(0)).To(BeEmpty())
	g.Expect(l.scale(5)).To(BeEmpty())
}

func TestWakingSmallerResumesTheRecordedMembersFirst(t *testing.T) {
	g, l := running(t, 3)
	l.scale(0)
	g.Expect(l.scale(1)).To(ContainElements("MemberRemoved 1", "MemberRemoved 2"))
	l.scale(0)
	l.replicas = 3
	g.Expect(l.observe().Intent.Size).To(Equal(1))
	l.scale(3)
}

func TestNothingIsFoundedWhileAVolumeIsUnseen(t *testing.T) {
	g := NewWithT(t)
	l := newLife(t, 3)
	l.stopNode(2)
	l.run()
	g.Expect(l.intent).To(BeZero())
	g.Expect(l.verdict().Message).To(ContainSubstring("etcd-2"))
}

func TestVolumesWinWhenTheRecordIsGone(t *testing.T) {
	g, l := running(t, 5)
	id := l.intent.ClusterID
	l.scale(0)
	l.model.Wipe(l.slots[0].volume)
	l.intent = quorum.Intent{}
	l.scale(1)
	g.Expect(l.intent).To(Equal(quorum.Intent{ClusterID: id, Size: 1}))
}

func TestEmptyVolumesNeverFoundASecondCluster(t *testing.T) {
	for lost, expected := range map[int]OmegaMatcher{
		2: blocked("QuorumLost", "2 of 3 volumes"),
		3: blocked("AllVolumesEmpty", "delete the Etcd"),
	} {
		g, l := running(t, 3)
		for _, slot := range l.slots[:lost] {
			l.model.Wipe(slot.volume)
		}

		g.Expect(l.run()).To(BeEmpty())
		g.Expect(l.verdict()).To(expected)
	}
}

func TestAFounderThatIsWipedBeforeTheFirstQuorumDoesNotFoundAgain(t *testing.T) {
	g := NewWithT(t)

	l := newLife(t, 1)
	for len(l.model.Members()) == 0 {
		l.kubernetes(0)
		l.operate(quorum.Membership)
		l.model.Tick()
	}

	g.Expect(l.intent.ClusterID).To(BeZero())
	l.model.Wipe(l.slots[0].volume)
	l.run()
	g.Expect(l.verdict()).To(blocked("AllVolumesEmpty", "founded before"))
}

func TestALostMemberIsReplaced(t *testing.T) {
	replaced := []string{"MemberRemoved 1", "LearnerAdded 1", "LearnerPromoted 1"}
	g, l := running(t, 3)
	l.model.Wipe(l.slots[1].volume)
	g.Expect(l.run()).To(Equal(replaced))
	l.model.Corrupt(l.slots[1].volume)
	g.Expect(l.run()).To(Equal(replaced))
	l.slots[1].claimDeleted = true
	g.Expect(l.run()).To(Equal(append([]string{"MemberRestarted 1"}, replaced...)))
	l.model.Stop(l.slots[1].uid)
	l.slots[1].claimLost = true
	g.Expect(l.run()).To(Equal([]string{"MemberRemoved 1", "ClaimDeleted 1", "MemberRestarted 1", "LearnerAdded 1", "LearnerPromoted 1"}))
	l.expectSettled()
}

func TestASilentMemberIsNotALostOne(t *testing.T) {
	g, l := running(t, 3)
	l.stopNode(1)
	l.revision++
	g.Expect(l.run()).To(BeEmpty())
	g.Expect(l.verdict().Reason).To(Equal("MemberUnreachable"))
}

func TestDamagedDataStaysWhenItIsTheOnlyCopy(t *testing.T) {
	g, l := running(t, 1)
	l.model.Corrupt(l.slots[0].volume)
	l.run()
	g.Expect(l.observe().Slots[0].Report.Volume).To(Equal(member.VolumeDamaged))
	g.Expect(l.verdict()).To(blocked("QuorumLost", "fails verification"))
}

func TestDeletedClaimsAreReleasedOnlyWhenTheClusterCanSpareThem(t *testing.T) {
	g, l := running(t, 1)
	l.slots[0].claimDeleted = true
	g.Expect(l.run()).To(BeEmpty())
	g.Expect(l.verdict()).To(blocked("VolumeDeleted", "raise spec.replicas"))
	l.scale(3)

	for i := range 3 {
		l.slots[i].claimDeleted = true
	}

	l.run()
	l.expectSettled()
}

func TestAnotherClustersVolumeIsStoppedAndKept(t *testing.T) {
	g, l := running(t, 3)
	c := l.observe()
	c.Slots[1].Report = &member.Report{
		Volume:    member.VolumeData,
		Token:     "t",
		ID:        98,
		ClusterID: 99,
		Running:   true,
		Leader:    true,
		PeerURLs:  urlsOf(1),
		Members:   []member.Peer{{ID: 98}},
	}

	halt := member.Order{Verb: member.Halt, Token: "t"}
	g.Expect(quorum.Membership(c).Step.Orders).To(Equal(map[int]member.Order{1: halt}))

	c.Slots[1].Pod.Order = halt
	g.Expect(quorum.Membership(c).Step).To(HaveField("Verb", quorum.Remove))
	g.Expect(l.take(*quorum.Membership(c).Step)).To(Succeed())
	stray := c.Slots[1]
	c = l.observe()
	c.Slots[1] = stray
	g.Expect(quorum.Membership(c).Step).To(BeNil())
	g.Expect(quorum.Membership(c).Outcome).To(blocked("ClusterIDMismatch", "claim-etcd-1 holds cluster 63"))
}

func TestAMemberAddedByHandIsReportedAndLeft(t *testing.T) {
	g, l := running(t, 3)
	g.Expect(l.take(quorum.Step{
		Verb:     quorum.AddLearner,
		PeerURLs: []string{"http://elsewhere:2380"},
		Expect:   l.model.Members(),
	})).To(Succeed())

	g.Expect(l.run()).To(BeEmpty())
	g.Expect(l.verdict()).To(blocked("UnknownMember", "etcdctl member remove"))
}

func TestAnAnswerFromAnotherPodIsIgnored(t *testing.T) {
	model := membermodel.New()
	model.Start(membermodel.Pod{UID: "successor", Host: "a", Volume: "v"})
	model.Start(membermodel.Pod{UID: "right", Host: "b", Volume: "w"})
	reports := quorum.Survey(t.Context(), model, quorum.Agents{"predecessor": "a:1", "right": "b:1", "silent": "c:1"})
	NewWithT(t).Expect(reports).To(And(HaveLen(1), HaveKey("right")))
}

func TestAnOldRecordCostsNoMember(t *testing.T) {
	for _, hibernated := range []bool{false, true} {
		g, l := running(t, 3)
		if hibernated {
			l.scale(0)
		}

		l.intent.Size = 1
		l.recordIsOld = hibernated
		g.Expect(l.scale(1)).To(ContainElements("MemberRemoved 1", "MemberRemoved 2"))
	}
}

func TestScalingInFirstReplacesADeletedClaimThatWouldStay(t *testing.T) {
	g, l := running(t, 3)
	l.slots[0].claimDeleted = true
	g.Expect(l.scale(1)[:4]).To(Equal([]string{"MemberRestarted 0", "MemberRemoved 0", "LearnerAdded 0", "LearnerPromoted 0"}))
}

func TestHibernatingDoesNotReleaseADeletedClaim(t *testing.T) {
	g, l := running(t, 1)
	l.slots[0].claimDeleted = true
	l.replicas = 0
	l.run()
	g.Expect(l.observe().Quorate()).To(BeTrue())
	g.Expect(l.verdict()).To(blocked("VolumeDeleted", "stopping pod etcd-0 would lose it"))
	l.scale(3)
	l.scale(0)
}

func TestScalingOutWithAMemberDownNamesThatMember(t *testing.T) {
	g, l := running(t, 3)
	l.stopNode(1)
	l.replicas = 5
	l.run()
	c := l.observe()
	c.Patience = time.Second
	g.Expect(quorum.Membership(c).Step).To(BeNil())
	g.Expect(quorum.Membership(c).Outcome).To(blocked("MemberUnreachable", "pod etcd-1"))
}

func TestALoneMemberThatOutlivesItsFilesIsAnEmergency(t *testing.T) {
	g, l := running(t, 1)
	c := l.observe()
	c.Slots[0].Report.Volume, c.Slots[0].Pod.Outdated = member.VolumeDamaged, true
	g.Expect(quorum.Membership(c).Outcome).To(blocked("DataDamaged", "take a snapshot"))
	g.Expect(quorum.Rollout(c).Step).To(BeNil())
}

func TestAMemberThatLeftOutOfOrderHoldsUpNoReplacement(t *testing.T) {
	_, l := running(t, 5)
	l.model.Stop(l.slots[0].uid)
	l.slots[0].claimLost = true
	l.replicas = 3
	l.stopNode(3)
	l.operate(quorum.Membership)
	l.calm()
}
