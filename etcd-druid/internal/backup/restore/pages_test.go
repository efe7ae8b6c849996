package restore_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// etcd hashes whatever is on its disk, so a correct hash does not prove that the pages are intact.
func TestACorruptDatabaseWithACorrectHashIsDamaged(t *testing.T) {
	f := newFixture(t)
	f.history.WriteUntil(300)
	f.addFull(10)
	f.addDelta(11, 300)

	pageSize := os.Getpagesize()
	intact := f.Database(backupdata.Buckets{"key": f.history.Records(290), "meta": nil})

	zeros := make([]byte, 4*pageSize)
	onlyFirstPage := intact[:pageSize]
	withoutLastPage := intact[:len(intact)-pageSize]
	garbageAfterMetaPages := slices.Concat(intact[:2*pageSize], bytes.Repeat([]byte{0xff}, len(intact)))
	notEtcds := f.Database(backupdata.Buckets{"not etcd's": nil})

	for _, database := range [][]byte{zeros, onlyFirstPage, withoutLastPage, garbageAfterMetaPages, notEtcds} {
		file := f.addDatabase(290, database)
		f.expectRestore(latest, 300, ContainSubstring(file.Key()+" is damaged: the database is corrupt"))

		// The same database is also refused as that of a surviving member.
		f.Write("survivor", database)

		err := restore.CreateDataDir(f.Path("survivor"), f.Path("data"), founder, 0)
		f.Expect(err).To(MatchError(ContainSubstring("corrupt")))
		f.Expect(f.Path("data")).NotTo(BeAnExistingFile())
	}
}

func TestNoBadPageEndsTheProcess(t *testing.T) {
	backupdata.FixSeed(t)

	f := newFixture(t)
	f.history.WriteUntil(200)
	f.addDelta(191, 200)

	intact := f.Database(backupdata.Buckets{"key": f.history.Records(190), "meta": {"small": "inline"}})
	pageSize := os.Getpagesize()
	pageCount := len(intact) / pageSize

	rapid.Check(t, func(t *rapid.T) {
		database := bytes.Clone(intact)
		faults := rapid.IntRange(1, 3).Draw(t, "faults")

		// Each fault is in the header or the first elements of a page that is not a meta page.
		for range faults {
			page := rapid.IntRange(2, pageCount-1).Draw(t, "page")
			offset := rapid.IntRange(0, 127).Draw(t, "offset")
			database[page*pageSize+offset] = rapid.Byte().Draw(t, "byte")
		}

		f.addDatabase(190, database)

		_, err := restore.Replay(t.Context(), f, latest, f.Path("restored"), nil)
		if err != nil && !errors.Is(err, restore.ErrImpossible) {
			t.Fatal(err)
		}
	})
}
