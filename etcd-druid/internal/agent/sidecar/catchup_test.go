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

// putMany writes a revision for each key, with many clients.
func (b *backedUp) putMany(prefix string, count, size int) {
	const writers = 64

	client := b.Client(nil)
	value := bytes.Repeat([]byte("v"), size)

	var written atomic.Int64
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for n := written.Add(1); n <= int64(count); n = written.Add(1) {
				if _, err := client.Put(b.t.Context(), &etcdserverpb.PutRequest{
					Key:   fmt.Append(nil, prefix, n),
					Value: value,
				}); err != nil {
					b.t.Error(err)
					return
				}
			}
		})
	}

	group.Wait()
}

// fill writes keys 128 to a revision.
func (b *backedUp) fill(prefix string, count int) {
	const perTransaction = 128

	client := b.Client(nil)
	for first := 0; first < count; first += perTransaction {
		transaction := &etcdserverpb.TxnRequest{}
		for n := first; n < first+perTransaction; n++ {
			put := &etcdserverpb.PutRequest{Key: fmt.Appendf(nil, "%s/%06d", prefix, n), Value: []byte("value")}
			transaction.Success = append(transaction.Success, &etcdserverpb.RequestOp{Request: &etcdserverpb.RequestOp_RequestPut{RequestPut: put}})
		}

		b.Expect(client.Txn(b.t.Context(), transaction)).Error().NotTo(HaveOccurred())
	}
}

func (b *backedUp) deletePrefix(prefix string) {
	everything := &etcdserverpb.DeleteRangeRequest{Key: []byte(prefix + "/"), RangeEnd: []byte(prefix + "0")}

	b.Expect(b.Client(nil).DeleteRange(b.t.Context(), everything)).Error().NotTo(HaveOccurred())
}

func TestALongBacklogIsReadFromACopyOfTheDatabase(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.DeltaLimit = 512 << 10 })
	b.Await(current())
	b.StopBackup()

	b.Expect(b.Client(nil).LeaseGrant(t.Context(), &etcdserverpb.LeaseGrantRequest{ID: 42, TTL: 12345})).Error().NotTo(HaveOccurred())
	b.put("leased/key", 1, 42)
	b.putMany("missed/", 12_000, 10)
	b.deletePrefix("leased")

	b.StartBackup()
	b.Await(current())
	b.expectNoHole()
	b.Expect(b.fulls()).To(HaveLen(2))
	b.Expect(b.Path("volume/catch-up.db")).NotTo(BeAnExistingFile())

	b.StopBackup()
	b.onDisk().Truncate(b.fulls()[1])
	b.Expect(backupdata.Dump(t, b.expectRestorable(), "lease")).To(HaveLen(1))
}

func TestALargeDeletionIsFollowedByAFullSnapshot(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	b.fill("many", 12_800)
	b.deletePrefix("many")

	b.Eventually(b.fulls).Should(ContainElement(HaveField("Last", b.revision())),
		"Gardener's restore cannot replay that revision")
	b.expectRestorable()
	b.expectNoHole()
}

func TestLargeValuesThatPileUpBehindASlowStoreLeaveNoHole(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.DeltaLimit = 4 << 20 })
	b.Await(current())
	b.Put(1)
	b.restored()

	b.Expect(syscall.Kill(b.BackupPID(), syscall.SIGSTOP)).To(Succeed())

	for range 200 {
		b.put("large", 1<<19, 0)
	}

	b.Expect(syscall.Kill(b.BackupPID(), syscall.SIGCONT)).To(Succeed())

	b.restored()
	b.Await(current())
	b.expectNoHole()
}
