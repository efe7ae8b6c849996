package sidecar_test

import (
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func (b *backedUp) onDisk() backupdata.Store {
	location := b.Config.Backup.Store

	return backupdata.NewStore(b.t, filepath.Join(location.Container, location.Prefix))
}

func (b *backedUp) remove(files ...format.File) {
	for _, file := range files {
		b.Expect(b.bucket.Delete(b.t.Context(), file.Key())).To(Succeed())
	}
}

func TestTheNewestFullSnapshotIsMadeUpForIfItVanishes(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) {
		c.Retention = member.Retention{Limit: 7, Period: 300 * time.Millisecond}
	})
	b.Await(current())
	b.Put(3)
	b.takeFull()
	b.Eventually(b.files).WithArguments(format.Delta).Should(BeEmpty())

	b.remove(b.fulls()[1])

	b.expectRestorable()
	b.Await(current())
}

func TestARequestedDeltaIsAnsweredFromTheStoreAndNotFromMemory(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.Retention.Period = 12 * time.Hour })
	b.Await(current())
	b.Put(3)
	b.restored()

	b.remove(b.files(format.Delta)...)
	b.Ask(member.BackupRequest{Snapshot: member.Snapshot{ID: "delta"}})
	b.Await(HaveField("Backup.Snapshot.Revision", b.revision()))

	b.Expect(b.catalog().Latest()).To(Equal(b.revision()))
	b.expectNoHole()
}

func TestADeltaThatIsCutShortInTheStoreIsReplacedByAFullSnapshot(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	b.Put(1)
	b.restored()
	b.Eventually(func() []format.Heartbeat { return b.catalog().Heartbeats }).Should(ContainElement(HaveField("Stored", b.revision())))

	b.onDisk().Truncate(b.files(format.Delta)[0])

	b.Eventually(b.fulls).Should(HaveLen(2))
	b.expectRestorable()
}

func TestAuthenticationThatShutsTheBackupOutIsReported(t *testing.T) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			b := start(t, version, 1, local(t))
			b.Await(current())

			client := b.Client(nil)
			ctx := t.Context()
			b.Expect(client.UserAdd(ctx, &etcdserverpb.AuthUserAddRequest{Name: "root", Password: "secret"})).Error().NotTo(HaveOccurred())
			b.Expect(client.UserGrantRole(ctx, &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"})).Error().NotTo(HaveOccurred())
			b.Expect(client.AuthEnable(ctx, &etcdserverpb.AuthEnableRequest{})).Error().NotTo(HaveOccurred())

			b.Await(inState(member.BackupFailing, "Give the root role"))
			b.Consistently(b.Report, 2*time.Second).Should(inState(member.BackupFailing, "Give the root role"))
		})
	}
}

func TestAStoreThatHangsCountsAsBehindAfterThreeDeltaPeriods(t *testing.T) {
	t.Parallel()
	server := objectstore.Start(t, store.S3)
	b := start(t, "3.6", 1, server)
	b.Await(current())

	server.Proxy.Hang()
	b.Put(1)

	b.Eventually(b.Report, 25*time.Second).Should(inState(member.BackupFailing, "the store lacks writes from over"))
}

func TestSetAsideDataGoesOnceTheBackupCoversIt(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	replaced := b.Await(current()).ClusterID
	b.Put(3)
	kept := b.revision()

	b.restoreLatest("undo", 1000)
	old := b.Path("volume/" + member.SetAsideDir("undo"))
	b.Await(inState(member.BackupRefused, ""), HaveField("Space.SetAside", BeNumerically(">", 0)))
	b.Consistently(old, 2*time.Second).Should(BeADirectory(), "the new cluster has no backup yet")

	b.Ask(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replaced,
		Kept:       kept,
		First:      1000,
	}})

	b.Await(current(), HaveField("Space.SetAside", BeZero()))
	b.Eventually(old).ShouldNot(BeAnExistingFile())
}

func TestAFileFromAheadOfTheClusterIsReported(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())

	b.onDisk().Write(format.Name{Kind: format.Full, Last: 500, Taken: time.Now().Add(time.Minute)}.Key(), nil)

	b.Await(inState(member.BackupRefused, "the store is ahead of this cluster"))
}
