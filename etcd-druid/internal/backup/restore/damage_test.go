package restore_test

import (
	"io"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestDamageIsBridgedOrNamed(t *testing.T) {
	for name, harm := range map[string]func(*fixture, format.File){
		"truncated": (*fixture).Truncate,
		"altered":   (*fixture).Alter,
		"emptied":   func(f *fixture, file format.File) { f.Write(file.Key(), nil) },
		"another's content": func(f *fixture, file format.File) {
			f.Pack(file.Name, backupdata.Encode(f.t, f.h.Between(file.First, file.Last-1)))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			older := f.full(10)
			bridge := f.delta(11, 35)
			newer := f.full(30)
			last := f.delta(36, 40)
			harm(f, newer)
			f.Expect(f.restores(latest, 40, ContainSubstring(newer.Key())).Base).To(Equal(older.Key()))

			harm(f, last)
			f.refuses(latest, last.Key(), "the last revision that can be had is 35")
			f.restores(revision(35), 35, ContainSubstring(newer.Key()))
			f.delta(33, 41)
			f.restores(latest, 41, ContainSubstring(newer.Key()), ContainSubstring(last.Key()))

			harm(f, bridge)
			f.refuses(latest, newer.Key(), bridge.Key(), "the last revision that can be had is 10")
			harm(f, older)
			f.refuses(latest, older.Key(), "no revision can be had")
		})
	}
}

func TestADeltaIsVerifiedBeyondTheTarget(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	content := backupdata.Encode(t, f.h.Between(11, 40))
	content[len(content)-1]++
	f.refuses(revision(12), f.Pack(f.delta(11, 40).Name, content).Key(), "SHA-256")
}

func TestADeltaWithAHoleIsDamaged(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	holed := f.Delta(append(f.h.Between(11, 14), f.h.Between(16, 20)...), format.None)
	f.refuses(latest, holed.Key(), "revision 16 where 15 is due")
	f.Expect(restore.Verify(t.Context(), f, holed)).To(MatchError(format.ErrDamaged))
}

func TestACutTransferIsTriedAgainAndCausesNoFallback(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 50)

	for _, file := range []format.File{f.full(30), f.delta(31, 40)} {
		f.through = backupdata.CutOff{Bucket: f.Store, Key: file.Key(), After: file.Size / 2, Err: io.ErrUnexpectedEOF}
		f.Expect(f.fails(latest)).To(And(MatchError(ContainSubstring(file.Key())), Not(MatchError(restore.ErrImpossible)), Not(MatchError(format.ErrDamaged))))
	}

	f.through = store.Dir(f.Path("unmounted"))
	f.Expect(f.fails(latest)).NotTo(MatchError(restore.ErrImpossible))
}
