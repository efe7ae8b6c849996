package restore_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// historyOf writes one key in each revision, up to revision 50.
func historyOf(key func(revision int64) string) *backupdata.History {
	h := backupdata.NewHistory()
	for h.Head < 50 {
		h.Commit(backupdata.Change{Key: key(h.Head), Value: "value"})
	}

	return h
}

func sameKeysInAnotherOrder() *backupdata.History {
	return historyOf(func(revision int64) string { return fmt.Sprint("key", revision%3) })
}

func TestAnotherClustersFullSnapshotIsNeverJoinedToTheDeltas(t *testing.T) {
	f := newFixture(t)
	stranger := f.Full(sameKeysInAnotherOrder(), 30, 30, format.Gzip)
	after := f.delta(31, 50)
	f.refuses(latest, stranger.Key(), after.Key(), "not of the same cluster", "Move")

	f.full(10)
	f.delta(11, 30)
	f.restores(latest, 50, ContainSubstring(stranger.Key()))
}

func TestAnotherClustersDeltaIsNeverApplied(t *testing.T) {
	f := newFixture(t)
	f.full(10)
	f.delta(11, 30)
	stranger := f.Delta(sameKeysInAnotherOrder().Between(31, 50), format.Gzip)

	f.refuses(latest, stranger.Key(), "disagree at revision 31")
	f.restores(revision(30), 30)
}

func TestADeletionOfAKeyThatTheDatabaseLacksIsAConflict(t *testing.T) {
	other := historyOf(func(int64) string { return "theirs" })
	other.Commit(backupdata.Change{Key: "theirs", Delete: true})

	f := newFixture(t)
	f.full(50)
	f.Delta(other.Between(51, 51), format.Gzip)

	f.refuses(latest, "disagree at revision 51")
}

func TestAStrangerIsFoundAlthoughEveryKeyIsWrittenOnce(t *testing.T) {
	f := newFixture(t)
	f.h = historyOf(func(revision int64) string { return fmt.Sprint("ours", revision) })
	theirs := historyOf(func(revision int64) string { return fmt.Sprint("theirs", revision) })

	f.full(10)
	f.delta(11, 30)
	f.delta(31, 40)
	between := f.Full(theirs, 30, 30, format.Gzip)
	f.restores(latest, 40, ContainSubstring(between.Key()))

	newest := f.Full(theirs, 45, 45, format.Gzip)
	f.refuses(latest, newest.Key(), "not of the same cluster")
}

func TestAStrangerThatIsAheadOfTheOwnerIsNotRestored(t *testing.T) {
	f := newFixture(t)
	f.Era(format.Era{Number: 1, Cluster: 1})
	f.full(10)
	f.Note(format.Heartbeat{At: f.h.Time(10), Cluster: 1, Stored: 10, Reached: 10})

	stranger := f.Full(sameKeysInAnotherOrder(), 50, 50, format.Gzip)

	f.refuses(latest, stranger.Key(), "another cluster's")
}
