package restore_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestATimeIsRestoredOnlyWhereTheStoreCanDateIt(t *testing.T) {
	// No delta has the revisions 21 to 30.
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)
	f.addFull(30)
	lastDelta := f.addDelta(31, 40)

	f.expectRefusal(f.atTimeOf(10, -time.Second), "the backup begins after", "can be restored is 10")
	f.expectRestore(f.atTimeOf(10, 0), 10)
	f.expectRestore(f.atTimeOf(15, -time.Nanosecond), 14)
	f.expectRestore(f.atTimeOf(20, 0), 20)
	f.expectRefusal(f.atTimeOf(25, 0), "is not known", "known to be earlier is 20")
	f.expectRestore(f.atTimeOf(30, 0), 30)
	f.expectRefusal(f.atTimeOf(40, time.Hour), "the backup ends before that time", "known to be earlier is 40")

	// A heartbeat shows that nothing was written in the hour after the last delta.
	f.WriteNote(format.Heartbeat{At: f.history.Time(40).Add(time.Hour), Cluster: 1, Stored: 40, Reached: 40})
	f.expectRestore(f.atTimeOf(40, time.Hour), 40)
	f.expectRefusal(f.atTimeOf(40, time.Hour+time.Second), "the backup ends before that time")

	future := member.Target{Time: time.Now().Add(time.Hour).Format(time.RFC3339)}
	f.expectRefusal(future, "in the future", "can be restored is 40")

	f.Alter(lastDelta)
	f.expectRefusal(f.atTimeOf(35, 0), lastDelta.Key(), "known to be earlier is 30")
	f.expectRefusal(f.atTimeOf(40, time.Hour), lastDelta.Key(), "can be restored is 30")
}

func TestAFullSnapshotsTimeMeansThatSnapshot(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)

	// This snapshot is named for revision 18, and holds revision 20.
	f.WriteFull(f.history, 18, 20, format.None)

	f.expectRestore(f.atTimeOf(10, 0), 10)
	f.expectRestore(f.atTimeOf(20, 0), 20)
}

func TestAnEventInTwoDeltasHasTheEarlierOfItsTimes(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)

	seenLate := f.history.Between(11, 30)
	for i := range seenLate {
		seenLate[i].Time = f.history.Time(45)
	}

	f.WriteDelta(seenLate, format.None)
	f.addDelta(11, 20)

	f.expectRestore(f.atTimeOf(15, 0), 15)
	f.expectRestore(f.atTimeOf(44, 0), 20)
}

func TestATimeInAGapAtTheStartOfAnEraIsRefused(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)

	began := f.history.Now.Add(time.Hour)
	f.WriteEra(format.Era{Number: 1, Cluster: 1, Kept: 15, First: 1000, Began: began})
	f.history = f.history.Restored(15, 1000, began).WriteUntil(1020)
	f.addFull(1000)
	afterGap := f.addFull(1020)

	f.expectRefusal(f.atTimeOf(1010, 0), "is not known", afterGap.Key())
}

func TestTheEndOfAnEarlierEraIsKnownOnlyIfTheStoreHasAllOfIt(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 40)
	f.WriteEra(format.Era{Number: 1, Cluster: 1, Kept: 15, First: 1000, Reached: 50, Began: f.history.Now.Add(time.Hour)})

	f.expectRefusal(f.atTimeOf(50, time.Minute), "is not known", "known to be earlier is 40")

	f.addDelta(41, 50)
	f.expectRestore(f.atTimeOf(50, time.Minute), 50)
}

func TestATimeAmongChangesThatWereSeenLateIsRefused(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)

	// The backup stopped 30 seconds after revision 20, and saw the next ten revisions all at once.
	seenLate := f.history.Between(21, 30)
	for i := range seenLate {
		seenLate[i].Time = f.history.Time(30)
	}

	seenLate[0].NotBefore = f.history.Time(20).Add(30 * time.Second)
	f.WriteDelta(seenLate, format.None)

	f.expectRestore(f.atTimeOf(20, 30*time.Second), 20)
	f.expectRefusal(f.atTimeOf(25, 0), "cannot date revision 21")
	f.expectRestore(f.atTimeOf(30, 0), 30)
}

func TestADeltaThatCaughtUpDoesNotShowThatNothingFollowed(t *testing.T) {
	f := newFixture(t)
	f.WriteEra(format.Era{Number: 1, Cluster: 1})
	f.addFull(10)

	// This delta ends at revision 20, and was written when the cluster had reached revision 40.
	name := format.Name{Kind: format.Delta, First: 11, Last: 20, Taken: f.history.Time(40)}
	f.WriteSnapshot(name, backupdata.EncodeDelta(t, f.history.Between(11, 20)))

	f.addFull(40)
	f.WriteNote(format.Heartbeat{At: f.history.Time(40), Cluster: 1, Stored: 40, Reached: 40})

	f.expectRefusal(f.atTimeOf(30, 0), "is not known")
}

func TestAbandonedHistoryIsRestoredOnlyOnRequest(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 30)
	f.WriteFull(f.history, 18, 25, format.None)
	f.addFull(30)

	// A restore keeps revision 20, and the old cluster uploads one more delta.
	began := f.history.Now.Add(time.Hour)
	era := format.Era{Number: 1, Cluster: 1, Kept: 20, First: 1000, Began: began}
	f.WriteEra(era)
	f.addDelta(31, 50)

	f.expectRestore(latest, 20)
	f.expectRestore(atRevision(45), 45)
	f.expectRestore(f.atTimeOf(45, 0), 45)
	f.expectRefusal(f.atTimeOf(50, time.Hour), "is not known")

	// The new era has deltas, but no full snapshot yet.
	newHistory := f.history.Restored(20, 1000, began).WriteUntil(1010)
	f.WriteDelta(newHistory.Between(1001, 1010), format.None)

	f.expectRestore(latest, 20, ContainSubstring("their cluster has no full snapshot"))
	f.expectRestore(f.atTimeOf(50, time.Hour), 20)

	f.history = newHistory
	firstFull := f.addFull(1000)
	f.expectRestore(latest, 1010)

	// The old history, the bump and the new deltas together replace the new era's only full snapshot.
	f.Truncate(firstFull)
	f.expectRestore(latest, 1010, ContainSubstring(firstFull.Key()))

	f.Write(era.Key(), nil)
	f.expectRefusal(latest, "quartet/eras/000001-1.json is damaged")
}

func TestASurvivingMemberMayHaveBeenAheadOfTheStore(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 20)
	f.WriteEra(format.Era{Number: 1, Cluster: 1, Kept: 25, First: 1000, Began: f.history.Now})

	f.expectRestore(latest, 20, ContainSubstring("kept revision 25, but the store has it only up to 20"))
	f.expectRefusal(f.atTimeOf(50, time.Second), "is not known")

	f.history = f.history.Restored(25, 1000, f.history.Now).WriteUntil(1010)
	firstFull := f.addFull(1000)
	f.addDelta(1001, 1010)

	f.expectRestore(f.atTimeOf(1000, time.Second), 1000)

	// The old history cannot replace that snapshot, because it lacks the revisions 21 to 25.
	f.Truncate(firstFull)
	f.expectRefusal(latest, firstFull.Key(), "can be restored is 20")
}
