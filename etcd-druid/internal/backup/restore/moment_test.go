package restore_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestATimeIsRestoredOnlyWhereTheStoreCanDateIt(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)
	f.full(30)
	last := f.delta(31, 40)

	f.refuses(f.at(10, -time.Second), "the backup begins after", "can be had is 10")
	f.restores(f.at(10, 0), 10)
	f.restores(f.at(15, -time.Nanosecond), 14)
	f.restores(f.at(20, 0), 20)
	f.refuses(f.at(25, 0), "is not known", "known to be earlier is 20")
	f.restores(f.at(30, 0), 30)
	f.refuses(f.at(40, time.Hour), "the backup ends before that time", "known to be earlier is 40")
	f.Note(format.Heartbeat{At: f.h.Time(40).Add(time.Hour), Cluster: 1, Stored: 40, Reached: 40})
	f.restores(f.at(40, time.Hour), 40)
	f.refuses(f.at(40, time.Hour+time.Second), "the backup ends before that time")
	f.refuses(member.Target{Time: time.Now().Add(time.Hour).Format(time.RFC3339)}, "in the future", "can be had is 40")

	f.Alter(last)
	f.refuses(f.at(35, 0), last.Key(), "known to be earlier is 30")
	f.refuses(f.at(40, time.Hour), last.Key(), "can be had is 30")
}

func TestAFullSnapshotsTimeMeansThatSnapshot(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.Full(f.h, 18, 20, format.None)
	f.restores(f.at(10, 0), 10)
	f.restores(f.at(20, 0), 20)
}

func TestAnEventSeenTwiceHasItsEarlierTime(t *testing.T) {
	f := newFixture(t)
	f.full(10)

	late := f.h.Between(11, 30)
	for i := range late {
		late[i].Time = f.h.Time(45)
	}

	f.Delta(late, format.None)
	f.delta(11, 20)
	f.restores(f.at(15, 0), 15)
	f.restores(f.at(44, 0), 20)
}

func TestAbandonedHistoryIsRestoredOnlyOnRequest(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 30)
	f.Full(f.h, 18, 25, format.None)
	f.full(30)
	old := f.h
	began := f.h.Now.Add(time.Hour)
	f.Era(format.Era{Number: 1, Cluster: 1, Kept: 20, First: 1000, Began: began})
	f.delta(31, 50)
	f.restores(latest, 20)
	f.restores(revision(45), 45)
	f.restores(f.at(45, 0), 45)
	f.refuses(f.at(50, time.Hour), "is not known")

	next := old.Restored(20, 1000, began).Until(1010)
	f.Delta(next.Between(1001, 1010), format.None)
	f.restores(latest, 20, ContainSubstring("their cluster has no full snapshot"))
	f.restores(f.at(50, time.Hour), 20)

	// The old chain, the jump and the new deltas stand in for the new era's only full snapshot.
	f.h = next
	founding := f.full(1000)
	f.restores(latest, 1010)
	f.Truncate(founding)
	f.restores(latest, 1010, ContainSubstring(founding.Key()))

	f.Write(format.Era{Number: 1, Cluster: 1}.Key(), nil)
	f.refuses(latest, "quartet/eras/000001-1.json is damaged")
}

func TestASurvivorMayHaveBeenAheadOfTheStore(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)
	f.Era(format.Era{Number: 1, Cluster: 1, Kept: 25, First: 1000, Began: f.h.Now})
	short := ContainSubstring("kept revision 25, but the store has it only up to 20")
	f.restores(latest, 20, short)
	f.refuses(f.at(50, time.Second), "is not known")

	f.h = f.h.Restored(25, 1000, f.h.Now).Until(1010)
	founding := f.full(1000)
	f.delta(1001, 1010)
	f.restores(f.at(1000, time.Second), 1000)
	f.Truncate(founding)
	f.refuses(latest, founding.Key(), "can be had is 20")
}

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	g := NewWithT(t)
	noon := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-01-02T12:00:00Z", " 2026-01-02t12:00:00z\n", "2026-01-02 12:00:00", "2026-01-02T12:00", "2026-01-02 12:00 UTC", "2026-01-02T14:00:00+02:00",
		"2026-01-02T17:30:00+0530", "2026-01-02 9:00 -03", "2026-01-02 13:00:00.000 +0100 CET", "2026-01-02T12:00:00,0Z", "1767355200", "@1767355200",
	} {
		g.Expect(restore.ParseTime(text)).To(Equal(noon), text)
	}

	g.Expect(restore.ParseTime("2026-01-02")).To(Equal(noon.Add(-12 * time.Hour)))

	for _, text := range []string{"", "noon", "42", "12:00", "02/01/2026", "2026-13-02", "2026-01-02 25:00", "2026-01-02 12:00 CET"} {
		g.Expect(restore.ParseTime(text)).Error().To(MatchError(ContainSubstring("write it like")), text)
	}
}

func TestATimeInAHoleAtTheStartOfAnEraIsRefused(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)

	began := f.h.Now.Add(time.Hour)
	f.Era(format.Era{Number: 1, Cluster: 1, Kept: 15, First: 1000, Began: began})
	f.h = f.h.Restored(15, 1000, began).Until(1020)
	f.full(1000)
	after := f.full(1020)

	f.refuses(f.at(1010, 0), "is not known", after.Key())
}

func TestTheEndOfAnEarlierEraIsKnownOnlyIfTheStoreHasAllOfIt(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 40)
	f.Era(format.Era{Number: 1, Cluster: 1, Kept: 15, First: 1000, Reached: 50, Began: f.h.Now.Add(time.Hour)})
	f.refuses(f.at(50, time.Minute), "is not known", "known to be earlier is 40")

	f.delta(41, 50)
	f.restores(f.at(50, time.Minute), 50)
}

func TestTheLatestStateIsRefusedIfItsFilesHaveGone(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)
	f.Note(format.Heartbeat{At: f.h.Time(30), Cluster: 1, Stored: 30, Reached: 31})

	f.refuses(latest, "revision 30 cannot be restored", "can be had is 20")
	f.restores(revision(20), 20)
}

func TestATimeAmongChangesThatWereSeenLateIsRefused(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 20)

	late := f.h.Between(21, 30)
	for i := range late {
		late[i].Time = f.h.Time(30)
	}

	late[0].NotBefore = f.h.Time(20).Add(30 * time.Second)
	f.Delta(late, format.None)

	f.restores(f.at(20, 30*time.Second), 20)
	f.refuses(f.at(25, 0), "cannot date revision 21")
	f.restores(f.at(30, 0), 30)
}

func TestADeltaThatCaughtUpDoesNotShowThatNothingFollowed(t *testing.T) {
	f := newFixture(t)
	f.Era(format.Era{Number: 1, Cluster: 1})
	f.full(10)

	name := format.Name{Kind: format.Delta, First: 11, Last: 20, Taken: f.h.Time(40)}
	f.Pack(name, backupdata.Encode(t, f.h.Between(11, 20)))
	f.full(40)
	f.Note(format.Heartbeat{At: f.h.Time(40), Cluster: 1, Stored: 40, Reached: 40})

	f.refuses(f.at(30, 0), "is not known")
}
