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

// latest is the target for the latest state.
var latest member.Target

// founder is the member of the clusters that the tests create.
var founder = restore.Member{Name: "default", PeerURLs: []string{"http://localhost:2380"}, ID: 0xa, Cluster: 0xc}

func atRevision(revision int64) member.Target {
	return member.Target{Revision: revision}
}

// fixture is an empty store, and a history from which a test writes snapshots to it. The history has 50
// revisions, a minute apart.
type fixture struct {
	*WithT
	backupdata.Store
	t       *testing.T
	history *backupdata.History
	// source is what restores read. A test can replace it to inject faults.
	source store.Bucket
}

func newFixture(t *testing.T) *fixture {
	bucket := backupdata.NewStore(t, t.TempDir())

	return &fixture{
		WithT:   NewWithT(t),
		Store:   bucket,
		t:       t,
		history: backupdata.NewHistory().WriteUntil(50),
		source:  bucket,
	}
}

func (f *fixture) addFull(revision int64) format.File {
	return f.WriteFull(f.history, revision, revision, format.Gzip)
}

func (f *fixture) addDelta(first, last int64) format.File {
	return f.WriteDelta(f.history.Between(first, last), format.Gzip)
}

// addDatabase stores any bytes as a full snapshot with a correct hash.
func (f *fixture) addDatabase(revision int64, database []byte) format.File {
	name := format.Name{Kind: format.Full, Last: revision, Taken: f.history.Now}

	return f.WriteSnapshot(name, backupdata.WithHash(database))
}

// atTimeOf returns the target for the time at which a revision was written, plus an offset.
func (f *fixture) atTimeOf(revision int64, offset time.Duration) member.Target {
	when := f.history.Time(revision).Add(offset)

	return member.Target{Time: when.Format(time.RFC3339Nano)}
}

// expectRestore checks that a target is restored to the revision, with the history's records and exactly
// these warnings.
func (f *fixture) expectRestore(target member.Target, revision int64, warnings ...any) restore.Result {
	f.t.Helper()
	path := filepath.Join(f.t.TempDir(), "db")

	result, err := restore.Replay(f.t.Context(), f.source, target, path, nil)

	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(result.Revision).To(Equal(revision))
	f.Expect(result.Warnings).To(HaveExactElements(warnings...))
	f.Expect(restore.Revision(path)).To(Equal(revision))
	f.Expect(backupdata.ReadBucket(f.t, path, "key")).To(Equal(f.history.Records(revision)))

	return result
}

// expectFailure checks that a restore fails and leaves no file behind. It returns the error.
func (f *fixture) expectFailure(target member.Target) error {
	f.t.Helper()
	dir := f.t.TempDir()

	_, err := restore.Replay(f.t.Context(), f.source, target, filepath.Join(dir, "db"), nil)

	f.Expect(err).To(HaveOccurred())
	f.Expect(os.ReadDir(dir)).To(BeEmpty())

	return err
}

// expectRefusal checks that a restore is impossible, with a message that contains all the phrases.
func (f *fixture) expectRefusal(target member.Target, phrases ...string) {
	f.t.Helper()

	err := f.expectFailure(target)
	f.Expect(err).To(MatchError(restore.ErrImpossible))

	for _, phrase := range phrases {
		f.Expect(err.Error()).To(ContainSubstring(phrase))
	}
}
