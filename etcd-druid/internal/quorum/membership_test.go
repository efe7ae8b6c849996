package quorum_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/membermodel"
)

func TestScalingGoesOneMemberAtATime(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 5)

	steps := sim.scale(3)
	g.Expect(steps).To(Equal([]string{"LeadershipMoved 0", "MemberRemoved 4", "MemberRemoved 3"}))

	steps = sim.scale(5)
	g.Expect(steps).To(Equal([]string{"LearnerAdded 3", "LearnerPromoted 3", "LearnerAdded 4", "LearnerPromoted 4"}))

	steps = sim.scale(0)
	g.Expect(steps).To(BeEmpty(), "hibernating removes no member")

	steps = sim.scale(5)
	g.Expect(steps).To(BeEmpty(), "waking up adds no member")
}

func TestWakingSmallerResumesTheRecordedMembersFirst(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.scale(0)
	steps := sim.scale(1)
	g.Expect(steps).To(ContainElements("MemberRemoved 1", "MemberRemoved 2"))

	sim.scale(0)
	g.Expect(sim.intent.Size).To(Equal(1))

	sim.scale(3)
}

func TestNothingIsFoundedWhileAVolumeIsUnknown(t *testing.T) {
	g := NewWithT(t)
	sim := newSimulation(t, 3)

	sim.stopNode(2)
	sim.run()

	g.Expect(sim.intent).To(BeZero())
	g.Expect(sim.status().Message).To(ContainSubstring("etcd-2"))
}

func TestALostIntentIsRebuiltFromTheVolumes(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 5)
	clusterID := sim.intent.ClusterID

	sim.scale(0)
	sim.wipe(0)
	sim.intent = quorum.Intent{}
	sim.scale(1)

	g.Expect(sim.intent).To(Equal(quorum.Intent{ClusterID: clusterID, Size: 1}))
}

func TestEmptyVolumesNeverFoundASecondCluster(t *testing.T) {
	tests := []struct {
		name  string
		wiped []int
		want  OmegaMatcher
	}{
		{name: "most volumes", wiped: []int{0, 1}, want: beBlocked("QuorumLost", "2 of 3 volumes")},
		{name: "all volumes", wiped: []int{0, 1, 2}, want: beBlocked("AllVolumesEmpty", "delete the Etcd")},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, 3)

			sim.wipe(test.wiped...)
			steps := sim.run()

			g.Expect(steps).To(BeEmpty())
			g.Expect(sim.status()).To(test.want)
		})
	}
}

func TestAFounderThatIsWipedBeforeTheFirstQuorumDoesNotFoundAgain(t *testing.T) {
	g := NewWithT(t)
	sim := newSimulation(t, 1)

	for len(sim.model.Members()) == 0 {
		sim.runKubernetes(0)
		sim.operate(quorum.Membership)
		sim.model.Tick()
	}

	g.Expect(sim.intent.ClusterID).To(BeZero())

	sim.wipe(0)
	sim.run()

	g.Expect(sim.status()).To(beBlocked("AllVolumesEmpty", "founded before"))
}

func TestALostMemberIsReplaced(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.wipe(1)
	steps := sim.run()
	g.Expect(steps).To(Equal([]string{"MemberRemoved 1", "LearnerAdded 1", "LearnerPromoted 1"}))

	sim.corrupt(1)
	steps = sim.run()
	g.Expect(steps).To(Equal([]string{"MemberRemoved 1", "LearnerAdded 1", "LearnerPromoted 1"}))

	sim.slots[1].claimDeleted = true
	steps = sim.run()
	g.Expect(steps).To(Equal([]string{"MemberRestarted 1", "MemberRemoved 1", "LearnerAdded 1", "LearnerPromoted 1"}))

	sim.loseClaim(1)
	steps = sim.run()
	g.Expect(steps).To(Equal([]string{
		"MemberRemoved 1",
		"ClaimDeleted 1",
		"MemberRestarted 1",
		"LearnerAdded 1",
		"LearnerPromoted 1",
	}))

	sim.expectSettled()
}

func TestAMemberThatDoesNotAnswerIsNotLost(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.stopNode(1)
	sim.editTemplate()
	steps := sim.run()

	g.Expect(steps).To(BeEmpty())
	g.Expect(sim.status().Reason).To(Equal("MemberUnreachable"))
}

func TestDamagedDataStaysWhenItIsTheOnlyCopy(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 1)

	sim.corrupt(0)
	sim.run()

	g.Expect(sim.observe().Slots[0].Report.Volume).To(Equal(member.VolumeDamaged))
	g.Expect(sim.status()).To(beBlocked("QuorumLost", "fails verification"))
}

func TestDeletedClaimsAreReleasedOnlyWhenTheClusterCanSpareThem(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 1)

	sim.slots[0].claimDeleted = true
	steps := sim.run()
	g.Expect(steps).To(BeEmpty())
	g.Expect(sim.status()).To(beBlocked("VolumeDeleted", "raise spec.replicas"))

	sim.scale(3)

	for ordinal := range 3 {
		sim.slots[ordinal].claimDeleted = true
	}

	sim.run()
	sim.expectSettled()
}

func TestAnotherClustersVolumeIsStoppedAndKept(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	cluster := sim.observe()
	cluster.Slots[1].Report = &member.Report{
		Volume:    member.VolumeData,
		Token:     "t",
		ID:        0x62,
		ClusterID: 0x63,
		Running:   true,
		Leader:    true,
		PeerURLs:  []string{plainPeerURL(1)},
		Members:   []member.Peer{{ID: 0x62}},
	}

	// First, the other cluster's member is halted.
	halt := member.Order{Verb: member.Halt, Token: "t"}
	g.Expect(quorum.Membership(cluster).Step.Orders).To(Equal(map[int]member.Order{1: halt}))

	// Then the member whose volume it has replaced is removed.
	cluster.Slots[1].Pod.Order = halt
	removal := quorum.Membership(cluster).Step
	g.Expect(removal).To(HaveField("Verb", quorum.Remove))
	g.Expect(sim.takeStep(*removal)).To(Succeed())

	// The volume itself is left to a person.
	foreignSlot := cluster.Slots[1]
	cluster = sim.observe()
	cluster.Slots[1] = foreignSlot

	decision := quorum.Membership(cluster)
	g.Expect(decision.Step).To(BeNil())
	g.Expect(decision.Outcome).To(beBlocked("ClusterIDMismatch", "claim-etcd-1 holds cluster 63"))
}

func TestAMemberAddedByHandIsReportedAndLeft(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	byHand := quorum.Step{
		Verb:     quorum.AddLearner,
		PeerURLs: []string{"http://elsewhere:2380"},
		Expect:   sim.model.Members(),
	}
	g.Expect(sim.takeStep(byHand)).To(Succeed())

	steps := sim.run()

	g.Expect(steps).To(BeEmpty())
	g.Expect(sim.status()).To(beBlocked("UnknownMember", "etcdctl member remove"))
}

func TestAnAnswerFromAnotherPodIsIgnored(t *testing.T) {
	g := NewWithT(t)

	model := membermodel.New()
	model.Start(membermodel.Pod{UID: "successor", Host: "a", Volume: "v"})
	model.Start(membermodel.Pod{UID: "right", Host: "b", Volume: "w"})

	agents := quorum.Agents{"predecessor": "a:1", "right": "b:1", "silent": "c:1"}
	reports := quorum.CollectReports(t.Context(), model, agents)

	g.Expect(reports).To(HaveLen(1))
	g.Expect(reports).To(HaveKey("right"))
}

func TestAnOldCopyOfTheIntentCostsNoMember(t *testing.T) {
	t.Run("running", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3)

		sim.intent.Size = 1
		steps := sim.scale(1)

		g.Expect(steps).To(ContainElements("MemberRemoved 1", "MemberRemoved 2"))
	})

	t.Run("hibernated", func(t *testing.T) {
		g := NewWithT(t)
		sim := settledCluster(t, 3)
		sim.scale(0)

		sim.intent.Size = 1
		sim.intentIsOldCopy = true
		steps := sim.scale(1)

		g.Expect(steps).To(ContainElements("MemberRemoved 1", "MemberRemoved 2"))
	})
}

func TestScalingInFirstReplacesADeletedClaimThatWouldStay(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.slots[0].claimDeleted = true
	steps := sim.scale(1)

	replacement := []string{"MemberRestarted 0", "MemberRemoved 0", "LearnerAdded 0", "LearnerPromoted 0"}
	g.Expect(steps[:len(replacement)]).To(Equal(replacement))
}

func TestHibernatingDoesNotReleaseADeletedClaim(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 1)

	sim.slots[0].claimDeleted = true
	sim.replicas = 0
	sim.run()

	g.Expect(sim.observe().Quorate()).To(BeTrue())
	g.Expect(sim.status()).To(beBlocked("VolumeDeleted", "stopping pod etcd-0 would lose it"))

	// The remedy in that message works.
	sim.scale(3)
	sim.scale(0)
}

func TestScalingOutWithAMemberDownNamesThatMember(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3)

	sim.stopNode(1)
	sim.replicas = 5
	sim.run()

	cluster := sim.observe()
	cluster.NotReadyThreshold = time.Second
	decision := quorum.Membership(cluster)

	g.Expect(decision.Step).To(BeNil())
	g.Expect(decision.Outcome).To(beBlocked("MemberUnreachable", "pod etcd-1"))
}

func TestASoleMemberThatServesFromDamagedFilesIsNotRestarted(t *testing.T) {
	g := NewWithT(t)

	cluster := settledCluster(t, 1).observe()
	cluster.Slots[0].Report.Volume = member.VolumeDamaged
	cluster.Slots[0].Pod.Outdated = true

	g.Expect(quorum.Membership(cluster).Outcome).To(beBlocked("DataDamaged", "take a snapshot"))
	g.Expect(quorum.Rollout(cluster).Step).To(BeNil())
}

func TestAMemberThatLeftOutOfOrderHoldsUpNoReplacement(t *testing.T) {
	sim := settledCluster(t, 5)

	// Member 3 is down, so it is removed before member 4.
	sim.loseClaim(0)
	sim.replicas = 3
	sim.stopNode(3)
	sim.operate(quorum.Membership)

	sim.endFailuresAndSettle()
}
