package copier

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// rig is a source with three backups, at 10, 20 and 30, each with two deltas; a revision took an hour.
type rig struct {
	*WithT
	t              *testing.T
	history        *backupdata.History
	source, target backupdata.Store
	files          []format.File
}

func newRig(t *testing.T) *rig {
	r := &rig{
		WithT:   NewWithT(t),
		t:       t,
		history: backupdata.NewHistory(),
		source:  backupdata.NewStore(t, t.TempDir()),
		target:  backupdata.NewStore(t, t.TempDir()),
	}

	r.history.Now = time.Now().Add(-39 * time.Hour)
	r.history.Step = time.Hour
	for _, revision := range []int64{10, 20, 30} {
		r.backUp(revision)
	}

	return r
}

func (r *rig) backUp(revision int64) {
	r.history.Until(revision + 10)
	r.files = append(r.files, r.source.Full(r.history, revision, revision, format.Gzip),
		r.source.Delta(r.history.Between(revision+1, revision+5), format.LZW), r.source.Delta(r.history.Between(revision+6, revision+10), format.Zlib))
}

func (r *rig) copy() Copy {
	return Copy{Source: r.source, Target: r.target, Scratch: r.t.TempDir(), Say: r.t.Logf}
}

func (r *rig) run() (Result, error) { return r.copy().Run(r.t.Context()) }

func catalogOf(t *testing.T, bucket store.Bucket) format.Catalog {
	catalog, err := format.List(t.Context(), bucket)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return catalog
}

// restored is the latest state's keys, with their history.
func restored(t *testing.T, bucket store.Bucket) map[string]string {
	t.Helper()
	database := filepath.Join(t.TempDir(), "db")
	_, err := restore.Replay(t.Context(), bucket, member.Target{}, database, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return backupdata.Dump(t, database, "key")
}

// hooked lets a test step in before each Put.
type hooked struct {
	store.Bucket
	before func(key string, content *io.SectionReader) (*io.SectionReader, error)
}

func (h hooked) Put(ctx context.Context, key string, content *io.SectionReader) error {
	content, err := h.before(key, content)
	if err != nil {
		return err
	}

	return h.Bucket.Put(ctx, key, content)
}

func TestLimitsKeepTheNewestBackupsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		Limits
		backups int
	}{
		"none":    {Limits{}, 3},
		"two":     {Limits{MaxBackups: new(2)}, 2},
		"zero":    {Limits{MaxBackups: new(0)}, 1},
		"a day":   {Limits{MaxAgeDays: new(1)}, 2},
		"no days": {Limits{MaxAgeDays: new(0)}, 1},
		"both":    {Limits{MaxBackups: new(1), MaxAgeDays: new(1 << 30)}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			limited := r.copy()
			limited.Limits = c.Limits
			r.Expect(limited.Run(t.Context())).To(And(HaveField("Copied", 3*c.backups), HaveField("Latest", int64(40))))
			r.Expect(catalogOf(t, r.target).Files).To(Equal(catalogOf(t, r.source).Files[9-3*c.backups:]))
			r.Expect(restored(t, r.target)).To(Equal(r.history.Records(40)))
			r.Expect(os.ReadDir(limited.Scratch)).To(BeEmpty())
		})
	}
}

func TestAnInterruptedCopyRestoresAndResumes(t *testing.T) {
	r := newRig(t)

	// The cluster went back to revision 27, and on from 1000.
	r.source.Era(format.Era{Number: 1, Cluster: 1, Etcd: "old/etcd"})
	r.source.Era(format.Era{Number: 2, Cluster: 2, Etcd: "old/etcd", Kept: 27, First: 1000})
	r.history = r.history.Restored(27, 1000, time.Now())
	r.backUp(1000)

	written := map[string]bool{}
	outage := errors.New("outage")
	for done := false; !done; {
		interrupted := r.copy()
		allowed := 1
		interrupted.Target = hooked{r.target, func(key string, content *io.SectionReader) (*io.SectionReader, error) {
			allowed--

			if allowed < 0 {
				return nil, outage
			}

			r.Expect(written).NotTo(HaveKey(key))
			written[key] = true

			return content, nil
		}}

		_, err := interrupted.Run(t.Context())
		r.Expect(err).To(Or(Succeed(), And(MatchError(outage), Not(MatchError(ErrHopeless)))))

		if latest := catalogOf(t, r.target).Latest(); latest > 0 {
			r.Expect(latest).To(BeNumerically(">=", 1000), "nothing abandoned passes for current")
			r.Expect(restored(t, r.target)).To(Equal(r.history.Records(latest)))
		}

		done = err == nil
	}

	r.Expect(catalogOf(t, r.target).Files).To(Equal(catalogOf(t, r.source).Files))

	r.Expect(catalogOf(t, r.target).Eras).To(Equal([]format.Era{
		{Number: 1, Cluster: 1},
		{Number: 2, Cluster: 2, Kept: 27, First: 1000},
	}))

	r.Expect(r.run()).To(Equal(Result{Present: 12, Latest: 1010}))
}

func TestALaterCopyFollowsTheSource(t *testing.T) {
	r := newRig(t)
	r.Expect(r.run()).Error().NotTo(HaveOccurred())
	r.backUp(40)
	r.backUp(50)
	later := r.copy()
	later.Target = hooked{r.target, func(_ string, content *io.SectionReader) (*io.SectionReader, error) {
		// The source's cluster collects old snapshots while they are being copied.
		return content, errors.Join(r.source.Delete(t.Context(), r.files[0].Key()), r.source.Delete(t.Context(), r.files[10].Key()))
	}}

	r.Expect(later.Run(t.Context())).To(And(HaveField("Copied", 5), HaveField("Present", 6)))
	r.Expect(restored(t, r.target)).To(Equal(r.history.Records(60)))
}

func TestExcludedSnapshotsStayBehind(t *testing.T) {
	r := newRig(t)
	source := catalogOf(t, r.source)
	source.Files[6].Excluded = true
	chosen := backups(source, Limits{MaxBackups: new(1)}, time.Now())
	r.Expect(chosen).To(Equal([][]format.File{{source.Files[3], source.Files[4], source.Files[5], source.Files[7], source.Files[8]}}))
}
