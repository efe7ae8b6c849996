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
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/objectstore"
)

func local(t *testing.T) objectstore.Server {
	t.Parallel()
	return objectstore.Start(t, store.Local)
}

func TestEveryVersionAndCompressionKeepsKeysAndLeases(t *testing.T) {
	t.Parallel()

	for version, compression := range map[string]format.Compression{
		"3.5": format.LZW,
		"3.6": format.Zlib,
		"3.7": format.None,
	} {
		t.Run(version, func(t *testing.T) {
			b := start(t, version, 1, local(t), func(c *member.BackupConfig) { c.Compression = string(compression) })
			b.Await(current())
			client := b.Client(nil)
			b.Expect(client.LeaseGrant(t.Context(), &etcdserverpb.LeaseGrantRequest{ID: 42, TTL: 12345})).Error().NotTo(HaveOccurred())
			b.put("leased", 0, 42)

			// Their deletion is one revision of several fragments.
			for _, key := range []string{"a", "b", "c"} {
				b.put("large/"+key, 1<<20, 0)
			}

			b.Expect(client.DeleteRange(t.Context(), &etcdserverpb.DeleteRangeRequest{
				Key:      []byte("large/"),
				RangeEnd: []byte("large0"),
			})).Error().NotTo(HaveOccurred())

			leases := backupdata.Dump(t, b.expectRestorable(), "lease")
			b.Expect(leases).To(HaveKeyWithValue(string(binary.BigEndian.AppendUint64(nil, 42)), HaveSuffix(string(binary.AppendUvarint(nil, 12345)))))
			b.Expect(b.catalog().Files).To(HaveEach(HaveField("Compression", compression)))
		})
	}
}

func TestLeaderChangesCrashesAndFullSnapshotsLeaveNoHole(t *testing.T) {
	b := start(t, "3.6", 3, local(t))
	b.Eventually(b.fulls).ShouldNot(BeEmpty())

	for round := range 4 {
		b.Put(10)
		next := b.pods[(round+1)%3]
		target := uint64(next.Await(HaveField("Serving()", true)).ID)
		b.Eventually(func() (member.Report, error) {
			for _, pod := range b.pods {
				_, _ = pod.Client(nil).MoveLeader(t.Context(), &etcdserverpb.MoveLeaderRequest{TargetID: target})
			}

			return next.Report()
		}).Should(HaveField("Leader", true))

		b.Put(10)

		if round%2 == 0 {
			b.takeFull()
			continue
		}

		next.Crash()
		next.Start()
	}

	b.Put(10)
	b.expectRestorable()
	b.expectNoHole()

	for _, full := range b.fulls()[1:] {
		backupdata.NewStore(t, b.Config.Backup.Store.Container+"/"+b.Config.Backup.Store.Prefix).Truncate(full)
	}

	b.expectRestorable()
}

func TestAWatchThatFallsBehindUnderLoadMissesNothing(t *testing.T) {
	t.Parallel()
	b := start(t, "3.6", 1, objectstore.Start(t, store.Local))
	b.Await(current())

	// Each transaction alone makes etcd count as busy.
	transaction := &etcdserverpb.TxnRequest{}
	for key := range 120 {
		put := &etcdserverpb.PutRequest{Key: []byte{'k', byte(key)}}
		transaction.Success = append(transaction.Success, &etcdserverpb.RequestOp{Request: &etcdserverpb.RequestOp_RequestPut{RequestPut: put}})
	}

	client := b.Client(nil)
	for range 100 {
		b.Expect(client.Txn(t.Context(), transaction)).Error().NotTo(HaveOccurred())
		b.put("single", 10, 0)
	}

	b.expectRestorable()
	b.expectNoHole()
}

func TestStoppingUploadsTheLastChanges(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.DeltaPeriod = time.Hour })
	b.Await(current())
	b.Put(5)
	b.StopBackup()
	b.Expect(b.catalog().Latest()).To(Equal(b.revision()))
}

func TestSizesBringSnapshotsForward(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) {
		c.DeltaPeriod = time.Hour
		c.DeltaLimit = 2000
		c.FullAfterEvents = 20
	})

	b.Await(current())
	b.Put(19)
	b.Eventually(b.files).WithArguments(format.Delta).ShouldNot(BeEmpty())
	b.Expect(b.fulls()).To(HaveLen(1))
	b.Put(1)
	b.Eventually(b.fulls).Should(HaveLen(2))
	b.expectNoHole()
}

func TestScheduleAndRetention(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) {
		c.FullSchedule = "@every 1s"
		c.Retention = member.Retention{Limit: 2, Period: 500 * time.Millisecond}
	})

	for range 3 {
		b.Put(1)
		b.Eventually(b.fulls).Should(ContainElement(HaveField("Last", b.revision())))
	}

	b.Eventually(func() []format.File { return b.catalog().Files }).Should(HaveExactElements(HaveField("Last", int64(3)), HaveField("Last", int64(4))))
	kept := b.fulls()
	b.Consistently(b.fulls, 2*time.Second).Should(Equal(kept), "an idle cluster needs no new snapshots")
}

func TestAChangeOfUsersTakesAFullSnapshot(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())

	b.Retry(func(ctx context.Context) error {
		_, err := b.Client(nil).RoleAdd(ctx, &etcdserverpb.AuthRoleAddRequest{Name: "reader"})
		return err
	})

	b.Eventually(b.fulls).Should(HaveLen(2))
	b.Expect(backupdata.Dump(t, b.restored(), "authRoles")).To(HaveKey("reader"))
}

func TestAnotherClusterNeitherWritesNorCollects(t *testing.T) {
	server := local(t)
	owner := start(t, "3.6", 1, server)
	owner.Await(current())
	owner.put("theirs", 1, 0)
	owner.restored()
	owner.Stop()
	before := owner.catalog().Files

	other := start(t, "3.6", 1, server, func(c *member.BackupConfig) { c.Retention = member.Retention{Limit: 1, Period: time.Millisecond} })
	other.Put(5)
	other.Await(inState(member.BackupRefused, "of Etcd ours/main"))

	// As Gardener's sidecar would have left it.
	other.Expect(os.RemoveAll(server.Location.Container + "/" + server.Location.Prefix + "/quartet")).To(Succeed())
	other.Await(inState(member.BackupRefused, "last changes are not this cluster's"))
	other.Expect(other.catalog().Files).To(Equal(before))

	owner.Start()
	owner.Await(current())
	owner.Put(1)
	owner.expectRestorable()
}

func TestVolumesFromAnEarlierStateDoNotMixTheirHistoryIn(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	b.Stop()
	b.Expect(os.CopyFS(b.Path("earlier"), os.DirFS(b.Path("volume")))).To(Succeed())
	b.Start()
	b.put("lost", 1, 0)
	b.restored()
	b.Stop()

	b.Expect(os.RemoveAll(b.Path("volume"))).To(Succeed())
	b.Expect(os.Rename(b.Path("earlier"), b.Path("volume"))).To(Succeed())
	b.Start()
	b.Await(inState(member.BackupRefused, "ahead of this cluster"))
	b.Put(2)
	b.Await(inState(member.BackupRefused, "last changes are not this cluster's"))
}

func TestAHistoryLargerThanTheQuotaRestoresWithinIt(t *testing.T) {
	const quota = 4 << 20
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.Quota = quota })
	b.Await(current())
	b.Put(3)

	for range 10 {
		b.put("rewritten", 1<<20, 0)
	}

	b.Expect(b.Client(nil).DeleteRange(t.Context(), &etcdserverpb.DeleteRangeRequest{Key: []byte("key0")})).Error().NotTo(HaveOccurred())
	everything := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, KeysOnly: true}
	before, err := b.Client(nil).Range(t.Context(), everything)
	b.Expect(err).NotTo(HaveOccurred())

	b.Ask(member.BackupRequest{Fetch: member.Fetch{ID: "all"}})
	token := b.Await(HaveField("Backup.Fetch.Revision", before.GetHeader().GetRevision())).Token
	b.Order(member.Order{Verb: member.Freeze, Token: token, Recovery: "undo"})
	b.Await(HaveField("Frozen", "undo"))

	b.Order(member.Order{
		Verb:      member.Restore,
		Token:     token,
		Recovery:  "undo",
		Fetched:   "all",
		ClusterID: 7,
		Revision:  1000,
	})

	b.Await(HaveField("ClusterID", member.ID(7)), HaveField("Serving()", true))

	after, err := b.Client(nil).Range(t.Context(), everything)
	b.Expect(fmt.Sprint(after.GetKvs()), err).To(Equal(fmt.Sprint(before.GetKvs())))
	b.Expect(b.Client(nil).Status(t.Context(), &etcdserverpb.StatusRequest{})).To(HaveField("DbSize", BeNumerically("<", quota)))
	b.Expect(b.Path("volume/" + member.SetAsideDir("undo") + "/member/snap/db")).To(BeARegularFile())
}

func TestADamagedFullSnapshotIsReplacedByTheNextLeader(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	b.Stop()
	backupdata.NewStore(t, b.Config.Backup.Store.Container+"/"+b.Config.Backup.Store.Prefix).Alter(b.fulls()[0])
	b.Start()
	b.Eventually(b.fulls).Should(HaveLen(2))
	b.Put(1)
	b.expectRestorable()
}

func TestSnapshotsThatVanishAreMadeUpFor(t *testing.T) {
	b := start(t, "3.6", 1, local(t))
	b.Await(current())
	b.Expect(b.bucket.Delete(t.Context(), b.fulls()[0].Key())).To(Succeed())
	b.Eventually(b.fulls).Should(HaveLen(1))
}

func TestATimeThatTheBackupDoesNotReachIsRefused(t *testing.T) {
	b := start(t, "3.6", 1, local(t), func(c *member.BackupConfig) { c.DeltaPeriod = 0 })
	b.Await(current())

	// A snapshot's name gives its time only to the second.
	time.Sleep(time.Second)
	b.Put(1)

	b.Ask(member.BackupRequest{Fetch: member.Fetch{
		ID:     "now",
		Target: member.Target{Time: time.Now().Format(time.RFC3339Nano)},
	}})

	b.Await(HaveField("Backup.Fetch", And(HaveField("Hopeless", true), HaveField("Problem", ContainSubstring("known to be earlier is 1")))))
}
