package backup

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
)

const (
	day = 24 * time.Hour
	// secondThoughts is how long after a restore the history from before it stays whole, so that it can be undone.
	secondThoughts = day
)

// expired lists what a sweep deletes, oldest first, and the full snapshot on whose strength it does. It
// spares that one and the deltas after it, whatever the policy.
func expired(catalog snapshot.Catalog, era snapshot.Era, policy member.Retention, now time.Time) (objects []store.Object, newest snapshot.File) {
	fulls := slices.DeleteFunc(slices.Clone(catalog.Files), func(f snapshot.File) bool { return f.Kind != snapshot.Full || f.Excluded })
	if len(fulls) == 0 || fulls[len(fulls)-1].Last < era.First {
		return nil, newest
	}
	newest = fulls[len(fulls)-1]
	kept, oldest := map[string]bool{}, newest
	for _, full := range keptFulls(fulls, policy, now) {
		kept[full.Key()], oldest = true, full
	}
	for _, file := range catalog.Files {
		switch {
		case file.Last > newest.Last || kept[file.Key()]:
		case file.Last < era.First && now.Sub(era.Began) < secondThoughts:
		case file.Kind == snapshot.Delta && now.Sub(file.Taken) < policy.Deltas:
		case file.Kind == snapshot.Full && file.Excluded && file.Last >= oldest.Last:
		default:
			objects = append(objects, file.Object)
		}
	}
	for _, chunk := range catalog.Chunks {
		if isStale(chunk, now) {
			objects = append(objects, chunk)
		}
	}
	return slices.DeleteFunc(objects, func(o store.Object) bool { return o.LockedUntil.After(now) }), newest
}

// keptFulls returns them newest first.
func keptFulls(fulls []snapshot.File, policy member.Retention, now time.Time) (kept []snapshot.File) {
	taken := map[string]bool{}
	for _, full := range slices.Backward(fulls) {
		period, keeps := periodOf(full.Taken.UTC(), now.UTC())
		if len(kept) == 0 || !policy.Exponential && len(kept) < policy.Limit || policy.Exponential && keeps && (period == "" || !taken[period]) {
			kept, taken[period] = append(kept, full), true
		}
	}
	return kept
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
		if name, ok := snapshot.ParseName(strings.TrimSuffix(part, ".chunk")); ok {
			return now.Sub(name.Taken) > day
		}
	}
	return false
}
