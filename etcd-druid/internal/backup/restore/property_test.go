package restore_test

import (
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

var (
	anyCompression = rapid.SampledFrom([]format.Compression{format.None, format.Gzip, format.LZW, format.Zlib})
	// anyRevision generates the changes of one revision.
	anyRevision = rapid.SliceOfN(rapid.Custom(drawChange), 1, 4)
)

func drawChange(t *rapid.T) backupdata.Change {
	return backupdata.Change{
		Key:    rapid.SampledFrom([]string{"a", "b", "\x00\xff", "é/\""}).Draw(t, "key"),
		Value:  string(rapid.SliceOfN(rapid.Byte(), 0, 4).Draw(t, "value")),
		Delete: rapid.Bool().Draw(t, "delete"),
		Lease:  rapid.SampledFrom([]int64{0, 0, 7, 1<<62 + 1}).Draw(t, "lease"),
		TTL:    60,
	}
}

// writeAndBackUp adds random revisions to a history, and backs them up. The deltas end anywhere and may overlap.
// Further full snapshots may hold later revisions than their names say.
func writeAndBackUp(t *rapid.T, bucket backupdata.Store, history *backupdata.History, maxRevisions int) {
	start := history.Head

	revisions := rapid.SliceOfN(anyRevision, 1, maxRevisions).Draw(t, "revisions")
	for _, changes := range revisions {
		history.Commit(changes...)
	}

	bucket.WriteFull(history, start, start, anyCompression.Draw(t, "compression"))

	covered := start
	for covered < history.Head {
		first := rapid.Int64Range(start+1, covered+1).Draw(t, "first")
		last := rapid.Int64Range(covered+1, history.Head).Draw(t, "last")
		bucket.WriteDelta(history.Between(first, last), anyCompression.Draw(t, "compression"))

		covered = last
	}

	furtherFulls := rapid.IntRange(0, 2).Draw(t, "fulls")
	for range furtherFulls {
		named := rapid.Int64Range(start+1, history.Head).Draw(t, "named")
		held := rapid.Int64Range(named, history.Head).Draw(t, "held")
		bucket.WriteFull(history, named, held, anyCompression.Draw(t, "compression"))
	}
}

// newTempStore returns a store below parent, which is removed after this one case.
func newTempStore(t *rapid.T, parent string) backupdata.Store {
	dir, err := os.MkdirTemp(parent, "store")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	return backupdata.NewStore(t, dir)
}

// expectRestore checks that a target is restored to the given revision of the history.
func expectRestore(
	t *rapid.T, bucket backupdata.Store, target member.Target, history *backupdata.History, revision int64,
) {
	g := NewWithT(t)
	path := bucket.Path("restored")

	result, err := restore.Replay(t.Context(), bucket, target, path, nil)

	g.Expect(err).NotTo(HaveOccurred(), "%+v", target)
	g.Expect(result.Revision).To(Equal(revision), "%+v", target)
	g.Expect(backupdata.ReadBucket(t, path, "key")).To(Equal(history.Records(revision)), "%+v", target)
}

// addClosingHeartbeat records that the cluster kept its last revision for one more step. The snapshots alone
// do not show that.
func addClosingHeartbeat(bucket backupdata.Store, history *backupdata.History) {
	bucket.WriteNote(format.Heartbeat{
		At:      history.Now.Add(history.Step),
		Cluster: 1,
		Stored:  history.Head,
		Reached: history.Head,
	})
}

// drawTimeOf returns a target for any time at which the cluster had the revision.
func drawTimeOf(t *rapid.T, history *backupdata.History, revision int64) member.Target {
	offset := rapid.Int64Range(0, int64(history.Step)-1).Draw(t, "offset")
	when := history.Time(revision).Add(time.Duration(offset))

	return member.Target{Time: when.Format(time.RFC3339Nano)}
}

func TestAnyHistoryRestoresToEveryRevision(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()

	parent := t.TempDir()

	rapid.Check(t, func(t *rapid.T) {
		bucket := newTempStore(t, parent)
		history := backupdata.NewHistory()
		history.Step = rapid.SampledFrom([]time.Duration{time.Minute, 300 * time.Millisecond}).Draw(t, "step")
		writeAndBackUp(t, bucket, history, 12)

		expectRestore(t, bucket, latest, history, history.Head)

		for revision := int64(1); revision <= history.Head; revision++ {
			expectRestore(t, bucket, atRevision(revision), history, revision)
		}

		addClosingHeartbeat(bucket, history)

		revision := rapid.Int64Range(2, history.Head).Draw(t, "revision")
		expectRestore(t, bucket, drawTimeOf(t, history, revision), history, revision)
	})
}

// cluster is the history of one era, which began at the revision first.
type cluster struct {
	history *backupdata.History
	first   int64
}

// Each restore goes back to any revision of any earlier era, abandoned or not.
func TestAnySeriesOfRestoresKeepsItsHistoriesApart(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()

	parent := t.TempDir()

	rapid.Check(t, func(t *rapid.T) {
		bucket := newTempStore(t, parent)
		newest := backupdata.NewHistory()
		writeAndBackUp(t, bucket, newest, 5)

		clusters := []cluster{{history: newest, first: 1}}
		restores := rapid.IntRange(1, 3).Draw(t, "restores")

		for number := 1; number <= restores; number++ {
			source := clusters[rapid.IntRange(0, len(clusters)-1).Draw(t, "source")]

			era := format.Era{
				Number:  number,
				Cluster: 1,
				Kept:    rapid.Int64Range(source.first, source.history.Head).Draw(t, "kept"),
				First:   int64(number) * 1e9,
				Began:   newest.Now.Add(time.Hour),
			}
			bucket.WriteEra(era)
			expectRestore(t, bucket, latest, source.history, era.Kept)

			newest = source.history.Restored(era.Kept, era.First, era.Began)
			writeAndBackUp(t, bucket, newest, 5)
			addClosingHeartbeat(bucket, newest)
			expectRestore(t, bucket, drawTimeOf(t, newest, era.First), source.history, era.Kept)

			clusters = append(clusters, cluster{history: newest, first: era.First})
		}

		expectRestore(t, bucket, latest, newest, newest.Head)

		for _, cluster := range clusters {
			revision := rapid.Int64Range(cluster.first+1, cluster.history.Head).Draw(t, "revision")
			expectRestore(t, bucket, atRevision(revision), cluster.history, revision)

			addClosingHeartbeat(bucket, cluster.history)
			expectRestore(t, bucket, drawTimeOf(t, cluster.history, revision), cluster.history, revision)
		}
	})
}

// Whichever files are lost or damaged, a restore is either correct or refused. It is refused only if the intact
// files do not reach the target.
func TestNoDamageYieldsWrongData(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()

	parent := t.TempDir()

	rapid.Check(t, func(t *rapid.T) {
		bucket := newTempStore(t, parent)
		history := backupdata.NewHistory()
		writeAndBackUp(t, bucket, history, 12)

		intact := damageSomeFiles(t, bucket)
		target := rapid.Int64Range(1, history.Head).Draw(t, "target")

		_, err := restore.Replay(t.Context(), bucket, atRevision(target), bucket.Path("tried"), nil)
		if err != nil && !isReachable(target, intact, history) {
			NewWithT(t).Expect(err).To(MatchError(restore.ErrImpossible))
			return
		}

		expectRestore(t, bucket, atRevision(target), history, target)
	})
}

// damageSomeFiles truncates or deletes random files, and returns the others.
func damageSomeFiles(t *rapid.T, bucket backupdata.Store) []format.File {
	// These are two of the six outcomes of a draw.
	const (
		truncate = 4
		remove   = 5
	)

	g := NewWithT(t)

	catalog, err := format.List(t.Context(), bucket)
	g.Expect(err).NotTo(HaveOccurred())

	var intact []format.File

	for _, file := range catalog.Files {
		switch rapid.IntRange(0, 5).Draw(t, "damage") {
		case truncate:
			bucket.Truncate(file)
		case remove:
			g.Expect(os.Remove(bucket.Path(file.Key()))).To(Succeed())
		default:
			intact = append(intact, file)
		}
	}

	return intact
}

// isReachable reports whether the files are certain to reach the target. It counts a full snapshot only if that
// holds the revision in its name.
func isReachable(target int64, files []format.File, history *backupdata.History) bool {
	reachable := map[int64]bool{}

	for revision := int64(1); revision <= target; revision++ {
		for _, file := range files {
			holdsNamedRevision := file.Kind == format.Full && file.Taken.Equal(history.Time(file.Last))
			if holdsNamedRevision && file.Last == revision {
				reachable[revision] = true
			}

			hasRevision := file.Kind == format.Delta && file.First <= revision && revision <= file.Last
			if hasRevision && reachable[revision-1] {
				reachable[revision] = true
			}
		}
	}

	return reachable[target]
}
