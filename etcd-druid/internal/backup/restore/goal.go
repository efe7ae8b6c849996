package restore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// goal is a restore's target, resolved to a revision.
type goal struct {
	revision int64
	// lineage is the history that leads to the revision.
	lineage format.Lineage
	// newerBaseUntil lets a full snapshot hold a later revision than the goal, if it was taken no later than
	// this time. The zero value allows none.
	newerBaseUntil time.Time
	warnings       []string
}

// endOfTime is later than the time of any snapshot.
var endOfTime = time.Unix(1<<60, 0)

// acceptsBase reports whether a restore may start from a full snapshot that holds the given revision.
func (g goal) acceptsBase(full format.File, revision int64) bool {
	if !g.lineage.Holds(revision) || full.Last > g.revision {
		return false
	}

	return revision <= g.revision || !full.Taken.After(g.newerBaseUntil)
}

// resolveTarget finds the revision that a target means: the given one, the one at a time, or the latest.
func (r replayer) resolveTarget(ctx context.Context, catalog format.Catalog, target member.Target) (goal, error) {
	switch {
	case target.Revision != 0 && target.Time != "":
		return goal{}, impossible("the target has both a revision and a time; give one")
	case target.Revision < 0:
		return goal{}, impossible("there is no revision %d; they count from 1", target.Revision)
	case target.Revision > 0:
		return goal{revision: target.Revision, lineage: catalog.LineageOf(target.Revision)}, nil
	case target.Time == "":
		return resolveLatest(catalog)
	}

	when, err := ParseTime(target.Time)
	if err != nil {
		return goal{}, impossible("%v", err)
	}

	return r.resolveTime(ctx, catalog, when)
}

// resolveLatest returns the goal for the latest state. The catalog must have at least one file.
func resolveLatest(catalog format.Catalog) (goal, error) {
	revision := catalog.Latest()
	if revision == 0 {
		return goal{}, impossible(
			"every snapshot in the store is excluded from restores, or was abandoned by an earlier restore")
	}

	newest := catalog.Files[len(catalog.Files)-1]
	if isAheadOfOwner(catalog, newest) {
		return goal{}, impossible(
			"%s is ahead of all that the store's owner has written, so it is another cluster's. "+
				"Move it out of the store", newest.Key())
	}

	lineage := catalog.Lineage()

	// If the newest files have been deleted, the restore must fail rather than seem complete without them.
	revision = max(revision, lastStoredRevision(catalog, lineage))

	return goal{
		revision:       revision,
		lineage:        lineage,
		newerBaseUntil: endOfTime,
		warnings:       newerEraWarnings(catalog, lineage, revision),
	}, nil
}

// isAheadOfOwner reports whether the store's newest file is a full snapshot beyond every delta and heartbeat.
// The owner writes a heartbeat before each full snapshot, so such a file comes from another cluster.
func isAheadOfOwner(catalog format.Catalog, newest format.File) bool {
	if newest.Excluded || catalog.Abandoned(newest) {
		return false
	}

	deltaReachesIt := slices.ContainsFunc(catalog.Files, func(file format.File) bool {
		return file.Kind == format.Delta && file.Last == newest.Last
	})
	if deltaReachesIt {
		return false
	}

	era := catalog.SpanOfEra(newest.Last)

	var ownerReached int64

	for _, heartbeat := range catalog.Heartbeats {
		reached := max(heartbeat.Reached, heartbeat.Stored)
		if era.Holds(reached) {
			ownerReached = max(ownerReached, reached)
		}
	}

	// Without a heartbeat, nothing is known about the owner.
	return ownerReached > 0 && ownerReached < newest.Last
}

// lastStoredRevision returns the lineage's last revision that a heartbeat reports as stored, or zero. It skips
// a heartbeat if a user has excluded a file at or after that revision.
func lastStoredRevision(catalog format.Catalog, lineage format.Lineage) int64 {
	var last int64

	for _, heartbeat := range catalog.Heartbeats {
		isExcluded := slices.ContainsFunc(catalog.Files, func(file format.File) bool {
			return file.Excluded && file.Last >= heartbeat.Stored
		})

		if lineage.Holds(heartbeat.Stored) && !isExcluded {
			last = max(last, heartbeat.Stored)
		}
	}

	return last
}

// newerEraWarnings says what a restore of the latest state loses if its revision is not in the newest era.
func newerEraWarnings(catalog format.Catalog, lineage format.Lineage, revision int64) []string {
	index := lineage.Find(revision)

	newerSpans := lineage[index+1:]
	if len(newerSpans) == 0 {
		return nil
	}

	var warnings []string

	if kept := lineage[index].Last; revision < kept {
		warnings = append(warnings, fmt.Sprintf(
			"an earlier recovery kept revision %d, but the store has it only up to %d", kept, revision))
	}

	firstUnused := slices.IndexFunc(catalog.Files, func(file format.File) bool {
		return !file.Excluded && newerSpans.Touches(file.Name)
	})
	if firstUnused >= 0 {
		warnings = append(warnings, fmt.Sprintf(
			"the deltas from %s on are left out, because their cluster has no full snapshot",
			catalog.Files[firstUnused].Key()))
	}

	return warnings
}
