package restore_test

import (
	"context"
	"errors"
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

func TestWhatIsOutOfReachIsRefused(t *testing.T) {
	f := newFixture(t)
	f.refuses(latest, "no snapshots")
	before := f.delta(11, 20)
	f.refuses(latest, "no usable full snapshot")
	first := f.full(10)
	after := f.delta(31, 40)
	f.refuses(latest, "revision 21", before.Key(), after.Key(), "the last revision that can be had is 20")
	f.refuses(revision(21), "can be had is 20")
	f.refuses(revision(9), "the first revision that can be had is 10", first.Key())
	f.restores(revision(20), 20)

	f.full(30)
	f.restores(latest, 40)
	f.refuses(revision(25), "can be had is 20")
	f.refuses(revision(41), "no usable file follows "+after.Key(), "can be had is 40")
	f.refuses(revision(-1), "count from 1")
	f.refuses(member.Target{Revision: 12, Time: "2020-01-01"}, "give one")
	f.refuses(member.Target{Time: "yesterday"}, "is not a time")
}

func TestAFullSnapshotCountsForWhatItHolds(t *testing.T) {
	f := newFixture(t)
	f.Full(f.h, 18, 34, format.None)
	f.Expect(f.restores(latest, 34).Highest).To(BeEquivalentTo(34))
	f.restores(revision(34), 34)
	f.refuses(revision(20), "the first revision that can be had is 34")
	f.delta(30, 40)
	f.restores(latest, 40)
	older := f.full(10)
	f.delta(11, 29)
	f.Expect(f.restores(revision(20), 20).Base).To(Equal(older.Key()))

	f.Full(f.h, 45, 43, format.None)
	f.refuses(latest, "can be had is 43")
}

type excluding struct {
	store.Bucket
	keys []string
}

func (e excluding) List(ctx context.Context, folder string) ([]store.Object, error) {
	objects, err := e.Bucket.List(ctx, folder)
	for i := range objects {
		objects[i].Excluded = slices.Contains(e.keys, objects[i].Key)
	}

	return objects, err
}

func TestExcludedFilesAreNotUsed(t *testing.T) {
	f := newFixture(t)
	older := f.full(10).Key()
	middle := f.delta(11, 30).Key()
	newer := f.full(30).Key()
	last := f.delta(31, 40).Key()
	f.through = excluding{f.Store, []string{newer, last}}
	f.Expect(f.restores(latest, 30)).To(And(HaveField("Base", older), HaveField("Highest", BeEquivalentTo(40))))
	f.through = excluding{f.Store, []string{middle, newer}}
	f.refuses(latest, middle+" is excluded", "can be had is 10")
	f.through = excluding{f.Store, []string{older, middle, newer, last}}
	f.refuses(latest, "every snapshot in the store is excluded")
}

func TestTheLegacyLayoutIsRead(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)
	f.Expect(errors.Join(os.Mkdir(f.Path("v1"), 0o755), os.Rename(f.Path("v2"), f.Path("v1/Backup-1577836800")))).To(Succeed())
	f.delta(21, 30)
	f.restores(latest, 30)
}

func TestHugeValuesAndRevisionsSpanTransactions(t *testing.T) {
	f := newFixture(t)
	f.h = f.h.Restored(50, 99_999_998, f.h.Now)
	f.full(f.h.Head)

	f.h.Commit(backupdata.Change{
		Key:   "huge",
		Value: strings.Repeat("0123456789", 1<<20),
	}, backupdata.Change{Key: "empty"})

	f.h.Commit(slices.Repeat([]backupdata.Change{{Key: "again", Delete: true}}, 10_000)...)
	f.h.Until(100_000_005)
	f.delta(99_999_999, 100_000_005)

	var done, total int64
	path := filepath.Join(t.TempDir(), "db")
	result, err := restore.Replay(t.Context(), f, latest, path, func(d, t int64) {
		done = d
		total = t
	})

	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(done).To(And(Equal(total), BeNumerically(">", 0)))
	f.Expect(os.Stat(path)).To(HaveField("Size()", result.Size))
	f.restores(latest, 100_000_005)
}

func TestACompactionCanBeTheHead(t *testing.T) {
	for _, mark := range []string{"finishedCompactRev", "scheduledCompactRev"} {
		f := newFixture(t)
		database := f.Database(map[string]map[string]string{
			"key":  f.h.Records(26),
			"meta": {mark: backupdata.RevisionKey(28, 0)},
		})

		f.Pack(format.Name{Kind: format.Full, Last: 28, Taken: f.h.Now}, backupdata.Seal(database))
		f.delta(29, 30)
		f.Expect(restore.Replay(t.Context(), f, latest, f.Path("restored"), nil)).To(HaveField("Revision", BeEquivalentTo(30)))
	}
}

func TestLeasesKeepTheirTTLOrGetAnHour(t *testing.T) {
	const (
		old           = 1
		recorded      = 1<<62 + 1
		unknown       = -3
		recordedLater = 4
		regranted     = 5
	)

	f := newFixture(t)
	lease := func(id, ttl int64) (key, value string) {
		record, err := proto.Marshal(&leasepb.Lease{ID: id, TTL: ttl})
		f.Expect(err).NotTo(HaveOccurred())

		return backupdata.RevisionKey(id, 0)[:8], string(record)
	}

	records := func(ttls map[int64]int64) map[string]string {
		all := map[string]string{}
		for id, ttl := range ttls {
			key, value := lease(id, ttl)
			all[key] = value
		}

		return all
	}

	database := f.Database(map[string]map[string]string{
		"key":   f.h.Records(50),
		"meta":  nil,
		"lease": records(map[int64]int64{old: 77, regranted: 5}),
	})

	f.Pack(format.Name{Kind: format.Full, Last: 50, Taken: f.h.Now}, backupdata.Seal(database))

	for _, put := range [][2]int64{
		{old, 0},
		{recorded, 30},
		{recorded, 0},
		{unknown, 0},
		{unknown, 0},
		{recordedLater, 0},
		{recordedLater, 9},
		{regranted, 600},
	} {
		f.h.Commit(backupdata.Change{Key: "leased", Lease: put[0], TTL: put[1]})
	}

	f.delta(51, f.h.Head)

	f.Expect(restore.Replay(t.Context(), f, latest, f.Path("restored"), nil)).To(HaveField("Warnings", ConsistOf(ContainSubstring("no TTL for 1 of the leases"))))

	f.Expect(backupdata.Dump(t, f.Path("restored"), "lease")).To(Equal(records(map[int64]int64{
		old:           77,
		recorded:      30,
		unknown:       3600,
		recordedLater: 9,
		regranted:     600,
	})))
}
