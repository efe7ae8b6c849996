package sidecar_test

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestEveryVersionAndCompressionKeepsKeysAndLeases(t *testing.T) {
	const (
		lease = 42
		ttl   = 12345
	)

	t.Parallel()

	compressionByVersion := map[string]format.Compression{
		"3.5": format.LZW,
		"3.6": format.Zlib,
		"3.7": format.None,
	}

	for version, compression := range compressionByVersion {
		t.Run(version, func(t *testing.T) {
			cluster := startCluster(t, version, 1, parallelLocalStore(t), func(config *member.BackupConfig) {
				config.Compression = string(compression)
			})
			cluster.Await(backupIsCurrent())

			cluster.grantLease(lease, ttl)
			cluster.send(&etcdserverpb.PutRequest{Key: []byte("leased"), Lease: lease})

			// These large keys are all deleted in one revision.
			for _, key := range []string{"a", "b", "c"} {
				cluster.putKey("large/"+key, 1<<20)
			}

			cluster.deleteFolder("large")

			restored := cluster.expectRestorable()
			cluster.Expect(cluster.catalog().Files).To(HaveEach(HaveField("Compression", compression)))

			// etcd stores a lease under its ID, as a protobuf message that ends in the TTL.
			leaseKey := string(binary.BigEndian.AppendUint64(nil, lease))
			encodedTTL := string(binary.AppendUvarint(nil, ttl))
			cluster.Expect(backupdata.ReadBucket(t, restored, "lease")).
				To(HaveKeyWithValue(leaseKey, HaveSuffix(encodedTTL)))
		})
	}
}

// moveLeaderTo asks every member to transfer the leadership, because only the leader accepts that.
func (c *backedUpCluster) moveLeaderTo(next *agentpods.Pod) {
	id := next.Await(HaveField("Serving()", true)).ID
	request := &etcdserverpb.MoveLeaderRequest{TargetID: uint64(id)}

	c.Eventually(func() (member.Report, error) {
		for _, pod := range c.pods {
			_, _ = pod.Client(nil).MoveLeader(c.t.Context(), request)
		}

		return next.Report()
	}).Should(HaveField("Leader", true))
}

func TestLeaderChangesCrashesAndFullSnapshotsLeaveNoHole(t *testing.T) {
	cluster := startCluster(t, defaultVersion, 3, parallelLocalStore(t))
	cluster.Eventually(cluster.fulls).ShouldNot(BeEmpty())

	for round := range 4 {
		leader := cluster.pods[(round+1)%len(cluster.pods)]

		cluster.PutKeys(10)
		cluster.moveLeaderTo(leader)
		cluster.PutKeys(10)

		if round%2 == 0 {
			cluster.takeFull()
		} else {
			leader.Crash()
			leader.Start()
		}
	}

	cluster.PutKeys(10)
	cluster.expectRestorable()
	cluster.expectNoHole()

	// The first full snapshot and the deltas alone must be enough.
	for _, full := range cluster.fulls()[1:] {
		cluster.storeOnDisk().Truncate(full)
	}

	cluster.expectRestorable()
}

func TestAWatchThatFallsBehindUnderLoadMissesNothing(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())

	// One such transaction has enough events to make the watch close and reopen.
	transaction := &etcdserverpb.TxnRequest{}
	for key := range 120 {
		put := &etcdserverpb.PutRequest{Key: []byte{'k', byte(key)}}
		transaction.Success = append(transaction.Success, putOperation(put))
	}

	client := cluster.Client(nil)
	for range 100 {
		cluster.Expect(client.Txn(t.Context(), transaction)).Error().NotTo(HaveOccurred())
		cluster.putKey("single", 10)
	}

	cluster.expectRestorable()
	cluster.expectNoHole()
}

func TestStoppingUploadsTheLastChanges(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaPeriod = time.Hour
	})
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(5)

	cluster.StopBackup()

	cluster.Expect(cluster.storeRevision()).To(Equal(cluster.etcdRevision()))
}

func TestSizeLimitsCauseEarlySnapshots(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaPeriod = time.Hour
		config.DeltaLimit = 2000
		config.FullAfterEvents = 20
	})
	cluster.Await(backupIsCurrent())

	cluster.PutKeys(19)
	cluster.Eventually(cluster.deltas).ShouldNot(BeEmpty())
	cluster.Expect(cluster.fulls()).To(HaveLen(1))

	cluster.PutKeys(1)
	cluster.Eventually(cluster.fulls).Should(HaveLen(2))
	cluster.expectNoHole()
}

func TestScheduleAndRetention(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.FullSchedule = "@every 1s"
		config.Retention = member.Retention{Limit: 2, Period: 500 * time.Millisecond}
	})

	for range 3 {
		cluster.PutKeys(1)
		cluster.Eventually(cluster.fulls).Should(ContainElement(HaveField("Last", cluster.etcdRevision())))
	}

	allFiles := func() []format.File { return cluster.catalog().Files }
	cluster.Eventually(allFiles).Should(HaveExactElements(HaveField("Last", int64(3)), HaveField("Last", int64(4))))

	kept := cluster.fulls()
	cluster.Consistently(cluster.fulls, 2*time.Second).Should(Equal(kept), "an idle cluster needs no new snapshots")
}

func TestAChangeOfUsersTakesAFullSnapshot(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())

	cluster.Retry(func(ctx context.Context) error {
		_, err := cluster.Client(nil).RoleAdd(ctx, &etcdserverpb.AuthRoleAddRequest{Name: "reader"})
		return err
	})

	cluster.Eventually(cluster.fulls).Should(HaveLen(2))
	restored := cluster.awaitBackup()
	cluster.Expect(backupdata.ReadBucket(t, restored, "authRoles")).To(HaveKey("reader"))
}

func TestAnotherClusterNeitherWritesNorDeletes(t *testing.T) {
	server := parallelLocalStore(t)
	owner := startMember(t, server)
	owner.Await(backupIsCurrent())
	owner.putKey("theirs", 1)
	owner.awaitBackup()
	owner.Stop()
	filesBefore := owner.catalog().Files

	other := startMember(t, server, func(config *member.BackupConfig) {
		config.Retention = member.Retention{Limit: 1, Period: time.Millisecond}
	})
	other.PutKeys(5)
	other.Await(backupInState(member.BackupRefused, "of Etcd ours/main"))

	// Without the folder quartet, the store is as Gardener's sidecar would have left it.
	other.Expect(os.RemoveAll(other.storeOnDisk().Path("quartet"))).To(Succeed())
	other.Await(backupInState(member.BackupRefused, "last changes are not this cluster's"))
	other.Expect(other.catalog().Files).To(Equal(filesBefore))

	owner.Start()
	owner.Await(backupIsCurrent())
	owner.PutKeys(1)
	owner.expectRestorable()
}

func TestVolumesFromAnEarlierStateDoNotMixTheirHistoryIn(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	volume := cluster.Path("volume")
	earlierVolume := cluster.Path("earlier")

	cluster.Await(backupIsCurrent())
	cluster.Stop()
	cluster.Expect(os.CopyFS(earlierVolume, os.DirFS(volume))).To(Succeed())

	cluster.Start()
	cluster.putKey("lost", 1)
	cluster.awaitBackup()
	cluster.Stop()

	cluster.Expect(os.RemoveAll(volume)).To(Succeed())
	cluster.Expect(os.Rename(earlierVolume, volume)).To(Succeed())
	cluster.Start()
	cluster.Await(backupInState(member.BackupRefused, "ahead of this cluster"))

	// Now the cluster is past the store's revision, with different changes.
	cluster.PutKeys(2)
	cluster.Await(backupInState(member.BackupRefused, "last changes are not this cluster's"))
}

func TestAHistoryLargerThanTheQuotaRestoresWithinIt(t *testing.T) {
	const quota = 4 << 20

	ctx := t.Context()
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) { config.Quota = quota })
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(3)

	for range 10 {
		cluster.putKey("rewritten", 1<<20)
	}

	deleteOne := &etcdserverpb.DeleteRangeRequest{Key: []byte("key0")}
	cluster.Expect(cluster.Client(nil).DeleteRange(ctx, deleteOne)).Error().NotTo(HaveOccurred())

	allKeys := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, KeysOnly: true}
	before, err := cluster.Client(nil).Range(ctx, allKeys)
	cluster.Expect(err).NotTo(HaveOccurred())

	// The fetch and the recovery have different IDs.
	cluster.SetBackupRequest(member.BackupRequest{Fetch: member.Fetch{ID: "all"}})
	token := cluster.Await(HaveField("Backup.Fetch.Revision", before.GetHeader().GetRevision())).Token

	cluster.Order(member.Order{Verb: member.Freeze, Token: token, Recovery: "undo"})
	cluster.Await(HaveField("Frozen", "undo"))

	cluster.Order(member.Order{
		Verb:      member.Restore,
		Token:     token,
		Recovery:  "undo",
		Fetched:   "all",
		ClusterID: restoredCluster,
		Revision:  restoredRevision,
	})
	cluster.Await(HaveField("ClusterID", restoredCluster), HaveField("Serving()", true))

	after, err := cluster.Client(nil).Range(ctx, allKeys)
	cluster.Expect(err).NotTo(HaveOccurred())
	cluster.Expect(fmt.Sprint(after.GetKvs())).To(Equal(fmt.Sprint(before.GetKvs())))

	status, err := cluster.Client(nil).Status(ctx, &etcdserverpb.StatusRequest{})
	cluster.Expect(err).NotTo(HaveOccurred())
	cluster.Expect(status.GetDbSize()).To(BeNumerically("<", quota))

	oldDatabase := cluster.Path("volume/" + member.SetAsideDir("undo") + "/member/snap/db")
	cluster.Expect(oldDatabase).To(BeARegularFile())
}

func TestADamagedFullSnapshotIsReplacedByTheNextLeader(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())
	cluster.Stop()

	cluster.storeOnDisk().Alter(cluster.fulls()[0])
	cluster.Start()

	cluster.Eventually(cluster.fulls).Should(HaveLen(2))
	cluster.PutKeys(1)
	cluster.expectRestorable()
}

func TestSnapshotsThatVanishAreReplaced(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())

	cluster.deleteFromStore(cluster.fulls()[0])

	cluster.Eventually(cluster.fulls).Should(HaveLen(1))
}

func TestATimeThatTheBackupDoesNotReachIsRefused(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) { config.DeltaPeriod = 0 })
	cluster.Await(backupIsCurrent())

	// A snapshot's name gives its time only to the second.
	time.Sleep(time.Second)
	cluster.PutKeys(1)

	now := member.Target{Time: time.Now().Format(time.RFC3339Nano)}
	cluster.SetBackupRequest(member.BackupRequest{Fetch: member.Fetch{ID: "now", Target: now}})

	cluster.Await(fetchIsHopeless("known to be earlier is 1"))
}
