package restore

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// goal is a target once it is known as a revision.
type goal struct {
	revision int64
	lineage  format.Lineage
	// A full snapshot that was taken by orLater will do even if it holds a later revision.
	orLater  time.Time
	warnings []string
}

var endOfTime = time.Unix(1<<60, 0)

// admits reports whether a full snapshot that holds this revision may be the base.
func (g goal) admits(full format.File, held int64) bool {
	return g.lineage.Find(held) >= 0 && full.Last <= g.revision && (held <= g.revision || !full.Taken.After(g.orLater))
}

func (r replay) aim(ctx context.Context, catalog format.Catalog, target member.Target) (goal, error) {
	switch {
	case target.Revision != 0 && target.Time != "":
		return goal{}, impossible("the target has both a revision and a time; give one")
	case target.Revision < 0:
		return goal{}, impossible("there is no revision %d; they count from 1", target.Revision)
	case target.Revision > 0:
		return goal{revision: target.Revision, lineage: catalog.LineageOf(target.Revision)}, nil
	case target.Time == "":
		return latest(catalog)
	}

	when, err := ParseTime(target.Time)
	if err != nil {
		return goal{}, impossible("%v", err)
	}

	return r.aimAt(ctx, catalog, when)
}

func latest(catalog format.Catalog) (goal, error) {
	g := goal{revision: catalog.Latest(), lineage: catalog.Lineage(), orLater: endOfTime}
	if g.revision == 0 {
		return goal{}, impossible(
			"every snapshot in the store is excluded from restores, or was abandoned by an earlier restore")
	}

	if stranger, found := strayFull(catalog); found {
		return goal{}, impossible(
			"%s is ahead of all that the store's owner has written, so it is another cluster's. "+
				"Move it out of the store", stranger.Key())
	}

	// If the newest files have gone, the restore must not pass for whole without them.
	for _, heartbeat := range catalog.Heartbeats {
		excluded := slices.ContainsFunc(catalog.Files, func(file format.File) bool {
			return file.Excluded && file.Last >= heartbeat.Stored
		})
		if g.lineage.Find(heartbeat.Stored) >= 0 && !excluded {
			g.revision = max(g.revision, heartbeat.Stored)
		}
	}

	at := g.lineage.Find(g.revision)
	newer := g.lineage[at+1:]
	if kept := g.lineage[at].Last; len(newer) > 0 && g.revision < kept {
		g.warnings = append(g.warnings, fmt.Sprintf(
			"an earlier recovery kept revision %d, but the store has it only up to %d", kept, g.revision))
	}

	i := slices.IndexFunc(catalog.Files, func(file format.File) bool { return !file.Excluded && newer.Touches(file.Name) })
	if i >= 0 {
		g.warnings = append(g.warnings, fmt.Sprintf(
			"the deltas from %s on are left out, because their cluster has no full snapshot",
			catalog.Files[i].Key()))
	}

	return g, nil
}

// strayFull finds a full snapshot beyond every delta and heartbeat. The owner writes a heartbeat before each.
func strayFull(catalog format.Catalog) (format.File, bool) {
	newest := catalog.Files[len(catalog.Files)-1]
	span := catalog.SpanOfEra(newest.Last)

	var reached int64
	for _, heartbeat := range catalog.Heartbeats {
		if known := max(heartbeat.Reached, heartbeat.Stored); span.Holds(known) {
			reached = max(reached, known)
		}
	}

	byDelta := slices.ContainsFunc(catalog.Files, func(file format.File) bool { return file.Kind == format.Delta && file.Last == newest.Last })

	return newest, reached > 0 && reached < newest.Last && !byDelta && !newest.Excluded && !catalog.Abandoned(newest)
}
