package sidecar

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The functions in this file and in window.go decide what a sweep deletes. They are pure.

const (
	day  = 24 * time.Hour
	week = 7 * day

	// undoPeriod is how long after a restore the history from before it is kept, so that the restore can be undone.
	undoPeriod = day
	// maxUploadTime is the age at which a pin or a chunk can no longer belong to an upload that is in progress.
	maxUploadTime = day
	// exponentialHorizon is the age beyond which the exponential policy keeps nothing.
	exponentialHorizon = 5 * week
)

// sweepPlan is what one sweep deletes.
type sweepPlan struct {
	// keys lists the snapshots to delete, oldest first, and then chunks and pins.
	keys []string
	// newestFull makes the deletions safe, so it must be verified before them.
	newestFull format.File
}

// planSweep applies a retention policy to a store. Whatever the policy says, it keeps the newest full snapshot and the
// deltas after it. It deletes nothing until the era has a full snapshot of its own.
func planSweep(catalog format.Catalog, era format.Era, policy member.Retention, now time.Time) sweepPlan {
	var usable, fulls []format.File
	for _, file := range catalog.Files {
		if file.Excluded {
			continue
		}

		usable = append(usable, file)
		if file.Kind == format.Full {
			fulls = append(fulls, file)
		}
	}

	if len(fulls) == 0 {
		return sweepPlan{}
	}

	newestFull := fulls[len(fulls)-1]
	if newestFull.Last < era.First {
		return sweepPlan{}
	}

	wanted := slices.Concat(
		keptFulls(catalog.Notes, fulls, policy, now),
		filesForWindow(catalog, usable, now.Add(-policy.Deltas)),
	)

	keys := slices.Concat(
		expiredSnapshots(catalog, era, wanted, newestFull, now),
		expiredChunks(catalog, now),
		orphanedPins(catalog, now),
	)

	return sweepPlan{keys: keys, newestFull: newestFull}
}

// expiredSnapshots returns the keys of the snapshots that the policy does not want, and that nothing else protects.
func expiredSnapshots(
	catalog format.Catalog, era format.Era, wanted []format.File, newestFull format.File, now time.Time,
) []string {
	isWanted := map[string]bool{}
	oldestWanted := newestFull.Last

	for _, file := range wanted {
		isWanted[file.Key()] = true
		oldestWanted = min(oldestWanted, file.Last)
	}

	gardenerMayReturn := writesAside(catalog)
	restoreCanBeUndone := now.Sub(era.Began) < undoPeriod

	var keys []string
	for _, file := range catalog.Files {
		switch {
		case isWanted[file.Key()], file.Last > newestFull.Last:
			// A restore that the policy promises needs this file.
		case file.LockedUntil.After(now):
			// The bucket would refuse to delete it.
		case file.Final, catalog.Pinned(file, format.BeforeUpgrade):
			// Only a person deletes these.
		case gardenerMayReturn && !file.Aside():
			// It belongs to Gardener's sidecar.
		case restoreCanBeUndone && file.Last < era.First:
			// It is from before a recent restore.
		case file.Excluded && file.Last >= oldestWanted:
			// A person has excluded it, and may include it again while its part of the history is kept.
		default:
			keys = append(keys, file.Key())
		}
	}

	return keys
}

// keptFulls returns the full snapshots that the policy keeps for their own sake, newest first.
func keptFulls(notes format.Notes, fulls []format.File, policy member.Retention, now time.Time) []format.File {
	var kept []format.File
	slotIsFilled := map[string]bool{}
	newerCount := 0

	for i, full := range slices.Backward(fulls) {
		slot, hasSlot := retentionSlot(policy, full.Taken.UTC(), now.UTC())

		isNewest := i == len(fulls)-1
		withinLimit := !policy.Exponential && newerCount < policy.Limit
		slotHasRoom := slot == unlimitedSlot || !slotIsFilled[slot]
		fillsSlot := hasSlot && slotHasRoom

		if isNewest || withinLimit || fillsSlot {
			kept = append(kept, full)
			slotIsFilled[slot] = true
		}

		// Extra snapshots do not count towards the limit, so they push no scheduled one out.
		isExtra := notes.Pinned(full, format.UsersChanged) || notes.Pinned(full, format.BeforeUpgrade)
		if !isExtra {
			newerCount++
		}
	}

	return kept
}

// unlimitedSlot is the slot of which every snapshot is kept.
const unlimitedSlot = ""

// retentionSlot names the stretch of time that a snapshot falls in. The policy keeps the newest snapshot of each slot.
// The result is false if the policy has no slot for a snapshot of that age.
func retentionSlot(policy member.Retention, taken, now time.Time) (string, bool) {
	switch {
	case policy.Exponential:
		return exponentialSlot(taken, now)
	case policy.Daily:
		return dailySlot(taken, now), true
	default:
		return "", false
	}
}

// dailySlot has a slot for each hour of the last day, and for each day of the last week. One more slot holds the last
// snapshot from before that week, because an idle cluster may have had that state for days.
func dailySlot(taken, now time.Time) string {
	weekStart := now.Truncate(day).Add(-week)

	switch {
	case now.Sub(taken) <= day:
		return taken.Format("2006-01-02 hour 15")
	case !taken.Before(weekStart):
		return taken.Format(time.DateOnly)
	default:
		return "before the week"
	}
}

// exponentialSlot keeps everything from this hour. It has a slot for each earlier hour of today, for each day of the
// last week, and for each week up to the horizon.
func exponentialSlot(taken, now time.Time) (string, bool) {
	thisHour := now.Truncate(time.Hour)
	today := now.Truncate(day)

	switch {
	case !taken.Before(thisHour):
		return unlimitedSlot, true
	case !taken.Before(today):
		return taken.Format("hour 15"), true
	case !taken.Before(today.Add(-week)):
		return taken.Format(time.DateOnly), true
	}

	year, weekNumber := taken.ISOWeek()
	withinHorizon := !taken.Before(today.Add(-exponentialHorizon))

	return fmt.Sprintf("week %d %d", year, weekNumber), withinHorizon
}

// expiredChunks returns the keys of the parts that unfinished uploads have left.
func expiredChunks(catalog format.Catalog, now time.Time) []string {
	// The chunks may belong to Gardener's sidecar.
	if writesAside(catalog) {
		return nil
	}

	var keys []string
	for _, chunk := range catalog.Chunks {
		if isStaleChunk(chunk, now) && !chunk.LockedUntil.After(now) {
			keys = append(keys, chunk.Key)
		}
	}

	return keys
}

// isStaleChunk reads the time of an upload from the snapshot's name, which is one element of the chunk's key.
func isStaleChunk(chunk store.Object, now time.Time) bool {
	for element := range strings.SplitSeq(chunk.Key, "/") {
		name, isName := format.ParseName(strings.TrimSuffix(element, ".chunk"))
		if isName {
			return now.Sub(name.Taken) > maxUploadTime
		}
	}

	return false
}

// orphanedPins returns the keys of the pins whose snapshot does not exist. A pin is written before its snapshot, so a
// recent one stays.
func orphanedPins(catalog format.Catalog, now time.Time) []string {
	var keys []string
	for _, pin := range catalog.Pins {
		snapshotExists := slices.ContainsFunc(catalog.Files, func(file format.File) bool {
			return file.Kind == format.Full && file.Name.Key() == pin.Snapshot.Key()
		})

		if !snapshotExists && now.Sub(pin.Snapshot.Taken) > maxUploadTime {
			keys = append(keys, pin.Key())
		}
	}

	return keys
}
