package quorum

import (
	"fmt"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonNoSpace = "NoSpace"
	refusing      = "etcd refuses writes for lack of space"
	// largestWrite is a little over etcd's limit. It raises the alarm for a write that would not fit.
	largestWrite = 2 << 20
)

// isFull is true unless there is room enough that the alarm would not come straight back.
func isFull(size, quota int64) bool {
	return quota > 0 && size > quota-max(quota/10, min(largestWrite, quota/2))
}

// answerNoSpace does not wait for members that are down, since nothing can be written meanwhile.
func (v *view) answerNoSpace() Decision {
	var full []Slot
	for _, slot := range v.Slots {
		if _, listed := v.entries[slot.Ordinal]; !listed || !slot.running() || slot.Report.Learner {
			continue
		}

		if !v.Healthy(slot) || slot.Report.Database == nil {
			return wait(outcome.Waiting(reasonNoSpace, "%s; waiting for %s to say how full it is", refusing, slot.Name))
		}

		if isFull(slot.Report.Database.Size, slot.Report.Database.Quota) {
			full = append(full, slot)
		}
	}

	switch {
	case len(v.hosts()) > 0:
		return wait(outcome.Blocked(reasonNoSpace,
			"%s, and has members that the operator does not run. "+
				"Compact and defragment all members, and run `etcdctl alarm disarm`", refusing))
	case len(full) == 0:
		return v.disarm(v.alarms(member.NoSpace)[0], reasonNoSpace, "every member has room again")
	}

	if next := v.defragmentNext(v.roundForSpace); !next.Done() {
		return next
	}

	return v.makeRoom(full[0])
}

// compacted begins the IDs of the rounds that follow the compaction at a revision.
func compacted(revision int64) string { return fmt.Sprint("compacted-", revision, "-") }

// roundForSpace spares the history if that leaves half of the quota free, and so does not bring the alarm
// straight back. etcd counts what a compaction has freed only after further
// writes, so each is followed by a round whatever InUse says, and by more if it was still running.
func (v *view) roundForSpace(slot Slot) round {
	database := slot.Report.Database
	last := slot.Report.Chores.Defragmented

	if database == nil || !isFull(database.Size, database.Quota) {
		return round{}
	}

	next := after(last, "since "+refusing)
	if !database.History {
		next.id = compacted(database.Revision) + next.id
	}

	// A file is a little larger than its content, so a gain of next to nothing could be sought for ever.
	cures := !isFull(database.InUse, database.Quota) && database.Size-database.InUse > database.Quota/50
	var rest time.Duration
	switch {
	case database.History && (!cures || database.InUse > database.Quota/2 && !v.Care.KeepHistory):
		return round{}
	case last.Problem != "":
		rest = restAfterFailure
	case strings.HasPrefix(last.Round, compacted(database.Revision)) && !cures:
		rest = restAfterDefragmenting
	case isResting(slot):
		rest = restWhileFull
	}

	if slot.SinceDefragmented < rest {
		return round{}
	}

	return next
}

// isResting keeps a trickle of deletions, as leases bring, from causing one compaction after another.
func isResting(slot Slot) bool {
	return strings.HasPrefix(slot.Report.Chores.Defragmented.Round, "compacted-") && slot.SinceDefragmented < restWhileFull
}

func (v *view) makeRoom(slot Slot) Decision {
	database := slot.Report.Database
	switch {
	case database.Quota < v.Quota && v.isWhole():
		return wait(outcome.Waiting(reasonNoSpace,
			"%s, until %s has restarted with the larger quota", refusing, slot.Name))
	case database.History && !v.Care.KeepHistory && !isResting(slot):
		return take(v.call(Compact, slot), reasonNoSpace,
			"dropping the history of all keys ahead of its time, since %s", refusing)
	case slot.Report.Chores.Defragmented.Problem != "":
		return wait(outcome.Blocked(reasonNoSpace, "%s, and %s. It is tried again every %s", refusing, describeFailure(slot), restAfterFailure))
	case database.History && v.Care.KeepHistory:
		return wait(outcome.Blocked(reasonNoSpace,
			"%s, and spec.sharedConfig.autoCompactionRetention keeps all history. "+
				"Set a retention, or raise spec.etcd.quota", refusing))
	}

	return wait(outcome.Blocked(reasonNoSpace,
		"%s, and neither dropping the history nor defragmenting has made enough in %s. "+
			"Raise spec.etcd.quota, or delete keys", refusing, slot.Name))
}
