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

const (
	day  = 24 * time.Hour
	week = 7 * day

	// secondThoughts is how long after a restore the history from before it stays whole, so that it can be undone.
	secondThoughts = day
)

// expired lists the keys that a sweep deletes, oldest first, and the full snapshot on whose strength it does.
// It spares that one and the deltas after it, whatever the policy.
func expired(
	catalog format.Catalog, era format.Era, policy member.Retention, now time.Time,
) (keys []string, newest format.File) {
	usable := slices.DeleteFunc(slices.Clone(catalog.Files), func(f format.File) bool { return f.Excluded })
	fulls := slices.DeleteFunc(slices.Clone(usable), func(f format.File) bool { return f.Kind != format.Full })
	if len(fulls) == 0 || fulls[len(fulls)-1].Last < era.First {
		return nil, newest
	}

	newest = fulls[len(fulls)-1]

	kept := map[string]bool{}
	oldest := newest.Last
	for _, file := range slices.Concat(keptFulls(catalog.Notes, fulls, policy, now), window(catalog, usable, now.Add(-policy.Deltas))) {
		kept[file.Key()] = true
		oldest = min(oldest, file.Last)
	}

	aside := writesAside(catalog)
	for _, file := range catalog.Files {
		switch {
		case file.Last > newest.Last || kept[file.Key()] || file.LockedUntil.After(now):
		case file.Final || catalog.Pinned(file, format.BeforeUpgrade):
		case aside && !file.Aside():
		case file.Last < era.First && now.Sub(era.Began) < secondThoughts:
		case file.Excluded && file.Last >= oldest:
		default:
			keys = append(keys, file.Key())
		}
	}

	for _, chunk := range catalog.Chunks {
		if isStale(chunk, now) && !aside && !chunk.LockedUntil.After(now) {
			keys = append(keys, chunk.Key)
		}
	}

	return append(keys, orphanedPins(catalog, now)...), newest
}

// keptFulls returns those that the policy wants for their own sake, newest first.
func keptFulls(
	notes format.Notes, fulls []format.File, policy member.Retention, now time.Time,
) (kept []format.File) {
	represented := map[string]bool{}
	newer := 0

	for i, full := range slices.Backward(fulls) {
		var period string
		var counts bool
		switch {
		case policy.Exponential:
			period, counts = periodOf(full.Taken.UTC(), now.UTC())
		case policy.Daily:
			period = dailyPeriodOf(full.Taken.UTC(), now.UTC())
			counts = true
		}

		amongNewest := i == len(fulls)-1 || !policy.Exponential && newer < policy.Limit
		if amongNewest || counts && (period == "" || !represented[period]) {
			kept = append(kept, full)
			represented[period] = true
		}

		// Extra snapshots push no scheduled one out.
		if !notes.Pinned(full, format.UsersChanged) && !notes.Pinned(full, format.BeforeUpgrade) {
			newer++
		}
	}

	return kept
}

// dailyPeriodOf names the stretch of time of which the default policy keeps one snapshot. The last from before
// the week stays too, since an idle cluster had that state for days.
func dailyPeriodOf(taken, now time.Time) string {
	switch {
	case now.Sub(taken) <= day:
		return taken.Format("2006-01-02 hour 15")
	case !taken.Before(now.Truncate(day).Add(-week)):
		return taken.Format(time.DateOnly)
	}

	return "before the week"
}

// orphanedPins are those whose snapshot has gone, and can no longer be on its way.
func orphanedPins(catalog format.Catalog, now time.Time) (keys []string) {
	for _, pin := range catalog.Pins {
		exists := slices.ContainsFunc(catalog.Files, func(file format.File) bool {
			return file.Kind == format.Full && file.Name.Key() == pin.Snapshot.Key()
		})
		if !exists && now.Sub(pin.Snapshot.Taken) > day {
			keys = append(keys, pin.Key())
		}
	}

	return keys
}

// periodOf names the stretch of time of which Exponential keeps one snapshot. It keeps all that have none.
func periodOf(taken, now time.Time) (period string, keeps bool) {
	today := now.Truncate(day)
	switch {
	case !taken.Before(now.Truncate(time.Hour)):
		return "", true
	case !taken.Before(today):
		return taken.Format("hour 15"), true
	case !taken.Before(today.Add(-7 * day)):
		return taken.Format(time.DateOnly), true
	}

	year, week := taken.ISOWeek()

	return fmt.Sprint("week ", year, week), !taken.Before(today.Add(-35 * day))
}

// isStale is true of a part of an upload that cannot still be under way.
func isStale(chunk store.Object, now time.Time) bool {
	for part := range strings.SplitSeq(chunk.Key, "/") {
		if name, ok := format.ParseName(strings.TrimSuffix(part, ".chunk")); ok {
			return now.Sub(name.Taken) > day
		}
	}

	return false
}
