package quorum

import (
	"fmt"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Under a NOSPACE alarm, the operator defragments the full members if that frees enough space. Otherwise it compacts
// the history first. It clears the alarm once every member has room.

const (
	reasonNoSpace = "NoSpace"

	// writesRefused is a part of most messages in this file.
	writesRefused = "etcd refuses writes for lack of space"

	// largestWrite is a little more than etcd's limit for one request. A write that would not fit raises the alarm.
	largestWrite = 2 * mebibyte

	// compactionCooldown is the least time between two compactions. Leases that expire delete keys one by one, which
	// would otherwise cause one compaction after another.
	compactionCooldown = 30 * time.Second
	// failureCooldown is the time until a failed defragmentation is tried again.
	failureCooldown = 5 * time.Minute

	// compactedPrefix begins the ID of every round that follows a compaction.
	compactedPrefix = "compacted-"
)

// isFull reports whether a database of that size has so little room that the alarm would come straight back.
func isFull(size, quota int64) bool {
	if quota <= 0 {
		return false
	}

	tenthOfQuota := quota / 10
	roomForOneWrite := min(largestWrite, quota/2)
	neededRoom := max(tenthOfQuota, roomForOneWrite)

	return size > quota-neededRoom
}

// handleNoSpace decides the next step under a NOSPACE alarm.
func (v *view) handleNoSpace() Decision {
	var full []Slot

	// Members that are down are not waited for, because nothing can be written meanwhile.
	for _, slot := range filter(v.Slots, Slot.isRunning) {
		if !v.isListed(slot) || slot.Report.Learner {
			continue
		}

		database := slot.database()
		if !v.Healthy(slot) || database == nil {
			return waiting(reasonNoSpace, "%s; waiting for %s to report its database size", writesRefused, slot.Name)
		}

		if isFull(database.Size, database.Quota) {
			full = append(full, slot)
		}
	}

	if v.hasHosts() {
		return blocked(reasonNoSpace,
			"%s, and has members that the operator does not run. "+
				"Compact and defragment all members, and run `etcdctl alarm disarm`",
			writesRefused)
	}

	if len(full) == 0 {
		alarms := v.alarms(member.NoSpace)

		return v.disarm(alarms[0], reasonNoSpace, "every member has room again")
	}

	if defragmenting := v.defragmentNext(v.noSpaceRound); !defragmenting.Done() {
		return defragmenting
	}

	return v.compactOrExplain(full[0])
}

// noSpaceRound returns the round that a full member needs now, or the zero value.
func (v *view) noSpaceRound(slot Slot) round {
	database := slot.database()
	if database == nil || !isFull(database.Size, database.Quota) {
		return round{}
	}

	if v.needsCompactionFirst(database) {
		return round{}
	}

	if slot.SinceDefragmented < noSpaceCooldown(slot) {
		return round{}
	}

	next := roundAfter(slot.lastDefragmentation(), "since "+writesRefused)

	// etcd counts the space that a compaction has freed only after further writes. So every compaction is followed by
	// a round, whatever InUse says, and by more rounds if the compaction was still running.
	if !database.History {
		next.id = compactedAt(database.Revision) + next.id
	}

	return next
}

// needsCompactionFirst reports whether a full database has history that should go before it is defragmented.
func (v *view) needsCompactionFirst(database *member.Database) bool {
	if !database.History {
		return false
	}

	if !defragmentationFreesEnough(database) {
		return true
	}

	// The history is spared only if half of the quota stays free, so that the alarm does not come back soon.
	return database.InUse > database.Quota/2 && !v.Maintenance.KeepHistory
}

// defragmentationFreesEnough reports whether the database would have room after a defragmentation.
func defragmentationFreesEnough(database *member.Database) bool {
	// A file is always a little larger than its content, so without a minimum it would be defragmented for ever.
	twoPercentOfQuota := database.Quota / 50
	gain := database.Size - database.InUse

	return gain > twoPercentOfQuota && !isFull(database.InUse, database.Quota)
}

// noSpaceCooldown returns how long a full member waits after its last defragmentation before the next.
func noSpaceCooldown(slot Slot) time.Duration {
	database := slot.database()
	last := slot.lastDefragmentation()
	followedLatestCompaction := strings.HasPrefix(last.Round, compactedAt(database.Revision))

	switch {
	case last.Problem != "":
		return failureCooldown
	case followedLatestCompaction && !defragmentationFreesEnough(database):
		// Neither compacting nor defragmenting has helped, so another attempt soon would not help either.
		return routineCooldown
	case wasJustCompacted(slot):
		return compactionCooldown
	default:
		return 0
	}
}

// compactedAt returns the prefix for the IDs of the rounds that follow the compaction at a revision.
func compactedAt(revision int64) string {
	return fmt.Sprintf("%s%d-", compactedPrefix, revision)
}

// wasJustCompacted reports whether the slot's last round followed a compaction, and ended within compactionCooldown.
func wasJustCompacted(slot Slot) bool {
	followedCompaction := strings.HasPrefix(slot.lastDefragmentation().Round, compactedPrefix)

	return followedCompaction && slot.SinceDefragmented < compactionCooldown
}

// compactOrExplain handles a full member that no defragmentation can help now. It compacts the history if it may, and
// otherwise says what a person has to do.
func (v *view) compactOrExplain(slot Slot) Decision {
	database := slot.database()
	mayCompact := database.History && !v.Maintenance.KeepHistory

	switch {
	case database.Quota < v.Quota && v.isFullyHealthy():
		return waiting(reasonNoSpace, "%s, until %s has restarted with the larger quota", writesRefused, slot.Name)

	case mayCompact && !wasJustCompacted(slot):
		return takeStep(v.etcdCall(Compact, slot), reasonNoSpace,
			"compacting the history of all keys early, since %s", writesRefused)

	case slot.lastDefragmentation().Problem != "":
		return blocked(reasonNoSpace,
			"%s, and %s. It is tried again every %s",
			writesRefused, describeFailedDefragmentation(slot), failureCooldown)

	case database.History && v.Maintenance.KeepHistory:
		return blocked(reasonNoSpace,
			"%s, and spec.sharedConfig.autoCompactionRetention keeps all history. "+
				"Set a retention, or raise spec.etcd.quota",
			writesRefused)

	default:
		return blocked(reasonNoSpace,
			"%s, and neither compacting nor defragmenting has freed enough space in %s. "+
				"Raise spec.etcd.quota, or delete keys",
			writesRefused, slot.Name)
	}
}
