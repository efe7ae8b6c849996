package restore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// pointInTime is what the store shows about the cluster at one time.
type pointInTime struct {
	when time.Time

	// era is the last era that a restore had begun by then. It is the zero value if there was none.
	era format.Era
	// files are those of that era, without the excluded ones, sorted by firstUsableRevision.
	files []format.File
	// eraEnd is the last revision that the era's cluster wrote, if the next era records it.
	eraEnd int64

	// revision is the last one that is known to have been written by then.
	revision int64
	// nextIsLater means that a delta shows the next revision to have been written after that time.
	nextIsLater bool
	// nextIsUndated means that the backup saw the next revision late, so it may be from before or after that time.
	nextIsUndated bool
}

// resolveTime finds the revision that the cluster had at a time.
func (r replayer) resolveTime(ctx context.Context, catalog format.Catalog, when time.Time) (goal, error) {
	// The store's last write is checked too, because its writer's clock may be ahead of ours.
	isFuture := when.After(time.Now()) && when.After(catalog.LastWritten().Add(time.Second))
	if isFuture {
		return goal{}, impossible(
			"%s is in the future; the last revision that can be restored is %d", formatTime(when), catalog.Latest())
	}

	point := newPointInTime(catalog, when)

	if err := r.refineWithDeltas(ctx, &point); err != nil {
		return goal{}, err
	}

	resolved, err := r.inventory.goalAt(catalog, point)
	if err != nil {
		return goal{}, err
	}

	// An era starts with the state that was restored. The store may have that state only under its old revision.
	isStartOfEra := point.era.Restored() && resolved.revision == point.era.First
	if isStartOfEra && point.era.Kept > 0 {
		kept := goal{revision: point.era.Kept, lineage: resolved.lineage}
		if r.inventory.furthestPlan(kept).reached >= kept.revision {
			return kept, nil
		}
	}

	return resolved, nil
}

// newPointInTime collects what the eras and the names of files show. It reads no snapshot.
func newPointInTime(catalog format.Catalog, when time.Time) pointInTime {
	point := pointInTime{when: when}

	for _, era := range catalog.Eras {
		if era.Restored() && !era.Began.After(when) {
			point.era = era
			point.revision = era.First
		}
	}

	span := catalog.SpanOfEra(point.revision)

	for _, era := range catalog.Eras {
		isNextEra := era.First-1 == span.Last
		if isNextEra {
			point.eraEnd = era.Reached
		}
	}

	for _, file := range catalog.Files {
		if file.Excluded || !span.Touches(file.Name) {
			continue
		}

		point.files = append(point.files, file)

		if wasTakenBy(file, when) {
			point.revision = max(point.revision, file.Last)
		}
	}

	slices.SortStableFunc(point.files, compareFirstUsableRevisions)

	return point
}

// wasTakenBy reports whether a file's name proves that it was taken by that time. A name has only whole seconds,
// so the end of its second counts.
func wasTakenBy(file format.File, when time.Time) bool {
	latestPossible := file.Taken.Add(time.Second)

	return !latestPossible.After(when)
}

// firstUsableRevision returns the lowest revision that a file can contribute to a restore.
func firstUsableRevision(file format.File) int64 {
	if file.Kind == format.Full {
		return file.Last
	}

	return file.First
}

func compareFirstUsableRevisions(a, b format.File) int {
	return cmp.Compare(firstUsableRevision(a), firstUsableRevision(b))
}

// refineWithDeltas advances the point's revision by the times of the events in the deltas that follow it. If
// two deltas have the same revision, the earlier of their times counts.
func (r replayer) refineWithDeltas(ctx context.Context, point *pointInTime) error {
	for _, delta := range point.files {
		if delta.Kind != format.Delta || delta.Last <= point.revision {
			continue
		}

		// The next revision has been dated, and no further delta has it.
		if point.nextIsLater && delta.First > point.revision+1 {
			break
		}

		split, err := r.splitDelta(ctx, delta, point.when)
		if errors.Is(err, format.ErrDamaged) {
			r.inventory.dropDamaged(delta, err)
			continue
		}
		if err != nil {
			return err
		}

		point.revision = max(point.revision, split.lastRevision)

		// This delta begins after a gap, so it says nothing about the next revision.
		if delta.First > point.revision+1 {
			break
		}

		point.nextIsUndated = !split.nextNotBefore.IsZero() && split.nextNotBefore.Before(point.when)
		point.nextIsLater = split.hasNext && !point.nextIsUndated
	}

	return nil
}

// deltaSplit says where a time falls among the revisions of one delta.
type deltaSplit struct {
	// lastRevision is the last one that the backup had seen by that time, or zero.
	lastRevision int64
	// hasNext is true if the delta also has a revision that the backup saw later.
	hasNext bool
	// nextNotBefore is the NotBefore of the first such revision. It is zero if there is none.
	nextNotBefore time.Time
}

// splitDelta reads a delta to its end, because the times count only once its hash has been verified.
func (r replayer) splitDelta(ctx context.Context, delta format.File, when time.Time) (deltaSplit, error) {
	var split deltaSplit

	visit := func(event format.Event, subRevision int64) error {
		if split.hasNext {
			return nil
		}

		// A revision is never divided: the time of its first event applies to all of it.
		if subRevision == 0 && event.Time.After(when) {
			split.hasNext = true
			split.nextNotBefore = event.NotBefore

			return nil
		}

		split.lastRevision = event.KV.ModRevision

		return nil
	}

	if err := readDeltaRange(ctx, r.bucket, delta, delta.First-1, delta.Last, visit); err != nil {
		return deltaSplit{}, err
	}

	return split, nil
}

// goalAt returns the goal for a point in time. It fails unless the store shows that nothing was written between
// the point's revision and its time.
func (in *inventory) goalAt(catalog format.Catalog, point pointInTime) (goal, error) {
	resolved := goal{revision: point.revision, lineage: catalog.LineageOf(point.revision)}
	if point.nextIsLater && point.revision > 0 {
		return resolved, nil
	}

	if point.nextIsUndated {
		reason := describeUndated(point.revision + 1)
		return goal{}, unknownState(point, reason)
	}

	resolved.newerBaseUntil = point.when

	if point.hadSameRevisionLater(catalog.Heartbeats) {
		return resolved, nil
	}

	next, hasNext := point.nextFile()

	// A user who gives the exact time of a full snapshot means that snapshot.
	isTimeOfFull := hasNext && next.Kind == format.Full && next.Taken.Equal(point.when)
	if isTimeOfFull {
		resolved.revision = next.Last
		return resolved, nil
	}

	// A damaged file may have covered the time, and must then be named.
	damageMayBeTheCause := hasNext && len(in.damage) > 0
	if point.revision == 0 && !damageMayBeTheCause {
		return goal{}, impossible("the backup begins after %s: %s", formatTime(point.when), in.describeStart(resolved))
	}

	if hasNext {
		return goal{}, in.explainGapInTime(point, next)
	}

	return goal{}, unknownState(point, "the backup ends before that time")
}

// nextFile returns the first file that goes beyond the point's revision.
func (p pointInTime) nextFile() (format.File, bool) {
	for _, file := range p.files {
		if file.Last > p.revision {
			return file, true
		}
	}

	return format.File{}, false
}

// hadSameRevisionLater reports whether the cluster is known to have still had the point's revision at or after
// the point's time.
func (p pointInTime) hadSameRevisionLater(heartbeats []format.Heartbeat) bool {
	if p.revision == 0 {
		return false
	}

	if p.eraEnd == p.revision {
		return true
	}

	for _, heartbeat := range heartbeats {
		if heartbeat.Reached == p.revision && !heartbeat.At.Before(p.when) {
			return true
		}
	}

	for _, file := range p.files {
		// A delta is weak evidence, because one that catches up is written long after its last event. It counts
		// only in a store without heartbeats, such as upstream's, which has nothing better.
		if file.Kind == format.Delta && len(heartbeats) > 0 {
			continue
		}

		if file.Last == p.revision && !file.Taken.Before(p.when) {
			return true
		}
	}

	return false
}
