package sidecar

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestWhenAStoresOwnerCountsAsGone(t *testing.T) {
	const silence = 5 * time.Minute

	aged := func(age time.Duration) []format.File { return []format.File{file(format.Full, 0, 5, age)} }
	final := aged(0)
	final[0].Final = true

	named := []format.Era{{Number: 1, Cluster: 1, Etcd: "shop/main", Began: noon.Add(-week)}}
	unnamed := []format.Era{{Number: 1, Cluster: 1, Began: noon.Add(-week)}}
	beating := func(age time.Duration) format.Notes {
		return format.Notes{Heartbeats: []format.Heartbeat{{At: noon.Add(-age), Cluster: 1}}}
	}

	for name, test := range map[string]struct {
		catalog format.Catalog
		watched time.Duration
		gone    bool
	}{
		"a fresh heartbeat":           {catalog: format.Catalog{Eras: named, Notes: beating(0)}},
		"a final snapshot of our own": {catalog: format.Catalog{Files: final, Eras: named, Notes: beating(0)}},
		"a heartbeat that has stopped": {
			catalog: format.Catalog{Eras: named, Notes: beating(0)},
			watched: silence,
			gone:    true,
		},
		"an old heartbeat": {catalog: format.Catalog{Eras: named, Notes: beating(day)}, gone: true},
		"an idle owner of 0.1.0": {
			catalog: format.Catalog{Files: aged(silence), Eras: named},
			watched: silence,
		},
		"a silent owner of 0.1.0": {catalog: format.Catalog{Files: aged(time.Hour), Eras: named}, gone: true},
		"a daily EtcdBackup": {
			catalog: format.Catalog{Files: aged(23 * time.Hour), Eras: unnamed},
			watched: silence,
		},
		"a copy": {
			catalog: format.Catalog{Files: aged(0), Eras: unnamed, Notes: format.Notes{Copied: 5}},
			gone:    true,
		},
		"Gardener's sidecar":        {catalog: format.Catalog{Files: aged(0)}},
		"Gardener's final snapshot": {catalog: format.Catalog{Files: final}, gone: true},
	} {
		claim := member.Claim{Supersedes: 1, LastWritten: test.catalog.LastWritten().UnixMilli()}
		NewWithT(t).Expect(checkOwnerIsGone(test.catalog, claim, test.watched, silence, noon) == nil).To(Equal(test.gone), name)

		test.catalog.Files = aged(day)
		NewWithT(t).Expect(checkOwnerIsGone(test.catalog, member.Claim{Kept: 4}, week, silence, noon)).To(MatchError(ContainSubstring("has written")), name)
	}
}

func TestAnOwnerThatOutlivedTheRestoreWithNoNewDataCountsAsGoneAfterAnHour(t *testing.T) {
	g := NewWithT(t)
	claim := member.Claim{Supersedes: 1, Kept: 5, LastWritten: noon.Add(-time.Minute).UnixMilli()}

	catalog := format.Catalog{
		Files: []format.File{file(format.Full, 0, 5, day)},
		Notes: format.Notes{Heartbeats: []format.Heartbeat{{At: noon, Cluster: 1}}},
	}

	g.Expect(checkOwnerIsGone(catalog, claim, week, time.Minute, noon.Add(59*time.Minute))).To(MatchError(errOwnerMayLive))
	g.Expect(checkOwnerIsGone(catalog, claim, 0, time.Minute, noon.Add(time.Hour))).To(Succeed())
}

func TestSnapshotsStayAsideUntilUpstreamsSidecarIsKnownToBeGone(t *testing.T) {
	g := NewWithT(t)

	ours := file(format.Full, 0, 1000, 0)
	ours.Object.Key = ours.AsideKey()
	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: 7, Kept: 5, First: 1000, Began: noon}},
		Files: []format.File{file(format.Full, 0, 5, 52*week), ours},
	}

	g.Expect(writesAside(catalog)).To(BeTrue(), "its cluster may be hibernated")

	catalog.Files[0].Final = true
	g.Expect(writesAside(catalog)).To(BeFalse())

	catalog.Files = catalog.Files[1:]
	g.Expect(writesAside(catalog)).To(BeFalse(), "its files have been deleted")
}

func TestWritesThatNeverReachedTheStoreStaySetAsideForAWeek(t *testing.T) {
	g := NewWithT(t)

	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: 7, Kept: 3, First: 1000}},
		Files: []format.File{file(format.Full, 0, 5, 0), file(format.Full, 0, 1000, 0)},
	}

	g.Expect(covers(catalog, 7, 5, 0)).To(BeFalse(), "nothing has been read back")

	catalog.Heartbeats = []format.Heartbeat{{Cluster: 7, Stored: 1000}}
	g.Expect(covers(catalog, 7, 5, 0)).To(BeTrue())
	g.Expect(covers(catalog, 8, 5, 0)).To(BeFalse(), "the store is another cluster's")
	g.Expect(covers(catalog, 7, 6, day)).To(BeFalse())
	g.Expect(covers(catalog, 7, 6, 8*day)).To(BeTrue())
}
