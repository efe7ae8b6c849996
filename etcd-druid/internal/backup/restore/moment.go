package restore

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// moment is what the store says of one point in time.
type moment struct {
	when time.Time
	// era was current then, and files are what it wrote.
	era   format.Era
	files []format.File
	// reached is the last revision that it wrote, if the next era says so.
	reached int64
	// revision had been reached. exact means that a delta shows the next to have come later.
	revision int64
	exact    bool
	// doubtful means that the next may have come earlier or later.
	doubtful bool
}

// aimAt finds the revision that the cluster had at a time.
func (r replay) aimAt(ctx context.Context, catalog format.Catalog, when time.Time) (goal, error) {
	// The store may have been written by a clock that is ahead of ours.
	if when.After(time.Now()) && when.After(catalog.LastWritten().Add(time.Second)) {
		return goal{}, impossible(
			"%s is in the future; the last revision that can be had is %d", formatTime(when), catalog.Latest())
	}

	m := newMoment(catalog, when)
	for _, file := range m.files {
		if takenBy(file, when) {
			m.revision = max(m.revision, file.Last)
		}
	}

	if err := r.readClock(ctx, &m); err != nil {
		return goal{}, err
	}

	g, err := r.inventory.settle(catalog, m)
	if err != nil {
		return goal{}, err
	}

	// An era starts with the state that was restored, which the store may have only under its old revision.
	if m.era.Restored() && g.revision == m.era.First {
		kept := goal{revision: m.era.Kept, lineage: g.lineage}
		if kept.revision > 0 && r.inventory.furthest(kept).reached >= kept.revision {
			return kept, nil
		}
	}

	return g, nil
}

func newMoment(catalog format.Catalog, when time.Time) moment {
	m := moment{when: when}
	for _, era := range catalog.Eras {
		if era.Restored() && !era.Began.After(when) {
			m.era = era
			m.revision = era.First
		}
	}

	span := catalog.SpanOfEra(m.revision)
	for _, era := range catalog.Eras {
		if era.First-1 == span.Last {
			m.reached = era.Reached
		}
	}

	m.files = slices.DeleteFunc(slices.Clone(catalog.Files), func(f format.File) bool { return f.Excluded || !span.Touches(f.Name) })
	slices.SortStableFunc(m.files, func(a, b format.File) int { return cmp.Compare(resumesAt(a), resumesAt(b)) })

	return m
}

func takenBy(file format.File, when time.Time) bool {
	return !file.Taken.Add(time.Second).After(when)
}

// readClock goes on through the deltas that names cannot date. Where two overlap, the one that saw a
// revision first is believed.
func (r replay) readClock(ctx context.Context, m *moment) error {
	for _, delta := range m.files {
		if delta.Kind != format.Delta || delta.Last <= m.revision {
			continue
		}

		if m.exact && delta.First > m.revision+1 {
			break
		}

		var seen int64
		var next *format.Event
		err := readRevisions(ctx, r.bucket, delta, delta.First-1, delta.Last, func(event format.Event, sub int64) error {
			if next == nil && sub == 0 && event.Time.After(m.when) {
				next = &event
			}

			if next == nil {
				seen = event.KV.ModRevision
			}

			return nil
		})
		if r.inventory.noteDamage(blame(delta, err)) {
			continue
		}

		if err != nil {
			return err
		}

		m.revision = max(m.revision, seen)
		if delta.First > m.revision+1 {
			break
		}

		// A change that the backup saw late may have been written on either side of the time.
		m.doubtful = next != nil && !next.NotBefore.IsZero() && next.NotBefore.Before(m.when)
		m.exact = next != nil && !m.doubtful
	}

	return nil
}

// settle refuses a time unless the store shows that nothing was written between the revision and that time.
func (in *inventory) settle(catalog format.Catalog, m moment) (goal, error) {
	g := goal{revision: m.revision, lineage: catalog.LineageOf(m.revision)}
	if m.exact && m.revision > 0 {
		return g, nil
	}

	if m.doubtful {
		return goal{}, impossible("the state at %s is not known: the backup was not running then, and cannot date revision %d; "+
			"the last revision that is known to be earlier is %d, so ask for that", formatTime(m.when), m.revision+1, m.revision)
	}

	g.orLater = m.when
	if m.stoodStill(catalog.Heartbeats) {
		return g, nil
	}

	next := slices.IndexFunc(m.files, func(f format.File) bool { return f.Last > m.revision })
	switch {
	case next >= 0 && m.files[next].Kind == format.Full && m.files[next].Taken.Equal(m.when):
		// Whoever gives a full snapshot's very time means that snapshot.
		g.revision = m.files[next].Last
		return g, nil
	case m.revision == 0 && (len(in.damage) == 0 || next < 0):
		return goal{}, impossible("the backup begins after %s: %s", formatTime(m.when), in.describeStart(g))
	case next >= 0:
		return goal{}, in.explainHole(m, m.files[next])
	}

	return goal{}, impossible("the state at %s is not known: the backup ends before that time; "+
		"the last revision that is known to be earlier is %d, so ask for that", formatTime(m.when), m.revision)
}

// stoodStill reports whether the cluster is known to have had the same revision at a later time.
func (m moment) stoodStill(heartbeats []format.Heartbeat) bool {
	if m.revision == 0 {
		return false
	}

	// A delta that catches up is cut long after its last change. Upstream's stores have no better evidence.
	byFile := slices.ContainsFunc(m.files, func(file format.File) bool {
		return file.Last == m.revision && !file.Taken.Before(m.when) && (file.Kind == format.Full || len(heartbeats) == 0)
	})
	byHeartbeat := slices.ContainsFunc(heartbeats, func(heartbeat format.Heartbeat) bool {
		return heartbeat.Reached == m.revision && !heartbeat.At.Before(m.when)
	})

	return byFile || byHeartbeat || m.reached == m.revision
}
