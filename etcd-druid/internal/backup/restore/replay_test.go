package restore_test

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/server/v3/lease/leasepb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestATargetThatTheStoreDoesNotReachIsRefused(t *testing.T) {
	f := newFixture(t)
	f.expectRefusal(latest, "no snapshots")

	beforeGap := f.addDelta(11, 20)
	f.expectRefusal(latest, "no usable full snapshot")

	// No delta has the revisions 21 to 30.
	firstFull := f.addFull(10)
	afterGap := f.addDelta(31, 40)

	f.expectRefusal(latest,
		"revision 21", beforeGap.Key(), afterGap.Key(), "the last revision that can be restored is 20")
	f.expectRefusal(atRevision(21), "can be restored is 20")
	f.expectRefusal(atRevision(9), "the first revision that can be restored is 10", firstFull.Key())
	f.expectRestore(atRevision(20), 20)

	// A full snapshot at the end of the gap makes the later revisions reachable.
	f.addFull(30)

	f.expectRestore(latest, 40)
	f.expectRefusal(atRevision(25), "can be restored is 20")
	f.expectRefusal(atRevision(41), "no usable file follows "+afterGap.Key(), "can be restored is 40")

	// These targets are invalid for any store.
	f.expectRefusal(atRevision(-1), "count from 1")
	f.expectRefusal(member.Target{Revision: 12, Time: "2020-01-01"}, "give one")
	f.expectRefusal(member.Target{Time: "yesterday"}, "is not a time")
}

func TestTheLatestStateIsRefusedIfItsFilesWereDeleted(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)
	f.WriteNote(format.Heartbeat{At: f.history.Time(30), Cluster: 1, Stored: 30, Reached: 31})

	f.expectRefusal(latest, "revision 30 cannot be restored", "can be restored is 20")
	f.expectRestore(atRevision(20), 20)
}

func TestAFullSnapshotCountsForTheRevisionThatItHolds(t *testing.T) {
	f := newFixture(t)

	// This snapshot is named for revision 18, and holds revision 34.
	f.WriteFull(f.history, 18, 34, format.None)

	result := f.expectRestore(latest, 34)
	f.Expect(result.Highest).To(BeEquivalentTo(34))
	f.expectRestore(atRevision(34), 34)
	f.expectRefusal(atRevision(20), "the first revision that can be restored is 34")

	f.addDelta(30, 40)
	f.expectRestore(latest, 40)

	olderFull := f.addFull(10)
	f.addDelta(11, 29)

	result = f.expectRestore(atRevision(20), 20)
	f.Expect(result.Base).To(Equal(olderFull.Key()))

	// This snapshot holds less than its name says.
	f.WriteFull(f.history, 45, 43, format.None)
	f.expectRefusal(latest, "can be restored is 43")
}

// excludingBucket lists some keys as excluded.
type excludingBucket struct {
	store.Bucket
	excluded []string
}

func (b excludingBucket) List(ctx context.Context, folder string) ([]store.Object, error) {
	objects, err := b.Bucket.List(ctx, folder)
	if err != nil {
		return nil, err
	}

	for i := range objects {
		objects[i].Excluded = slices.Contains(b.excluded, objects[i].Key)
	}

	return objects, nil
}

func TestExcludedFilesAreNotUsed(t *testing.T) {
	f := newFixture(t)
	olderFull := f.addFull(10).Key()
	olderDelta := f.addDelta(11, 30).Key()
	newerFull := f.addFull(30).Key()
	newerDelta := f.addDelta(31, 40).Key()

	excludeOnly := func(keys ...string) {
		f.source = excludingBucket{Bucket: f.Store, excluded: keys}
	}

	excludeOnly(newerFull, newerDelta)

	result := f.expectRestore(latest, 30)
	f.Expect(result.Base).To(Equal(olderFull))
	f.Expect(result.Highest).To(BeEquivalentTo(40))

	excludeOnly(olderDelta, newerFull)
	f.expectRefusal(latest, olderDelta+" is excluded", "can be restored is 10")

	excludeOnly(olderFull, olderDelta, newerFull, newerDelta)
	f.expectRefusal(latest, "every snapshot in the store is excluded")
}

func TestTheLegacyLayoutIsRead(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)
	f.Expect(os.Mkdir(f.Path("v1"), 0o755)).To(Succeed())
	f.Expect(os.Rename(f.Path("v2"), f.Path("v1/Backup-1577836800"))).To(Succeed())
	f.addDelta(21, 30)

	f.expectRestore(latest, 30)
}

func TestHugeValuesAndRevisionsSpanTransactions(t *testing.T) {
	// The revisions also grow from eight digits to nine.
	f := newFixture(t)
	f.history = f.history.Restored(50, 99_999_998, f.history.Now)
	f.addFull(f.history.Head)

	hugeValue := backupdata.Change{Key: "huge", Value: strings.Repeat("0123456789", 1<<20)}
	f.history.Commit(hugeValue, backupdata.Change{Key: "empty"})

	manyChanges := slices.Repeat([]backupdata.Change{{Key: "again", Delete: true}}, 10_000)
	f.history.Commit(manyChanges...)

	f.history.WriteUntil(100_000_005)
	f.addDelta(99_999_999, 100_000_005)

	var lastDone, lastTotal int64

	progress := func(done, total int64) {
		lastDone = done
		lastTotal = total
	}

	path := filepath.Join(t.TempDir(), "db")
	result, err := restore.Replay(t.Context(), f, latest, path, progress)

	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(lastDone).To(Equal(lastTotal))
	f.Expect(lastDone).To(BeNumerically(">", 0))
	f.Expect(os.Stat(path)).To(HaveField("Size()", result.Size))
	f.expectRestore(latest, 100_000_005)
}

func TestACompactedRevisionCanBeTheCurrentOne(t *testing.T) {
	for _, compactionKey := range []string{"finishedCompactRev", "scheduledCompactRev"} {
		f := newFixture(t)

		// The last record is of revision 26, and only the compaction shows that the database is at 28.
		database := f.Database(backupdata.Buckets{
			"key":  f.history.Records(26),
			"meta": {compactionKey: backupdata.RevisionKey(28, 0)},
		})
		f.addDatabase(28, database)
		f.addDelta(29, 30)

		result, err := restore.Replay(t.Context(), f, latest, f.Path("restored"), nil)

		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(result.Revision).To(BeEquivalentTo(30))
	}
}

// leaseRecords returns the content of the bucket "lease" for these TTLs, which are by lease ID.
func leaseRecords(t *testing.T, ttls map[int64]int64) map[string]string {
	records := map[string]string{}

	for id, ttl := range ttls {
		key := binary.BigEndian.AppendUint64(nil, uint64(id))

		record, err := proto.Marshal(&leasepb.Lease{ID: id, TTL: ttl})
		NewWithT(t).Expect(err).NotTo(HaveOccurred())

		records[string(key)] = string(record)
	}

	return records
}

func TestLeasesKeepTheirTTLOrGetAnHour(t *testing.T) {
	// These are lease IDs.
	const (
		inSnapshot    = 1
		recorded      = 1<<62 + 1
		neverRecorded = -3
		recordedLater = 4
		grantedAgain  = 5
	)

	f := newFixture(t)
	database := f.Database(backupdata.Buckets{
		"key":   f.history.Records(50),
		"meta":  nil,
		"lease": leaseRecords(t, map[int64]int64{inSnapshot: 77, grantedAgain: 5}),
	})
	f.addDatabase(50, database)

	puts := []backupdata.Change{
		{Key: "leased", Lease: inSnapshot},
		{Key: "leased", Lease: recorded, TTL: 30},
		{Key: "leased", Lease: recorded},
		{Key: "leased", Lease: neverRecorded},
		{Key: "leased", Lease: neverRecorded},
		{Key: "leased", Lease: recordedLater},
		{Key: "leased", Lease: recordedLater, TTL: 9},
		{Key: "leased", Lease: grantedAgain, TTL: 600},
	}
	for _, put := range puts {
		f.history.Commit(put)
	}

	f.addDelta(51, f.history.Head)

	result, err := restore.Replay(t.Context(), f, latest, f.Path("restored"), nil)

	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(result.Warnings).To(ConsistOf(ContainSubstring("no TTL for 1 of the leases")))

	expected := leaseRecords(t, map[int64]int64{
		inSnapshot:    77,
		recorded:      30,
		neverRecorded: 3600,
		recordedLater: 9,
		grantedAgain:  600,
	})
	f.Expect(backupdata.ReadBucket(t, f.Path("restored"), "lease")).To(Equal(expected))
}
