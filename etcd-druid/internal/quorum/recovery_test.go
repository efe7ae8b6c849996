package quorum_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// backedUp is a settled cluster whose volumes and store are at revision 4.
func backedUp(t failer, replicas int) *life {
	l := newLife(t, replicas)
	l.backup = &member.BackupConfig{Store: store.Location{Provider: store.S3, Container: "backups"}, Owner: "ours/etcd"}
	l.run()
	l.write(3)
	l.run()

	return l
}

func (l *life) write(revisions int) {
	for range revisions {
		l.model.Write()
	}
}

func (l *life) wipe(ordinals ...int) {
	for _, ordinal := range ordinals {
		l.model.Wipe(l.slots[ordinal].volume)
	}
}

func (l *life) begin(task quorum.Task) {
	task.UID = l.unique("task-")
	if task.Name == "" {
		task.Name = task.UID
	}

	l.task = &task
	l.result = nil
}

// perform returns the task's result, or nil if it is stuck.
func (l *life) perform(task quorum.Task) *quorum.Result {
	l.begin(task)
	l.run()

	return l.result
}

func (l *life) expectBackups(state member.BackupState) {
	l.t.Helper()

	if report, _ := l.observe().BackupReport(); report == nil || report.State != state {
		l.t.Fatalf("backups are not %s: %+v", state, report)
	}
}

// expectRecovered fails unless the cluster is whole, has kept that revision, and is backed up again.
func (l *life) expectRecovered(revision int64) {
	l.t.Helper()
	l.expectSettled()

	if _, kept := l.model.Revisions(); kept != revision {
		l.t.Fatalf("revision %d was kept, not %d", kept, revision)
	}

	l.expectBackups(member.BackupCurrent)
}

func (l *life) stalledOn() string {
	if decision := quorum.Membership(l.observe()); decision.Blocked() {
		return decision.Reason + ": " + decision.Message
	}

	return ""
}

var recoverQuorum = quorum.Task{Recover: &quorum.Recover{}}

func restoreTo(revision int64) quorum.Task {
	return quorum.Task{Restore: &member.Target{Revision: revision}}
}

func ended(verdict quorum.Verdict, text string) OmegaMatcher {
	return And(HaveField("Verdict", verdict), HaveField("Message", ContainSubstring(text)))
}

func TestQuorumLossWaitsForATaskAndTakesTheNewestData(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.model.CutOffStores(true)
	l.write(2)
	l.wipe(0, 1)
	l.run()
	g.Expect(l.stalledOn()).To(And(HavePrefix("QuorumLost"), ContainSubstring("config.recoverQuorum")))

	g.Expect(l.perform(recoverQuorum)).To(BeNil())
	g.Expect(l.stalledOn()).To(And(HavePrefix("StoreUnreachable"), ContainSubstring("skipBackup")))
	l.model.CutOffStores(false)
	l.run()
	g.Expect(l.result).To(And(ended(quorum.Succeeded, "revision 6 from the volume of etcd-2"), ended(quorum.Succeeded, "are lost")))
	l.expectRecovered(6)
}

func TestBackupWinsOverASurvivorThatLags(t *testing.T) {
	for skip, kept := range map[bool]int64{false: 6, true: 4} {
		l := backedUp(t, 3)
		l.stopNode(0)
		l.write(2)
		l.run()
		l.wipe(1, 2)
		l.startNodes()
		l.run()
		NewWithT(t).Expect(l.perform(quorum.Task{Recover: &quorum.Recover{SkipBackup: skip}})).To(HaveField("Revision", kept))
		l.expectRecovered(kept)
	}
}

func TestUnreachableMemberIsNotTakenForLost(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.recoverAfter = new(time.Second)
	l.stopNode(2)
	l.wipe(0, 1)
	l.run()
	g.Expect(l.intent.Recovery).To(BeNil())
	g.Expect(l.perform(recoverQuorum)).To(BeNil())
	g.Expect(quorum.Membership(l.observe()).Message).To(ContainSubstring("has to see every volume: pod etcd-2"))

	l.startNodes()
	l.run()
	l.expectRecovered(4)
}

func TestAutomaticRecoveryIsOptInAndWaitsItsTime(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.recoverAfter = new(time.Hour)
	l.wipe(1, 2)
	l.run()
	g.Expect(quorum.Membership(l.observe()).Message).To(ContainSubstring("recovery begins after 1h"))
	l.recoverAfter = new(time.Second)
	l.run()
	l.expectRecovered(4)
}

func TestAllVolumesEmptyComesBackFromAStoreThatAnswers(t *testing.T) {
	for name, forget := range map[string]bool{"the same Etcd": false, "a new Etcd": true} {
		g := NewWithT(t)
		l := backedUp(t, 3)
		l.model.CutOffStores(true)
		l.wipe(0, 1, 2)

		if forget {
			l.intent = quorum.Intent{}
		}

		l.run()
		g.Expect(l.stalledOn()).To(HavePrefix("StoreUnreachable"), name)
		l.model.CutOffStores(false)
		l.run()
		l.expectRecovered(4)
	}
}

func TestAnotherEtcdsBackupIsReadButNeverWritten(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 1)
	l.wipe(0)
	l.intent = quorum.Intent{}
	l.backup.Owner = "ours/clone"
	l.run()
	l.expectSettled()
	l.expectBackups(member.BackupRefused)

	g.Expect(l.perform(restoreTo(2))).To(ended(quorum.Failed, "not this one's"))
	l.wipe(0)
	l.run()
	g.Expect(l.stalledOn()).To(And(HavePrefix("AllVolumesEmpty"), ContainSubstring("To get that data back, up to revision 4")))
}

func TestRestoreToAPoint(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 5)
	l.replicas = 3
	l.run()
	l.begin(restoreTo(99))

	for range 10 {
		l.round()
		g.Expect(l.observe().Quorate()).To(BeTrue(), "a mistyped target stops nothing")
	}

	g.Expect(l.result).To(ended(quorum.Failed, "untouched"))

	undo := restoreTo(2)
	undo.Name = "undo"
	g.Expect(l.perform(undo)).To(ended(quorum.Succeeded, "revision 2 from the backup"))
	l.expectRecovered(2)
	g.Expect(l.perform(undo)).To(ended(quorum.Rejected, "another name"))

	l.replicas = 5
	l.run()
	l.expectSettled()
}

func TestDeletingATaskCallsItOff(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	before := l.intent.ClusterID

	for l.begin(restoreTo(2)); l.slots[0].order.Verb != member.Freeze; {
		l.round()
	}

	l.task = nil
	l.run()
	l.expectSettled()
	g.Expect(l.intent.ClusterID).To(Equal(before))
}

func TestTasksThatMakeNoSenseAreRejected(t *testing.T) {
	g := NewWithT(t)
	l := newLife(t, 1)
	l.run()
	g.Expect(l.perform(recoverQuorum)).To(ended(quorum.Rejected, "has a quorum"))
	g.Expect(l.perform(restoreTo(1))).To(ended(quorum.Rejected, "spec.backup.store"))
	l.wipe(0)
	g.Expect(l.perform(recoverQuorum)).To(ended(quorum.Failed, "no volume has a sound database"))
	l.replicas = 0
	g.Expect(l.perform(recoverQuorum)).To(ended(quorum.Rejected, "hibernated"))
}

func TestOldMembersStayStoppedIfTheRecordIsLostHalfWay(t *testing.T) {
	l := backedUp(t, 3)
	for l.begin(restoreTo(2)); l.intent.Recovered == nil; {
		l.round()
	}

	l.intent = quorum.Intent{}
	l.run()
	NewWithT(t).Expect(l.stalledOn()).To(HavePrefix("ClusterIDMismatch"))
}

func TestAStoreThatFailsHalfWayKeepsNoClusterDownAndRevivesNothing(t *testing.T) {
	l := backedUp(t, 3)
	for l.begin(restoreTo(2)); l.intent.Recovery == nil || l.intent.Recovery.Plan == nil; {
		l.round()
	}

	l.model.CutOffStores(true)
	l.run()
	l.expectSettled()

	l.wipe(0, 1, 2)
	l.model.CutOffStores(false)
	l.run()
	l.expectRecovered(2)
}

func TestVolumesFromBeforeARecoveryAreStoppedWhenTheyComeBack(t *testing.T) {
	l := backedUp(t, 3)
	c := l.observe()
	c.Intent.Former = []member.ID{c.Intent.ClusterID}
	c.Intent.ClusterID = 7
	NewWithT(t).Expect(quorum.Membership(c).Step).To(HaveField("Orders", HaveKeyWithValue(0, HaveField("Verb", member.Halt))))
}

func TestARestoreThatLacksRoomStopsNoMember(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.space = &member.Space{Free: 100 << 20, SetAside: 700 << 20}
	before := l.intent.ClusterID

	for l.begin(restoreTo(2)); l.result == nil; {
		l.round()
		g.Expect(l.observe().Slots[:3]).To(HaveEach(HaveField("Report.Serving()", true)))
	}

	g.Expect(l.result).To(ended(quorum.Failed, "data that was set aside takes 700 MiB"))
	g.Expect(l.intent.ClusterID).To(Equal(before))
}

func TestNoNumberOfLaterRestoresLetsAnOldOneRunAgain(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 1)

	undo := restoreTo(2)
	undo.Name = "undo"
	g.Expect(l.perform(undo)).To(HaveField("Verdict", quorum.Succeeded))

	for range 20 {
		g.Expect(l.perform(restoreTo(0))).To(HaveField("Verdict", quorum.Succeeded))
	}

	g.Expect(l.perform(undo)).To(ended(quorum.Rejected, "another name"))
}

func TestALostVolumeAfterScalingDownNamesTheOldClaimsAndARemedyThatWorks(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)
	l.replicas = 1
	l.run()
	l.write(2)
	l.run()

	l.wipe(0)
	l.run()
	g.Expect(l.stalledOn()).To(And(ContainSubstring("scaled away (claim-etcd-1, claim-etcd-2)"), ContainSubstring("config.recoverQuorum")))

	g.Expect(l.perform(recoverQuorum)).To(HaveField("Verdict", quorum.Succeeded))
	l.expectRecovered(6)
}

func TestRecordsFromBeforeARestoreNameARemedyThatWorks(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 1)
	savedWithTheNamespace := l.intent
	l.perform(restoreTo(3))
	present, _ := l.model.Revisions()

	l.wipe(0)
	l.intent = savedWithTheNamespace
	l.run()
	g.Expect(l.stalledOn()).To(And(ContainSubstring("To get that data back"), ContainSubstring("its CAs stay")))

	l.intent = quorum.Intent{}
	l.run()
	l.expectRecovered(present)
}

func TestVolumesFromAnotherNamespaceAskForARecovery(t *testing.T) {
	l := backedUp(t, 3)

	c := l.observe()
	for _, slot := range c.Slots[:3] {
		slot.Report.Members = nil
		slot.Report.Leader = false
		slot.Report.MovedFrom = "before"
	}

	NewWithT(t).Expect(quorum.Membership(c).Outcome).To(And(blockedWith("in namespace before"), blockedWith("config.recoverQuorum")))
}

func TestAStoreWhoseOwnerHasNotRunHereIsOnlyBorrowed(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 1)
	l.perform(restoreTo(2))
	g.Expect(l.intent.Borrowed).To(BeNil())

	owner := l.intent.ClusterID
	l.wipe(0)

	l.intent = quorum.Intent{}
	for l.slots[0].request.Claim.Cluster == 0 {
		l.round()
	}

	g.Expect(l.slots[0].request.Claim).To(And(HaveField("Borrowed", true), HaveField("Supersedes", owner)))
}

func TestTheStoreHearsOfAHibernationBeforeTheMembersStop(t *testing.T) {
	g := NewWithT(t)
	l := backedUp(t, 3)

	l.replicas = 0
	g.Expect(l.observe().Pods()).To(Equal(3))
	g.Expect(quorum.Backups(l.observe()).Step.Requests).To(HaveEach(HaveField("Snapshot.Hibernate", true)))

	l.run()
	l.expectSettled()
}

func TestAStoreThatIsDownDoesNotPreventAHibernation(t *testing.T) {
	l := backedUp(t, 3)
	l.model.CutOffStores(true)

	l.replicas = 0
	l.run()

	l.expectSettled()
}
