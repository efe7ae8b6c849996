package copier

import (
	"errors"
	"io"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

func TestLimitsKeepTheNewestBackupsWhole(t *testing.T) {
	tests := map[string]struct {
		limits  Limits
		backups int
	}{
		"none":    {limits: Limits{}, backups: 3},
		"two":     {limits: Limits{MaxBackups: new(2)}, backups: 2},
		"zero":    {limits: Limits{MaxBackups: new(0)}, backups: 1},
		"a day":   {limits: Limits{MaxAgeDays: new(1)}, backups: 2},
		"no days": {limits: Limits{MaxAgeDays: new(0)}, backups: 1},
		"both":    {limits: Limits{MaxBackups: new(1), MaxAgeDays: new(1 << 30)}, backups: 1},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			limited := f.newCopy()
			limited.Limits = test.limits

			sourceFiles := catalogOf(t, f.source).Files
			newestFiles := sourceFiles[len(sourceFiles)-test.backups*filesPerBackup:]

			result, err := limited.Run(t.Context())

			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(result.Copied).To(Equal(test.backups * filesPerBackup))
			f.Expect(result.Latest).To(BeEquivalentTo(40))
			f.Expect(catalogOf(t, f.target).Files).To(Equal(newestFiles))
			f.Expect(restoredRecords(t, f.target)).To(Equal(f.history.Records(40)))
			f.Expect(os.ReadDir(limited.ScratchDir)).To(BeEmpty())
		})
	}
}

func TestAnInterruptedCopyCanBeRestoredAndResumed(t *testing.T) {
	f := newFixture(t)

	// The cluster was restored to revision 27, and continued from revision 1000.
	f.source.WriteEra(format.Era{Number: 1, Cluster: 1, Etcd: "old/etcd"})
	f.source.WriteEra(format.Era{Number: 2, Cluster: 2, Etcd: "old/etcd", Kept: 27, First: 1000})
	f.history = f.history.Restored(27, 1000, time.Now())
	f.addBackup(1000)

	errOutage := errors.New("outage")
	written := map[string]bool{}

	// Each run may write one object before the target fails. No key may be written twice.
	runWithOneWrite := func() error {
		hasWritten := false

		beforePut := func(key string, content *io.SectionReader) (*io.SectionReader, error) {
			if hasWritten {
				return nil, errOutage
			}

			f.Expect(written).NotTo(HaveKey(key))
			written[key] = true
			hasWritten = true

			return content, nil
		}

		interrupted := f.newCopy()
		interrupted.Target = hookedBucket{Bucket: f.target, beforePut: beforePut}
		_, err := interrupted.Run(t.Context())

		return err
	}

	for {
		err := runWithOneWrite()

		if latest := catalogOf(t, f.target).Latest(); latest > 0 {
			f.Expect(latest).To(BeNumerically(">=", 1000), "abandoned history must not look current")
			f.Expect(restoredRecords(t, f.target)).To(Equal(f.history.Records(latest)))
		}

		if err == nil {
			break
		}

		f.Expect(err).To(MatchError(errOutage))
		f.Expect(err).NotTo(MatchError(ErrPermanent))
	}

	target := catalogOf(t, f.target)
	f.Expect(target.Files).To(Equal(catalogOf(t, f.source).Files))
	f.Expect(target.Eras).To(Equal([]format.Era{
		{Number: 1, Cluster: 1},
		{Number: 2, Cluster: 2, Kept: 27, First: 1000},
	}))

	f.Expect(f.run()).To(Equal(Result{Present: 12, Latest: 1010}))
}

func TestALaterCopyFollowsTheSource(t *testing.T) {
	f := newFixture(t)
	f.mustRun()
	f.addBackup(40)
	f.addBackup(50)

	// The source's cluster deletes snapshots while they are being copied.
	deleteFromSource := func(_ string, content *io.SectionReader) (*io.SectionReader, error) {
		f.Expect(f.source.Delete(t.Context(), f.backups[10].full.Key())).To(Succeed())
		f.Expect(f.source.Delete(t.Context(), f.backups[40].firstDelta.Key())).To(Succeed())

		return content, nil
	}

	later := f.newCopy()
	later.Target = hookedBucket{Bucket: f.target, beforePut: deleteFromSource}

	result, err := later.Run(t.Context())

	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(result.Copied).To(Equal(5))
	f.Expect(result.Present).To(Equal(6))
	f.Expect(restoredRecords(t, f.target)).To(Equal(f.history.Records(60)))
}

func TestExcludedSnapshotsAreNotCopied(t *testing.T) {
	f := newFixture(t)
	source := catalogOf(t, f.source)

	// Without the newest full snapshot, the newest backup begins with the one before it.
	const (
		fullAt20 = 1 * filesPerBackup
		fullAt30 = 2 * filesPerBackup
	)

	source.Files[fullAt30].Excluded = true

	var expected []format.File
	expected = append(expected, source.Files[fullAt20:fullAt30]...)
	expected = append(expected, source.Files[fullAt30+1:]...)

	chosen := chooseBackups(source, Limits{MaxBackups: new(1)}, time.Now())

	f.Expect(chosen).To(Equal([][]format.File{expected}))
}
