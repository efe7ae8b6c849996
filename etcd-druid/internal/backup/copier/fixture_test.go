package copier

import (
	"context"
	"io"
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

// filesPerBackup counts a full snapshot and its two deltas.
const filesPerBackup = 3

// fixture has an empty target, and a source with three backups, at the revisions 10, 20 and 30. The revisions are
// an hour apart, and the last one, 40, was written just now.
type fixture struct {
	*WithT
	t       *testing.T
	history *backupdata.History
	source  backupdata.Store
	target  backupdata.Store
	// backups has the source's backups, by the revision of their full snapshot.
	backups map[int64]backup
}

type backup struct {
	full        format.File
	firstDelta  format.File
	secondDelta format.File
}

func newFixture(t *testing.T) *fixture {
	history := backupdata.NewHistory()
	history.Now = time.Now().Add(-39 * time.Hour)
	history.Step = time.Hour

	f := &fixture{
		WithT:   NewWithT(t),
		t:       t,
		history: history,
		source:  backupdata.NewStore(t, t.TempDir()),
		target:  backupdata.NewStore(t, t.TempDir()),
		backups: map[int64]backup{},
	}

	f.addBackup(10)
	f.addBackup(20)
	f.addBackup(30)

	return f
}

// addBackup writes a full snapshot of a revision to the source, and two deltas with the ten revisions after it.
func (f *fixture) addBackup(revision int64) {
	f.history.WriteUntil(revision + 10)

	f.backups[revision] = backup{
		full:        f.source.WriteFull(f.history, revision, revision, format.Gzip),
		firstDelta:  f.source.WriteDelta(f.history.Between(revision+1, revision+5), format.LZW),
		secondDelta: f.source.WriteDelta(f.history.Between(revision+6, revision+10), format.Zlib),
	}
}

func (f *fixture) newCopy() Copy {
	return Copy{Source: f.source, Target: f.target, ScratchDir: f.t.TempDir(), Logf: f.t.Logf}
}

// run copies the source to the target, without limits.
func (f *fixture) run() (Result, error) {
	return f.newCopy().Run(f.t.Context())
}

func (f *fixture) mustRun() {
	f.t.Helper()

	_, err := f.run()
	f.Expect(err).NotTo(HaveOccurred())
}

func catalogOf(t *testing.T, bucket store.Bucket) format.Catalog {
	t.Helper()

	catalog, err := format.List(t.Context(), bucket)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return catalog
}

// restoredRecords restores a store's latest state, and returns the database's records.
func restoredRecords(t *testing.T, bucket store.Bucket) map[string]string {
	t.Helper()
	database := filepath.Join(t.TempDir(), "db")

	_, err := restore.Replay(t.Context(), bucket, member.Target{}, database, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return backupdata.ReadBucket(t, database, "key")
}

// hookedBucket calls beforePut before each Put. The hook can replace the content, or fail the call.
type hookedBucket struct {
	store.Bucket
	beforePut func(key string, content *io.SectionReader) (*io.SectionReader, error)
}

func (b hookedBucket) Put(ctx context.Context, key string, content *io.SectionReader) error {
	content, err := b.beforePut(key, content)
	if err != nil {
		return err
	}

	return b.Bucket.Put(ctx, key, content)
}
