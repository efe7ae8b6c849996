package restore_test

import (
	"io"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestADamagedFileIsReplacedByOthersOrNamed(t *testing.T) {
	kindsOfDamage := map[string]func(*fixture, format.File){
		"truncated": (*fixture).Truncate,
		"altered":   (*fixture).Alter,
		"emptied": func(f *fixture, file format.File) {
			f.Write(file.Key(), nil)
		},
		"another file's content": func(f *fixture, file format.File) {
			events := f.history.Between(file.First, file.Last-1)
			f.WriteSnapshot(file.Name, backupdata.EncodeDelta(f.t, events))
		},
	}

	for name, damage := range kindsOfDamage {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			olderFull := f.addFull(10)
			firstDelta := f.addDelta(11, 35)
			newerFull := f.addFull(30)
			lastDelta := f.addDelta(36, 40)

			// The older full snapshot replaces the newer one.
			damage(f, newerFull)

			result := f.expectRestore(latest, 40, ContainSubstring(newerFull.Key()))
			f.Expect(result.Base).To(Equal(olderFull.Key()))

			// Nothing replaces the last delta, until another delta has its revisions.
			damage(f, lastDelta)
			f.expectRefusal(latest, lastDelta.Key(), "the last revision that can be restored is 35")
			f.expectRestore(atRevision(35), 35, ContainSubstring(newerFull.Key()))

			f.addDelta(33, 41)
			f.expectRestore(latest, 41, ContainSubstring(newerFull.Key()), ContainSubstring(lastDelta.Key()))

			damage(f, firstDelta)
			f.expectRefusal(latest, newerFull.Key(), firstDelta.Key(), "the last revision that can be restored is 10")

			damage(f, olderFull)
			f.expectRefusal(latest, olderFull.Key(), "no revision can be restored")
		})
	}
}

func TestADeltaIsVerifiedBeyondTheTarget(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	delta := f.addDelta(11, 40)

	withWrongHash := backupdata.EncodeDelta(t, f.history.Between(11, 40))
	withWrongHash[len(withWrongHash)-1]++
	f.WriteSnapshot(delta.Name, withWrongHash)

	f.expectRefusal(atRevision(12), delta.Key(), "SHA-256")
}

func TestADeltaThatLacksARevisionIsDamaged(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)

	events := slices.Concat(f.history.Between(11, 14), f.history.Between(16, 20))
	delta := f.WriteDelta(events, format.None)

	f.expectRefusal(latest, delta.Key(), "revision 16 where 15 is expected")
	f.Expect(restore.Verify(t.Context(), f, delta)).To(MatchError(format.ErrDamaged))
}

func TestAFailedDownloadCanBeRetriedAndCausesNoFallback(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 50)
	newerFull := f.addFull(30)
	newerDelta := f.addDelta(31, 40)

	for _, file := range []format.File{newerFull, newerDelta} {
		f.source = backupdata.CutOff{Bucket: f.Store, Key: file.Key(), After: file.Size / 2, Err: io.ErrUnexpectedEOF}

		err := f.expectFailure(latest)
		f.Expect(err).To(MatchError(ContainSubstring(file.Key())))
		f.Expect(err).NotTo(MatchError(restore.ErrImpossible))
		f.Expect(err).NotTo(MatchError(format.ErrDamaged))
	}

	f.source = store.Dir(f.Path("unmounted"))

	err := f.expectFailure(latest)
	f.Expect(err).NotTo(MatchError(restore.ErrImpossible))
}
