package restore_test

import (
	"os"
	"path/filepath"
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
	anyChange      = rapid.Custom(func(t *rapid.T) backupdata.Change {
		return backupdata.Change{
			Key:    rapid.SampledFrom([]string{"a", "b", "\x00\xff", "é/\""}).Draw(t, "key"),
			Value:  string(rapid.SliceOfN(rapid.Byte(), 0, 4).Draw(t, "value")),
			Delete: rapid.Bool().Draw(t, "delete"),
			Lease:  rapid.SampledFrom([]int64{0, 0, 7, 1<<62 + 1}).Draw(t, "lease"),
			TTL:    60,
		}
	})
)

// live writes some revisions, and backs them up: cut anywhere, with overlaps, and with further full
// snapshots that may be ahead of their names.
func live(t *rapid.T, s backupdata.Store, h *backupdata.History, most int) {
	first := h.Head

	for _, changes := range rapid.SliceOfN(rapid.SliceOfN(anyChange, 1, 4), 1, most).Draw(t, "revisions") {
		h.Commit(changes...)
	}

	s.Full(h, first, first, anyCompression.Draw(t, "compression"))

	for covered := first; covered < h.Head; {
		from := rapid.Int64Range(first+1, covered+1).Draw(t, "from")
		covered = rapid.Int64Range(covered+1, h.Head).Draw(t, "to")
		s.Delta(h.Between(from, covered), anyCompression.Draw(t, "compression"))
	}

	for range rapid.IntRange(0, 2).Draw(t, "fulls") {
		named := rapid.Int64Range(first+1, h.Head).Draw(t, "named")
		s.Full(h, named, rapid.Int64Range(named, h.Head).Draw(t, "held"), anyCompression.Draw(t, "compression"))
	}
}

func scratchStore(t *rapid.T, parent string) backupdata.Store {
	dir, err := os.MkdirTemp(parent, "store")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(dir) })

	return backupdata.NewStore(t, dir)
}

func expectRestores(t *rapid.T, s backupdata.Store, target member.Target, h *backupdata.History, revision int64) {
	g := NewWithT(t)
	path := filepath.Join(s.Dir, "restored")
	result, err := restore.Replay(t.Context(), s, target, path, nil)
	g.Expect(err).NotTo(HaveOccurred(), "%+v", target)
	g.Expect(result.Revision).To(Equal(revision), "%+v", target)
	g.Expect(backupdata.Dump(t, path, "key")).To(Equal(h.Records(revision)), "%+v", target)
}

// around is a time at which the cluster had that revision. The backup does not show how long it kept its last.
func around(t *rapid.T, s backupdata.Store, h *backupdata.History, revision int64) member.Target {
	s.Note(format.Heartbeat{At: h.Now.Add(h.Step), Cluster: 1, Stored: h.Head, Reached: h.Head})
	later := time.Duration(rapid.Int64Range(0, int64(h.Step)-1).Draw(t, "later"))

	return member.Target{Time: h.Time(revision).Add(later).Format(time.RFC3339Nano)}
}

func TestAnyHistoryRestoresToEveryRevision(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s := scratchStore(t, parent)
		h := backupdata.NewHistory()
		h.Step = rapid.SampledFrom([]time.Duration{time.Minute, 300 * time.Millisecond}).Draw(t, "step")
		live(t, s, h, 12)
		expectRestores(t, s, latest, h, h.Head)

		for at := int64(1); at <= h.Head; at++ {
			expectRestores(t, s, revision(at), h, at)
		}

		at := rapid.Int64Range(2, h.Head).Draw(t, "at")
		expectRestores(t, s, around(t, s, h, at), h, at)
	})
}

// Each restore goes back to any revision of any earlier era, abandoned or not.
func TestAnySeriesOfRestoresKeepsItsHistoriesApart(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s := scratchStore(t, parent)
		histories := []*backupdata.History{backupdata.NewHistory()}
		firsts := []int64{1}
		live(t, s, histories[0], 5)

		for number := range rapid.IntRange(1, 3).Draw(t, "restores") {
			from := rapid.IntRange(0, number).Draw(t, "from")

			era := format.Era{
				Number:  number + 1,
				Cluster: 1,
				First:   int64(number+1) * 1e9,
				Began:   histories[number].Now.Add(time.Hour),
			}

			era.Kept = rapid.Int64Range(firsts[from], histories[from].Head).Draw(t, "kept")
			s.Era(era)
			expectRestores(t, s, latest, histories[from], era.Kept)

			h := histories[from].Restored(era.Kept, era.First, era.Began)
			live(t, s, h, 5)
			expectRestores(t, s, around(t, s, h, era.First), histories[from], era.Kept)
			histories = append(histories, h)
			firsts = append(firsts, era.First)
		}

		newest := histories[len(histories)-1]
		expectRestores(t, s, latest, newest, newest.Head)

		for i, h := range histories {
			at := rapid.Int64Range(firsts[i]+1, h.Head).Draw(t, "at")
			expectRestores(t, s, revision(at), h, at)
			expectRestores(t, s, around(t, s, h, at), h, at)
		}
	})
}

// Whichever files are lost or damaged, a restore is right or is refused. It is refused only if the
// sound files do not reach.
func TestNoDamageYieldsWrongData(t *testing.T) {
	backupdata.FixSeed(t)
	t.Parallel()
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		s := scratchStore(t, parent)
		h := backupdata.NewHistory()
		live(t, s, h, 12)
		catalog, err := format.List(t.Context(), s)
		g.Expect(err).NotTo(HaveOccurred())
		reachable := map[int64]bool{}
		var deltas []format.File
		for _, file := range catalog.Files {
			harm := rapid.IntRange(0, 5).Draw(t, "harm")
			switch {
			case harm == 4:
				s.Truncate(file)
			case harm == 5:
				g.Expect(os.Remove(s.Path(file.Key()))).To(Succeed())
			case file.Kind == format.Delta:
				deltas = append(deltas, file)
			case file.Taken.Equal(h.Time(file.Last)):
				reachable[file.Last] = true
			}
		}

		target := rapid.Int64Range(1, h.Head).Draw(t, "target")
		for at := int64(2); at <= target; at++ {
			for _, delta := range deltas {
				reachable[at] = reachable[at] || reachable[at-1] && delta.First <= at && at <= delta.Last
			}
		}

		if _, err := restore.Replay(t.Context(), s, revision(target), s.Path("tried"), nil); err == nil || reachable[target] {
			expectRestores(t, s, revision(target), h, target)
		} else {
			g.Expect(err).To(MatchError(restore.ErrImpossible))
		}
	})
}
