package copier

import (
	"io"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestARefusedCopyChangesNothing(t *testing.T) {
	tests := map[string]struct {
		arrange func(*fixture)
		message string
	}{
		"an empty source": {
			arrange: func(f *fixture) {
				f.Expect(os.RemoveAll(f.source.Path("v2"))).To(Succeed())
			},
			message: "the source holds no full snapshot",
		},
		"another cluster's backups": {
			arrange: func(f *fixture) {
				f.target.WriteFull(backupdata.NewHistory().WriteUntil(5), 5, 5, format.None)
			},
			message: "another history",
		},
		"another cluster's era": {
			arrange: func(f *fixture) {
				f.target.WriteEra(format.Era{Number: 1, Cluster: 7})
			},
			message: "another history",
		},
		"a copy that a cluster has written to": {
			arrange: func(f *fixture) {
				f.mustRun()
				f.history.WriteUntil(45)
				f.target.WriteDelta(f.history.Between(41, 42), format.None)
				f.source.WriteDelta(f.history.Between(41, 45), format.None)
			},
			message: "another history",
		},
		"a truncated copy": {
			arrange: func(f *fixture) {
				f.mustRun()
				f.target.Truncate(f.backups[30].firstDelta)
			},
			message: "nothing is overwritten",
		},
		"an altered copy": {
			arrange: func(f *fixture) {
				f.mustRun()
				f.target.Alter(f.backups[30].firstDelta)
			},
			message: "in the target, v2/Incr-00000031-.* is damaged",
		},
		"a damaged source": {
			arrange: func(f *fixture) {
				f.source.Alter(f.backups[30].full)
			},
			message: "in the source, v2/Full-00000000-00000030-.* is damaged",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			test.arrange(f)
			before := catalogOf(t, f.target)

			_, err := f.run()

			f.Expect(err).To(MatchError(ErrPermanent))
			f.Expect(err).To(MatchError(MatchRegexp(test.message)))
			f.Expect(catalogOf(t, f.target)).To(Equal(before))
		})
	}
}

func TestDamageInAnOldBackupLeavesTheNewerOnesCopied(t *testing.T) {
	f := newFixture(t)
	damaged := f.backups[10].firstDelta
	f.source.Truncate(damaged)

	_, err := f.run()

	f.Expect(err).To(MatchError(ErrPermanent))
	f.Expect(err).To(MatchError(ContainSubstring(damaged.Key())))
	f.Expect(err).To(MatchError(ContainSubstring("a limit of 2")))
	f.Expect(restoredRecords(t, f.target)).To(Equal(f.history.Records(40)))
}

func TestATargetThatLosesBytesIsDetected(t *testing.T) {
	f := newFixture(t)

	dropLastByte := func(_ string, content *io.SectionReader) (*io.SectionReader, error) {
		return io.NewSectionReader(content, 0, content.Size()-1), nil
	}

	lossy := f.newCopy()
	lossy.Target = hookedBucket{Bucket: f.target, beforePut: dropLastByte}

	_, err := lossy.Run(t.Context())

	f.Expect(err).To(MatchError(ContainSubstring("the target has changed")))
	f.Expect(catalogOf(t, f.target).Files).To(BeEmpty())
}
