package sidecar_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func TestTheNewestFullSnapshotIsReplacedIfItVanishes(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.Retention = member.Retention{Limit: 7, Period: 300 * time.Millisecond}
	})
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(3)
	cluster.takeFull()
	cluster.Eventually(cluster.deltas).Should(BeEmpty())

	cluster.deleteFromStore(cluster.fulls()[1])

	cluster.expectRestorable()
	cluster.Await(backupIsCurrent())
}

func TestARequestedDeltaIsAnsweredFromTheStoreAndNotFromMemory(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.Retention.Period = 12 * time.Hour
	})
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(3)
	cluster.awaitBackup()

	cluster.deleteFromStore(cluster.deltas()...)
	cluster.SetBackupRequest(member.BackupRequest{Snapshot: member.Snapshot{ID: "delta"}})
	cluster.Await(HaveField("Backup.Snapshot.Revision", cluster.etcdRevision()))

	cluster.Expect(cluster.storeRevision()).To(Equal(cluster.etcdRevision()))
	cluster.expectNoHole()
}

func TestADeltaThatIsTruncatedInTheStoreIsReplacedByAFullSnapshot(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(1)
	cluster.awaitBackup()

	// The heartbeat shows that the upload has been read back.
	heartbeats := func() []format.Heartbeat { return cluster.catalog().Heartbeats }
	cluster.Eventually(heartbeats).Should(ContainElement(HaveField("Stored", cluster.etcdRevision())))

	cluster.storeOnDisk().Truncate(cluster.deltas()[0])

	cluster.Eventually(cluster.fulls).Should(HaveLen(2))
	cluster.expectRestorable()
}

func (c *backedUpCluster) enableAuthentication() {
	client := c.Client(nil)
	ctx := c.t.Context()

	addRoot := &etcdserverpb.AuthUserAddRequest{Name: "root", Password: "secret"}
	c.Expect(client.UserAdd(ctx, addRoot)).Error().NotTo(HaveOccurred())

	grantRoot := &etcdserverpb.AuthUserGrantRoleRequest{User: "root", Role: "root"}
	c.Expect(client.UserGrantRole(ctx, grantRoot)).Error().NotTo(HaveOccurred())

	c.Expect(client.AuthEnable(ctx, &etcdserverpb.AuthEnableRequest{})).Error().NotTo(HaveOccurred())
}

func TestAuthenticationThatRefusesTheBackupIsReported(t *testing.T) {
	t.Parallel()

	for _, version := range agentpods.Versions {
		t.Run(version, func(t *testing.T) {
			cluster := startCluster(t, version, 1, parallelLocalStore(t))
			cluster.Await(backupIsCurrent())

			cluster.enableAuthentication()

			givesTheRemedy := backupInState(member.BackupFailing, "Give the root role")
			cluster.Await(givesTheRemedy)
			cluster.Consistently(cluster.Report, 2*time.Second).Should(givesTheRemedy)
		})
	}
}

func TestAStoreThatHangsCountsAsBehindAfterThreeDeltaPeriods(t *testing.T) {
	t.Parallel()
	server := objectstore.Start(t, store.S3)
	cluster := startMember(t, server)
	cluster.Await(backupIsCurrent())

	server.Proxy.Hang()
	cluster.PutKeys(1)

	isBehind := backupInState(member.BackupFailing, "the store lacks writes from over")
	cluster.Eventually(cluster.Report, 25*time.Second).Should(isBehind)
}

func TestSetAsideDataIsDeletedOnceTheBackupCoversIt(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	replacedID := cluster.Await(backupIsCurrent()).ClusterID
	cluster.PutKeys(3)
	keptRevision := cluster.etcdRevision()

	cluster.restoreLatest("undo", restoredRevision)
	oldData := cluster.Path("volume/" + member.SetAsideDir("undo"))
	cluster.Await(backupInState(member.BackupRefused, ""), HaveField("Space.SetAside", BeNumerically(">", 0)))
	cluster.Consistently(oldData, 2*time.Second).Should(BeADirectory(), "the new cluster has no backup yet")

	cluster.SetBackupRequest(member.BackupRequest{Claim: member.Claim{
		Cluster:    restoredCluster,
		Supersedes: replacedID,
		Kept:       keptRevision,
		First:      restoredRevision,
	}})

	cluster.Await(backupIsCurrent(), HaveField("Space.SetAside", BeZero()))
	cluster.Eventually(oldData).ShouldNot(BeAnExistingFile())
}

func TestAFileFromAheadOfTheClusterIsReported(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())

	foreign := format.Name{Kind: format.Full, Last: 500, Taken: time.Now().Add(time.Minute)}
	cluster.storeOnDisk().Write(foreign.Key(), nil)

	cluster.Await(backupInState(member.BackupRefused, "the store is ahead of this cluster"))
}
