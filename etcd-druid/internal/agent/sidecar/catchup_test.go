package sidecar_test

import (
	"bytes"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// putManyRevisions writes each key in a revision of its own, from many goroutines.
func (c *backedUpCluster) putManyRevisions(prefix string, count int64, valueSize int) {
	const writers = 64

	client := c.Client(nil)
	value := bytes.Repeat([]byte("v"), valueSize)

	var lastKey atomic.Int64
	var group sync.WaitGroup

	for range writers {
		group.Go(func() {
			for {
				key := lastKey.Add(1)
				if key > count {
					return
				}

				put := &etcdserverpb.PutRequest{Key: fmt.Append(nil, prefix, key), Value: value}
				if _, err := client.Put(c.t.Context(), put); err != nil {
					c.t.Error(err)
					return
				}
			}
		})
	}

	group.Wait()
}

// fillFolder writes many keys in few revisions.
func (c *backedUpCluster) fillFolder(folder string, count int) {
	const keysPerTransaction = 128

	client := c.Client(nil)
	for first := 0; first < count; first += keysPerTransaction {
		transaction := &etcdserverpb.TxnRequest{}
		for key := first; key < first+keysPerTransaction; key++ {
			put := &etcdserverpb.PutRequest{Key: fmt.Appendf(nil, "%s/%06d", folder, key), Value: []byte("value")}
			transaction.Success = append(transaction.Success, putOperation(put))
		}

		c.Expect(client.Txn(c.t.Context(), transaction)).Error().NotTo(HaveOccurred())
	}
}

func TestALongBacklogIsReadFromACopyOfTheDatabase(t *testing.T) {
	const lease = 42

	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaLimit = 512 << 10
	})
	cluster.Await(backupIsCurrent())

	cluster.StopBackup()
	cluster.grantLease(lease, 12345)
	cluster.send(&etcdserverpb.PutRequest{Key: []byte("leased/key"), Value: []byte("v"), Lease: lease})
	cluster.putManyRevisions("missed/", 12_000, 10)
	cluster.deleteFolder("leased")

	cluster.StartBackup()
	cluster.Await(backupIsCurrent())
	cluster.expectNoHole()
	cluster.Expect(cluster.fulls()).To(HaveLen(2))
	cluster.Expect(cluster.Path("volume/catch-up.db")).NotTo(BeAnExistingFile())

	// Without the second full snapshot, the restore has to use the deltas that filled the gap.
	cluster.StopBackup()
	cluster.storeOnDisk().Truncate(cluster.fulls()[1])
	restored := cluster.expectRestorable()
	cluster.Expect(backupdata.ReadBucket(t, restored, "lease")).To(HaveLen(1))
}

func TestALargeDeletionIsFollowedByAFullSnapshot(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t))
	cluster.Await(backupIsCurrent())
	cluster.fillFolder("many", 12_800)

	cluster.deleteFolder("many")

	cluster.Eventually(cluster.fulls).Should(ContainElement(HaveField("Last", cluster.etcdRevision())),
		"Gardener's restore cannot replay that revision")
	cluster.expectRestorable()
	cluster.expectNoHole()
}

func TestLargeValuesThatPileUpBehindASlowStoreLeaveNoHole(t *testing.T) {
	cluster := startMember(t, parallelLocalStore(t), func(config *member.BackupConfig) {
		config.DeltaLimit = 4 << 20
	})
	cluster.Await(backupIsCurrent())
	cluster.PutKeys(1)
	cluster.awaitBackup()

	cluster.Expect(syscall.Kill(cluster.BackupPID(), syscall.SIGSTOP)).To(Succeed())

	for range 200 {
		cluster.putKey("large", 512<<10)
	}

	cluster.Expect(syscall.Kill(cluster.BackupPID(), syscall.SIGCONT)).To(Succeed())

	cluster.awaitBackup()
	cluster.Await(backupIsCurrent())
	cluster.expectNoHole()
}
