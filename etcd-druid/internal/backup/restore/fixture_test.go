package restore_test

import (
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

// fixture is a store of a history that has 50 revisions, a minute apart.
type fixture struct {
	*WithT
	backupdata.Store
	t *testing.T
	h *backupdata.History
	// through is how the store is read.
	through store.Bucket
}

func newFixture(t *testing.T) *fixture {
	s := backupdata.NewStore(t, t.TempDir())
	return &fixture{NewWithT(t), s, t, backupdata.NewHistory().Until(50), s}
}

func (f *fixture) full(revision int64) format.File {
	return f.Full(f.h, revision, revision, format.Gzip)
}

func (f *fixture) delta(first, last int64) format.File {
	return f.Delta(f.h.Between(first, last), format.Gzip)
}

func (f *fixture) at(revision int64, later time.Duration) member.Target {
	return member.Target{Time: f.h.Time(revision).Add(later).Format(time.RFC3339Nano)}
}

func (f *fixture) restores(target member.Target, revision int64, warnings ...any) restore.Result {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "db")
	result, err := restore.Replay(f.t.Context(), f.through, target, path, nil)
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(result.Revision).To(Equal(revision))
	f.Expect(result.Warnings).To(HaveExactElements(warnings...))
	f.Expect(restore.Revision(path)).To(Equal(revision))
	f.Expect(backupdata.Dump(f.t, path, "key")).To(Equal(f.h.Records(revision)))

	return result
}

// fails also checks that nothing is left behind.
func (f *fixture) fails(target member.Target) error {
	f.t.Helper()
	dir := f.t.TempDir()
	_, err := restore.Replay(f.t.Context(), f.through, target, filepath.Join(dir, "db"), nil)
	f.Expect(err).To(HaveOccurred())
	f.Expect(os.ReadDir(dir)).To(BeEmpty())

	return err
}

func (f *fixture) refuses(target member.Target, phrases ...string) {
	f.t.Helper()
	err := f.fails(target)
	f.Expect(err).To(MatchError(restore.ErrImpossible))

	for _, phrase := range phrases {
		f.Expect(err.Error()).To(ContainSubstring(phrase))
	}
}

var latest member.Target

func revision(n int64) member.Target { return member.Target{Revision: n} }
