package restore_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// historyOf returns a history that writes one key in each revision, up to revision 50. keyAfter chooses the key
// that is written after a revision.
func historyOf(keyAfter func(revision int64) string) *backupdata.History {
	history := backupdata.NewHistory()
	for history.Head < 50 {
		history.Commit(backupdata.Change{Key: keyAfter(history.Head), Value: "value"})
	}

	return history
}

// sameKeysInAnotherOrder returns the history of another cluster, which has some of the fixture's keys.
func sameKeysInAnotherOrder() *backupdata.History {
	return historyOf(func(revision int64) string { return fmt.Sprint("key", revision%3) })
}

func TestAnotherClustersFullSnapshotIsNeverJoinedToTheDeltas(t *testing.T) {
	f := newFixture(t)
	foreign := f.WriteFull(sameKeysInAnotherOrder(), 30, 30, format.Gzip)
	following := f.addDelta(31, 50)

	f.expectRefusal(latest, foreign.Key(), following.Key(), "not of the same cluster", "Move")

	// The restore succeeds once it can do without that snapshot.
	f.addFull(10)
	f.addDelta(11, 30)

	f.expectRestore(latest, 50, ContainSubstring(foreign.Key()))
}

func TestAnotherClustersDeltaIsNeverApplied(t *testing.T) {
	f := newFixture(t)
	f.addFull(10)
	f.addDelta(11, 30)
	foreign := f.WriteDelta(sameKeysInAnotherOrder().Between(31, 50), format.Gzip)

	f.expectRefusal(latest, foreign.Key(), "disagree at revision 31")
	f.expectRestore(atRevision(30), 30)
}

func TestADeletionOfAKeyThatTheDatabaseLacksIsAConflict(t *testing.T) {
	other := historyOf(func(int64) string { return "theirs" })
	other.Commit(backupdata.Change{Key: "theirs", Delete: true})

	f := newFixture(t)
	f.addFull(50)
	f.WriteDelta(other.Between(51, 51), format.Gzip)

	f.expectRefusal(latest, "disagree at revision 51")
}

func TestAForeignSnapshotIsDetectedAlthoughEveryKeyIsWrittenOnce(t *testing.T) {
	f := newFixture(t)
	f.history = historyOf(func(revision int64) string { return fmt.Sprint("ours", revision) })
	theirs := historyOf(func(revision int64) string { return fmt.Sprint("theirs", revision) })

	f.addFull(10)
	f.addDelta(11, 30)
	f.addDelta(31, 40)

	between := f.WriteFull(theirs, 30, 30, format.Gzip)
	f.expectRestore(latest, 40, ContainSubstring(between.Key()))

	newest := f.WriteFull(theirs, 45, 45, format.Gzip)
	f.expectRefusal(latest, newest.Key(), "not of the same cluster")
}

func TestAForeignSnapshotThatIsAheadOfTheOwnerIsNotRestored(t *testing.T) {
	f := newFixture(t)
	f.WriteEra(format.Era{Number: 1, Cluster: 1})
	f.addFull(10)
	f.WriteNote(format.Heartbeat{At: f.history.Time(10), Cluster: 1, Stored: 10, Reached: 10})

	foreign := f.WriteFull(sameKeysInAnotherOrder(), 50, 50, format.Gzip)

	f.expectRefusal(latest, foreign.Key(), "another cluster's")
}
