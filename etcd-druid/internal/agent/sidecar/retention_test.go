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

// testNow is the present time in the unit tests. It is a Friday.
var testNow = time.Date(2026, 12, 25, 12, 30, 0, 0, time.UTC)

func fullFile(revision int64, age time.Duration) format.File {
	return fileNamed(format.Name{Kind: format.Full, Last: revision, Taken: testNow.Add(-age)})
}

func deltaFile(first, last int64, age time.Duration) format.File {
	return fileNamed(format.Name{Kind: format.Delta, First: first, Last: last, Taken: testNow.Add(-age)})
}

func fileNamed(name format.Name) format.File {
	return format.File{Name: name, Object: store.Object{Key: name.Key()}}
}

// fullsEveryQuarterHour returns full snapshots from so long ago until now.
func fullsEveryQuarterHour(oldestAge time.Duration) []format.File {
	var fulls []format.File
	for age := oldestAge; age >= 0; age -= 15 * time.Minute {
		revision := int64(len(fulls) + 1)
		fulls = append(fulls, fullFile(revision, age))
	}

	return fulls
}

// deletedIndexes returns the indexes of the files that a sweep would delete.
func deletedIndexes(files []format.File, era format.Era, policy member.Retention) []int {
	plan := planSweep(format.Catalog{Files: files}, era, policy, testNow)

	var indexes []int
	for i, file := range files {
		if slices.Contains(plan.keys, file.Key()) {
			indexes = append(indexes, i)
		}
	}

	return indexes
}

func TestLimitBasedRetention(t *testing.T) {
	files := []format.File{
		0: fullFile(1, 5*time.Hour),
		1: deltaFile(2, 5, 4*time.Hour),
		2: fullFile(5, 3*time.Hour),
		3: deltaFile(6, 8, 2*time.Hour),
		4: fullFile(9, time.Hour),
		5: deltaFile(9, 12, time.Hour),
	}

	afterRestore := append(slices.Clone(files), fullFile(1000, 0))

	lockedAndExcluded := slices.Clone(files)
	lockedAndExcluded[0].LockedUntil = testNow.Add(time.Hour)
	lockedAndExcluded[4].Excluded = true

	tests := []struct {
		name        string
		files       []format.File
		era         format.Era
		policy      member.Retention
		wantDeleted []int
	}{
		{
			name:        "the limit keeps full snapshots only",
			files:       files,
			policy:      member.Retention{Limit: 2},
			wantDeleted: []int{0, 1, 3},
		},
		{
			name:        "the window keeps its deltas",
			files:       files,
			policy:      member.Retention{Limit: 3, Deltas: 3 * time.Hour},
			wantDeleted: []int{1},
		},
		{
			name:        "a delta keeps its full snapshot",
			files:       files,
			policy:      member.Retention{Limit: 1, Deltas: 4 * time.Hour},
			wantDeleted: []int{2},
		},
		{
			name:        "the newest chain stays, whatever the policy",
			files:       files,
			wantDeleted: []int{0, 1, 2, 3},
		},
		{
			name:  "a restored cluster has no full snapshot yet",
			files: files,
			era:   format.Era{Kept: 7, First: 1000},
		},
		{
			name:  "a restore can be undone for a day",
			files: afterRestore,
			era:   format.Era{Kept: 7, First: 1000, Began: testNow.Add(-23 * time.Hour)},
		},
		{
			name:        "the old history goes a day after a restore",
			files:       afterRestore,
			era:         format.Era{Kept: 7, First: 1000, Began: testNow.Add(-25 * time.Hour)},
			wantDeleted: []int{0, 1, 2, 3, 4, 5},
		},
		{
			name:        "a locked snapshot stays, and an excluded one replaces nothing",
			files:       lockedAndExcluded,
			policy:      member.Retention{Limit: 1},
			wantDeleted: []int{1},
		},
	}

	for _, test := range tests {
		deleted := deletedIndexes(test.files, test.era, test.policy)

		NewWithT(t).Expect(deleted).To(Equal(test.wantDeleted), test.name)
	}
}

func TestFinalSnapshotsAndThoseBeforeAnUpgradeAreKept(t *testing.T) {
	final := fullFile(1, 40*day)
	final.Final = true
	beforeUpgrade := fullFile(2, 30*day)
	usersChanged := fullFile(3, 20*day)
	newest := fullFile(4, 0)

	catalog := format.Catalog{Files: []format.File{final, beforeUpgrade, usersChanged, newest}}
	catalog.Pins = []format.Pin{
		{Purpose: format.BeforeUpgrade, Snapshot: beforeUpgrade.Name},
		{Purpose: format.UsersChanged, Snapshot: usersChanged.Name},
	}

	plan := planSweep(catalog, format.Era{}, member.Retention{Limit: 1}, testNow)

	NewWithT(t).Expect(plan.keys).To(ConsistOf(usersChanged.Key()))
}

func TestTheDefaultKeepsOneStateADayForAWeek(t *testing.T) {
	policy := member.Retention{Limit: 7, Daily: true}

	kept := keptFulls(format.Notes{}, fullsEveryQuarterHour(20*day), policy, testNow)

	countByDayOfMonth := map[int]int{}
	for _, full := range kept {
		countByDayOfMonth[full.Taken.Day()]++
	}

	want := map[int]int{25: 18, 24: 13, 23: 1, 22: 1, 21: 1, 20: 1, 19: 1, 18: 1, 17: 1}
	NewWithT(t).Expect(countByDayOfMonth).To(Equal(want))
}

func TestExponentialRetention(t *testing.T) {
	g := NewWithT(t)
	policy := member.Retention{Exponential: true}

	var kept []string
	for _, full := range keptFulls(format.Notes{}, fullsEveryQuarterHour(60*day), policy, testNow) {
		kept = append(kept, full.Taken.Format("Jan 2 15:04"))
	}

	g.Expect(kept[:5]).To(Equal([]string{
		// All of this hour.
		"Dec 25 12:30", "Dec 25 12:15", "Dec 25 12:00",
		// One for each earlier hour of today.
		"Dec 25 11:45", "Dec 25 10:45",
	}))

	g.Expect(kept[14:]).To(Equal([]string{
		"Dec 25 00:45",
		// One for each day of the last week.
		"Dec 24 23:45", "Dec 23 23:45", "Dec 22 23:45", "Dec 21 23:45", "Dec 20 23:45", "Dec 19 23:45", "Dec 18 23:45",
		// One for each earlier week.
		"Dec 17 23:45", "Dec 13 23:45", "Dec 6 23:45", "Nov 29 23:45", "Nov 22 23:45",
	}))
}

func TestSnapshotsForUsersDoNotCountAgainstTheLimit(t *testing.T) {
	catalog := format.Catalog{Files: []format.File{fullFile(1, 3*day), fullFile(2, 2*day)}}
	for i := range int64(7) {
		extra := fullFile(3+i, day)
		catalog.Files = append(catalog.Files, extra)
		catalog.Pins = append(catalog.Pins, format.Pin{Purpose: format.UsersChanged, Snapshot: extra.Name})
	}

	plan := planSweep(catalog, format.Era{}, member.Retention{Limit: 2}, testNow)

	NewWithT(t).Expect(plan.keys).To(BeEmpty())
}
