package restore_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

var founder = restore.Member{Name: "default", PeerURLs: []string{"http://localhost:2380"}, ID: 0xa, Cluster: 0xc}

// etcd hashes whatever is on its disk, so a right hash does not vouch for the pages.
func TestACorruptDatabaseWithARightHashIsDamage(t *testing.T) {
	f := newFixture(t)
	f.h.Until(300)
	f.full(10)
	f.delta(11, 300)
	sound := f.Database(map[string]map[string]string{"key": f.h.Records(290), "meta": nil})
	page := os.Getpagesize()
	for _, database := range [][]byte{
		make([]byte, 4*page), sound[:page], sound[:len(sound)-page], append(bytes.Clone(sound[:2*page]), bytes.Repeat([]byte{0xff}, len(sound))...),
		f.Database(map[string]map[string]string{"not etcd's": nil}),
	} {
		file := f.Pack(format.Name{Kind: format.Full, Last: 290, Taken: f.h.Now}, backupdata.Seal(database))
		f.restores(latest, 300, ContainSubstring(file.Key()+" is damaged: the database is corrupt"))

		f.Write("survivor", database)
		f.Expect(restore.Found(f.Path("survivor"), f.Path("data"), founder, 0)).To(MatchError(ContainSubstring("corrupt")))
		f.Expect(f.Path("data")).NotTo(BeAnExistingFile())
	}
}

func TestNoBadPageEndsTheProcess(t *testing.T) {
	backupdata.FixSeed(t)
	f := newFixture(t)
	f.h.Until(200)
	f.delta(191, 200)
	sound := f.Database(map[string]map[string]string{"key": f.h.Records(190), "meta": {"small": "inline"}})
	page := os.Getpagesize()
	rapid.Check(t, func(t *rapid.T) {
		database := bytes.Clone(sound)
		for range rapid.IntRange(1, 3).Draw(t, "faults") {
			at := page*rapid.IntRange(2, len(sound)/page-1).Draw(t, "page") + rapid.IntRange(0, 127).Draw(t, "offset")
			database[at] = rapid.Byte().Draw(t, "byte")
		}

		f.Pack(format.Name{Kind: format.Full, Last: 190, Taken: f.h.Now}, backupdata.Seal(database))

		if _, err := restore.Replay(t.Context(), f, latest, f.Path("restored"), nil); err != nil && !errors.Is(err, restore.ErrImpossible) {
			t.Fatal(err)
		}
	})
}
