package quorum_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestQuorumLossWaitsForATaskAndTakesTheNewestData(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	// The volumes get ahead of the store, and then two are lost.
	sim.model.CutOffStores(true)
	sim.write(2)
	sim.wipe(0, 1)
	sim.run()
	g.Expect(sim.membership()).To(beBlocked("QuorumLost", "config.recoverQuorum"))

	result := sim.runTask(recoverTask())
	g.Expect(result).To(BeNil())
	g.Expect(sim.membership()).To(beBlocked("StoreUnreachable", "skipBackup"))

	sim.model.CutOffStores(false)
	sim.run()
	g.Expect(sim.result).To(haveEnded(quorum.Succeeded, "revision 6 from the volume of etcd-2"))
	g.Expect(sim.result).To(haveEnded(quorum.Succeeded, "are lost"))
	sim.expectRecovered(6)
}

func TestBackupWinsOverASurvivorThatLags(t *testing.T) {
	tests := []struct {
		name         string
		skipBackup   bool
		wantRevision int64
	}{
		{name: "by default", wantRevision: 6},
		{name: "unless the task skips it", skipBackup: true, wantRevision: 4},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			sim := backedUpCluster(t, 3)

			// Member 0 misses two writes, and is then the only survivor.
			sim.stopNode(0)
			sim.write(2)
			sim.run()
			sim.wipe(1, 2)
			sim.startNodes()
			sim.run()

			result := sim.runTask(quorum.Task{Recover: &quorum.Recover{SkipBackup: test.skipBackup}})

			g.Expect(result).To(HaveField("Revision", test.wantRevision))
			sim.expectRecovered(test.wantRevision)
		})
	}
}

func TestUnreachableMemberIsNotTakenForLost(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)
	sim.recoverAfter = new(time.Second)

	sim.stopNode(2)
	sim.wipe(0, 1)
	sim.run()
	g.Expect(sim.intent.Recovery).To(BeNil())

	result := sim.runTask(recoverTask())
	g.Expect(result).To(BeNil())
	g.Expect(sim.membership().Message).To(ContainSubstring("has to see every volume: pod etcd-2"))

	sim.startNodes()
	sim.run()
	sim.expectRecovered(4)
}

func TestAutomaticRecoveryIsOptInAndWaitsItsTime(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	sim.recoverAfter = new(time.Hour)
	sim.wipe(1, 2)
	sim.run()
	g.Expect(sim.membership().Message).To(ContainSubstring("recovery begins after 1h"))

	sim.recoverAfter = new(time.Second)
	sim.run()
	sim.expectRecovered(4)
}

func TestAllVolumesEmptyComesBackFromAStoreThatAnswers(t *testing.T) {
	tests := []struct {
		name       string
		loseIntent bool
	}{
		{name: "the same Etcd"},
		{name: "a new Etcd", loseIntent: true},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			g := NewWithT(t)
			sim := backedUpCluster(t, 3)

			sim.model.CutOffStores(true)
			sim.wipe(0, 1, 2)

			if test.loseIntent {
				sim.intent = quorum.Intent{}
			}

			sim.run()
			g.Expect(sim.membership()).To(beBlockedBy("StoreUnreachable"))

			sim.model.CutOffStores(false)
			sim.run()
			sim.expectRecovered(4)
		})
	}
}

func TestAnotherEtcdsBackupIsReadButNeverWritten(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 1)

	// A new Etcd with another name starts from the same store.
	sim.wipe(0)
	sim.intent = quorum.Intent{}
	sim.backup.Owner = "ours/clone"
	sim.run()
	sim.expectSettled()
	sim.expectBackups(member.BackupRefused)

	result := sim.runTask(restoreTask(2))
	g.Expect(result).To(haveEnded(quorum.Failed, "not this one's"))

	sim.wipe(0)
	sim.run()
	g.Expect(sim.membership()).To(beBlocked("AllVolumesEmpty", "To get that data back, up to revision 4"))
}

func TestRestoreToAPoint(t *testing.T) {
	g := NewWithT(t)

	// Scaling in leaves two volumes with data from before the restore.
	sim := backedUpCluster(t, 5)
	sim.replicas = 3
	sim.run()

	sim.startTask(restoreTask(99))

	for range 10 {
		sim.round()
		g.Expect(sim.observe().Quorate()).To(BeTrue(), "a mistyped target stops nothing")
	}

	g.Expect(sim.result).To(haveEnded(quorum.Failed, "untouched"))

	undo := restoreTask(2)
	undo.Name = "undo"

	result := sim.runTask(undo)
	g.Expect(result).To(haveEnded(quorum.Succeeded, "revision 2 from the backup"))
	sim.expectRecovered(2)

	result = sim.runTask(undo)
	g.Expect(result).To(haveEnded(quorum.Rejected, "another name"))

	sim.scale(5)
}

func TestDeletingATaskCancelsItsRecovery(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)
	clusterID := sim.intent.ClusterID

	sim.startTask(restoreTask(2))

	for sim.slots[0].order.Verb != member.Freeze {
		sim.round()
	}

	sim.task = nil
	sim.run()

	sim.expectSettled()
	g.Expect(sim.intent.ClusterID).To(Equal(clusterID))
}

func TestTasksThatMakeNoSenseAreRejected(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 1)

	result := sim.runTask(recoverTask())
	g.Expect(result).To(haveEnded(quorum.Rejected, "has a quorum"))

	result = sim.runTask(restoreTask(1))
	g.Expect(result).To(haveEnded(quorum.Rejected, "spec.backup.store"))

	sim.wipe(0)
	result = sim.runTask(recoverTask())
	g.Expect(result).To(haveEnded(quorum.Failed, "no volume has a sound database"))

	sim.replicas = 0
	result = sim.runTask(recoverTask())
	g.Expect(result).To(haveEnded(quorum.Rejected, "hibernated"))
}

func TestOldMembersStayStoppedIfTheIntentIsLostHalfWay(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	sim.startTask(restoreTask(2))

	for sim.intent.Recovered == nil {
		sim.round()
	}

	sim.intent = quorum.Intent{}
	sim.run()

	g.Expect(sim.membership()).To(beBlockedBy("ClusterIDMismatch"))
}

func TestAStoreThatFailsHalfWayKeepsNoClusterDownAndRevivesNothing(t *testing.T) {
	sim := backedUpCluster(t, 3)

	sim.startTask(restoreTask(2))

	for sim.intent.Recovery == nil || sim.intent.Recovery.Plan == nil {
		sim.round()
	}

	sim.model.CutOffStores(true)
	sim.run()
	sim.expectSettled()

	// The store has not heard of the restore, and still offers revisions 3 and 4.
	sim.wipe(0, 1, 2)
	sim.model.CutOffStores(false)
	sim.run()
	sim.expectRecovered(2)
}

func TestVolumesFromBeforeARecoveryAreStoppedWhenTheyComeBack(t *testing.T) {
	g := NewWithT(t)

	cluster := backedUpCluster(t, 3).observe()
	cluster.Intent.Former = []member.ID{cluster.Intent.ClusterID}
	cluster.Intent.ClusterID = 7

	step := quorum.Membership(cluster).Step

	g.Expect(step).NotTo(BeNil())
	g.Expect(step.Orders).To(HaveKeyWithValue(0, HaveField("Verb", member.Halt)))
}

func TestARestoreThatLacksRoomStopsNoMember(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)
	sim.space = &member.Space{Free: 100 << 20, SetAside: 700 << 20}
	clusterID := sim.intent.ClusterID

	sim.startTask(restoreTask(2))

	for sim.result == nil {
		sim.round()
		g.Expect(sim.observe().Slots[:3]).To(HaveEach(HaveField("Report.Serving()", true)))
	}

	g.Expect(sim.result).To(haveEnded(quorum.Failed, "data that was set aside takes 700 MiB"))
	g.Expect(sim.intent.ClusterID).To(Equal(clusterID))
}

func TestNoNumberOfLaterRestoresLetsAnOldOneRunAgain(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 1)

	undo := restoreTask(2)
	undo.Name = "undo"

	result := sim.runTask(undo)
	g.Expect(result).To(HaveField("Verdict", quorum.Succeeded))

	for range 20 {
		result = sim.runTask(restoreTask(0))
		g.Expect(result).To(HaveField("Verdict", quorum.Succeeded))
	}

	result = sim.runTask(undo)
	g.Expect(result).To(haveEnded(quorum.Rejected, "another name"))
}

func TestALostVolumeAfterScalingDownNamesTheOldClaimsAndARemedyThatWorks(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	sim.replicas = 1
	sim.run()
	sim.write(2)
	sim.run()

	sim.wipe(0)
	sim.run()
	g.Expect(sim.membership()).To(beBlockedWith("scaled away (claim-etcd-1, claim-etcd-2)"))
	g.Expect(sim.membership()).To(beBlockedWith("config.recoverQuorum"))

	result := sim.runTask(recoverTask())
	g.Expect(result).To(HaveField("Verdict", quorum.Succeeded))
	sim.expectRecovered(6)
}

func TestRecordsFromBeforeARestoreNameARemedyThatWorks(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 1)

	oldIntent := sim.intent
	sim.runTask(restoreTask(3))
	revision, _ := sim.model.Revisions()

	// The namespace is restored from a copy that was made before that task.
	sim.wipe(0)
	sim.intent = oldIntent
	sim.run()
	g.Expect(sim.membership()).To(beBlockedWith("To get that data back"))
	g.Expect(sim.membership()).To(beBlockedWith("its CAs stay"))

	// The user deletes the Etcd, and applies it again.
	sim.intent = quorum.Intent{}
	sim.run()
	sim.expectRecovered(revision)
}

func TestVolumesFromAnotherNamespaceAskForARecovery(t *testing.T) {
	g := NewWithT(t)

	cluster := backedUpCluster(t, 3).observe()
	for _, slot := range cluster.Slots[:3] {
		slot.Report.Members = nil
		slot.Report.Leader = false
		slot.Report.MovedFrom = "before"
	}

	result := quorum.Membership(cluster).Outcome

	g.Expect(result).To(beBlockedWith("in namespace before"))
	g.Expect(result).To(beBlockedWith("config.recoverQuorum"))
}

func TestAStoreWhoseOwnerHasNotRunHereIsOnlyBorrowed(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 1)

	sim.runTask(restoreTask(2))
	g.Expect(sim.intent.Borrowed).To(BeNil())

	owner := sim.intent.ClusterID
	sim.wipe(0)
	sim.intent = quorum.Intent{}

	for sim.slots[0].request.Claim.Cluster == 0 {
		sim.round()
	}

	claim := sim.slots[0].request.Claim
	g.Expect(claim.Borrowed).To(BeTrue())
	g.Expect(claim.Supersedes).To(Equal(owner))
}
