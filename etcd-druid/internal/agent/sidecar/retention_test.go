package sidecar

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// noon is a Friday's, half an hour past.
var noon = time.Date(2026, 12, 25, 12, 30, 0, 0, time.UTC)

func file(kind format.Kind, first, last int64, age time.Duration) format.File {
	name := format.Name{Kind: kind, First: first, Last: last, Taken: noon.Add(-age)}
	return format.File{Name: name, Object: store.Object{Key: name.Key()}}
}

func deleted(files []format.File, era format.Era, policy member.Retention) (indexes []int) {
	keys, _ := expired(format.Catalog{Files: files}, era, policy, noon)
	for i, f := range files {
		if slices.Contains(keys, f.Key()) {
			indexes = append(indexes, i)
		}
	}

	return indexes
}

func TestLimitBasedRetention(t *testing.T) {
	g := NewWithT(t)

	files := []format.File{
		file(format.Full, 0, 1, 5*time.Hour), file(format.Delta, 2, 5, 4*time.Hour),
		file(format.Full, 0, 5, 3*time.Hour), file(format.Delta, 6, 8, 2*time.Hour),
		file(format.Full, 0, 9, time.Hour), file(format.Delta, 9, 12, time.Hour),
	}

	g.Expect(deleted(files, format.Era{}, member.Retention{Limit: 2})).To(Equal([]int{0, 1, 3}))
	g.Expect(deleted(files, format.Era{}, member.Retention{Limit: 3, Deltas: 3 * time.Hour})).To(Equal([]int{1}))
	g.Expect(deleted(files, format.Era{}, member.Retention{Limit: 1, Deltas: 4 * time.Hour})).To(Equal([]int{2}), "a delta keeps its full snapshot")
	g.Expect(deleted(files, format.Era{}, member.Retention{})).To(Equal([]int{0, 1, 2, 3}),
		"the newest chain stays, whatever the policy")
	g.Expect(deleted(files, format.Era{Kept: 7, First: 1000}, member.Retention{})).To(BeEmpty(),
		"a restored cluster has no full snapshot yet")
	restored := append(slices.Clone(files), file(format.Full, 0, 1000, 0))
	g.Expect(deleted(restored, format.Era{
		Kept:  7,
		First: 1000,
		Began: noon.Add(-23 * time.Hour),
	}, member.Retention{})).To(BeEmpty(), "a restore can be undone for a day")

	g.Expect(deleted(restored, format.Era{
		Kept:  7,
		First: 1000,
		Began: noon.Add(-25 * time.Hour),
	}, member.Retention{})).To(HaveLen(len(files)))

	files[4].Excluded, files[0].LockedUntil = true, noon.Add(time.Hour)
	g.Expect(deleted(files, format.Era{}, member.Retention{Limit: 1})).To(Equal([]int{1}), "an excluded snapshot replaces nothing")
}

func TestFinalSnapshotsAndThoseBeforeAnUpgradeAreKept(t *testing.T) {
	files := []format.File{
		file(format.Full, 0, 1, 40*day), file(format.Full, 0, 2, 30*day), file(format.Full, 0, 3, 20*day), file(format.Full, 0, 4, 0),
	}
	files[0].Final = true

	catalog := format.Catalog{Files: files}
	catalog.Pins = []format.Pin{
		{Purpose: format.BeforeUpgrade, Snapshot: files[1].Name},
		{Purpose: format.UsersChanged, Snapshot: files[2].Name},
	}

	keys, _ := expired(catalog, format.Era{}, member.Retention{Limit: 1}, noon)
	NewWithT(t).Expect(keys).To(ConsistOf(files[2].Key()))
}

func TestTheDefaultKeepsOneStateADayForAWeek(t *testing.T) {
	var files []format.File
	for age := 20 * day; age >= 0; age -= 15 * time.Minute {
		files = append(files, file(format.Full, 0, int64(len(files)+1), age))
	}

	perDay := map[int]int{}
	for _, full := range keptFulls(format.Notes{}, files, member.Retention{Limit: 7, Daily: true}, noon) {
		perDay[full.Taken.Day()]++
	}

	NewWithT(t).Expect(perDay).To(Equal(map[int]int{25: 18, 24: 13, 23: 1, 22: 1, 21: 1, 20: 1, 19: 1, 18: 1, 17: 1}))
}

func TestExponentialRetention(t *testing.T) {
	var files []format.File
	for age := 60 * day; age >= 0; age -= 15 * time.Minute {
		files = append(files, file(format.Full, 0, int64(len(files)+1), age))
	}

	var kept []string
	for _, full := range keptFulls(format.Notes{}, files, member.Retention{Exponential: true}, noon) {
		kept = append(kept, full.Taken.Format("Jan 2 15:04"))
	}

	g := NewWithT(t)
	g.Expect(kept[:5]).To(Equal([]string{"Dec 25 12:30", "Dec 25 12:15", "Dec 25 12:00", "Dec 25 11:45", "Dec 25 10:45"}))

	g.Expect(kept[14:]).To(Equal([]string{
		"Dec 25 00:45", "Dec 24 23:45", "Dec 23 23:45", "Dec 22 23:45", "Dec 21 23:45", "Dec 20 23:45", "Dec 19 23:45", "Dec 18 23:45",
		"Dec 17 23:45", "Dec 13 23:45", "Dec 6 23:45", "Nov 29 23:45", "Nov 22 23:45",
	}))
}

func TestASessionContinuesOnlyAWholeChainOfItsOwnEra(t *testing.T) {
	g := NewWithT(t)
	catalog := format.Catalog{Files: []format.File{file(format.Full, 0, 4, 0), file(format.Delta, 3, 6, 0), file(format.Delta, 7, 9, 0)}}
	g.Expect(chainOf(catalog, format.Era{})).To(Equal(chain{
		full:  catalog.Files[0],
		head:  9,
		taken: noon,
		whole: true,
	}))

	g.Expect(chainOf(catalog, format.Era{Kept: 6, First: 1000}).whole).To(BeFalse())
	catalog.Files = append(catalog.Files, file(format.Delta, 12, 15, 0))
	g.Expect(chainOf(catalog, format.Era{}).whole).To(BeFalse())
	catalog.Files[3].Excluded = true
	g.Expect(chainOf(catalog, format.Era{})).To(Equal(chain{
		full:  catalog.Files[0],
		head:  9,
		taken: noon,
		whole: true,
	}))
}

func TestAClusterYieldsToASidecarThatStillWrites(t *testing.T) {
	g := NewWithT(t)

	catalog := format.Catalog{
		Eras:  []format.Era{{Number: 1, Cluster: 7, Kept: 9, First: 1000, Began: noon.Add(-time.Hour)}},
		Files: []format.File{file(format.Delta, 10, 11, time.Hour-time.Second), file(format.Full, 0, 1000, 0)},
	}

	g.Expect(checkSoleWriter(catalog, 7)).To(Succeed())
	catalog.Files = append(catalog.Files, file(format.Delta, 12, 13, time.Minute))
	g.Expect(checkSoleWriter(catalog, 7)).To(MatchError(errRefused))
}

func TestEventsSeenLateAreStampedWithWhenTheyWereKnownToExist(t *testing.T) {
	var clock revisionClock
	clock.note(10, noon)
	clock.note(10, noon.Add(time.Second))
	clock.note(20, noon.Add(2*time.Second))

	for revision, later := range map[int64]time.Duration{
		5:  0,
		10: 0,
		11: 2 * time.Second,
		20: 2 * time.Second,
		21: time.Minute,
	} {
		_, notAfter := clock.between(revision, noon.Add(time.Minute))
		NewWithT(t).Expect(notAfter).To(Equal(noon.Add(later)))
	}

	notBefore, _ := clock.between(11, noon.Add(time.Minute))
	NewWithT(t).Expect(notBefore).To(Equal(noon.Add(time.Second)))
}

func TestSnapshotsForUsersDoNotCountAgainstTheLimit(t *testing.T) {
	catalog := format.Catalog{Files: []format.File{file(format.Full, 0, 1, 3*day), file(format.Full, 0, 2, 2*day)}}
	for i := range int64(7) {
		extra := file(format.Full, 0, 3+i, day)
		catalog.Files = append(catalog.Files, extra)
		catalog.Pins = append(catalog.Pins, format.Pin{Purpose: format.UsersChanged, Snapshot: extra.Name})
	}

	keys, _ := expired(catalog, format.Era{}, member.Retention{Limit: 2}, noon)

	NewWithT(t).Expect(keys).To(BeEmpty())
}
