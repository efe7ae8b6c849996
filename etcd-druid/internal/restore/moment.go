package restore

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// moment is what the store says of one point in time.
type moment struct {
	when time.Time
	// era was current then, and files are what it wrote.
	era   snapshot.Era
	files []snapshot.File
	// revision had been reached. exact means that a delta shows the next to have come later.
	revision int64
	exact    bool
}

// aimAt finds the revision that the cluster had at a time.
func (r replay) aimAt(ctx context.Context, catalog snapshot.Catalog, when time.Time) (goal, error) {
	// The store may have been written by a clock that is ahead of ours.
	if when.After(time.Now()) && !slices.ContainsFunc(catalog.Files, func(f snapshot.File) bool { return !takenBy(f, when) }) {
		return goal{}, impossible("%s is in the future; the last revision that can be had is %d", formatTime(when), catalog.Latest())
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
	if m.era.Restored() && m.revision == m.era.First {
		return r.inventory.startOfEra(catalog, m)
	}
	return r.inventory.settle(catalog, m)
}

func newMoment(catalog snapshot.Catalog, when time.Time) moment {
	m := moment{when: when}
	span := snapshot.Span{Last: math.MaxInt64}
	for _, era := range catalog.Eras {
		if era.Restored() && !era.Began.After(when) {
			m.era, m.revision, span = era, era.First, snapshot.Span{First: era.First, Last: math.MaxInt64}
		} else if era.Restored() && era.First > span.First {
			span.Last = min(span.Last, era.First-1)
		}
	}
	m.files = slices.DeleteFunc(slices.Clone(catalog.Files), func(f snapshot.File) bool { return f.Excluded || !span.Touches(f.Name) })
	slices.SortStableFunc(m.files, func(a, b snapshot.File) int { return cmp.Compare(resumesAt(a), resumesAt(b)) })
	return m
}

func takenBy(file snapshot.File, when time.Time) bool {
	return !file.Taken.Add(time.Second).After(when)
}

// readClock goes on through the deltas that names cannot date. Where two overlap, the one that saw a
// revision first is believed.
func (r replay) readClock(ctx context.Context, m *moment) error {
	for _, delta := range m.files {
		if delta.Kind != snapshot.Delta || delta.Last <= m.revision {
			continue
		}
		if m.exact && delta.First > m.revision+1 {
			break
		}
		seen, passed := int64(0), false
		err := readRevisions(ctx, r.bucket, delta, delta.First-1, delta.Last, func(event snapshot.Event, sub int64) error {
			if passed = passed || sub == 0 && event.Time.After(m.when); !passed {
				seen = event.KV.ModRevision
			}
			return nil
		})
		if r.inventory.noteDamage(blame(delta, err)) {
			continue
		} else if err != nil {
			return err
		}
		if m.revision = max(m.revision, seen); delta.First > m.revision+1 {
			break
		}
		m.exact = passed
	}
	return nil
}

func (in *inventory) settle(catalog snapshot.Catalog, m moment) (goal, error) {
	g := goal{revision: m.revision, lineage: catalog.LineageOf(m.revision)}
	if m.exact && m.revision > 0 {
		return g, nil
	}

	g.orLater = m.when
	stoodStill := slices.ContainsFunc(m.files, func(f snapshot.File) bool { return f.Last == m.revision && !f.Taken.Before(m.when) })
	next := slices.IndexFunc(m.files, func(f snapshot.File) bool { return f.Last > m.revision })
	switch {
	case stoodStill:
	case next >= 0 && m.files[next].Kind == snapshot.Full && m.files[next].Taken.Equal(m.when):
		// Whoever gives a full snapshot's very time means that snapshot.
		g.revision = m.files[next].Last
	case m.revision == 0 && (len(in.damage) == 0 || next < 0):
		return goal{}, impossible("the backup begins after %s: %s", formatTime(m.when), in.describeStart(g))
	case next >= 0:
		return goal{}, in.explainHole(m, m.files[next])
	default:
		last := slices.MaxFunc(m.files, func(a, b snapshot.File) int { return a.Taken.Compare(b.Taken) })
		g.warnings = []string{fmt.Sprintf("the backup ends at %s, before %s; what was written in between, if anything, is missing",
			formatTime(last.Taken), formatTime(m.when))}
	}
	return g, nil
}

// startOfEra aims for the state that the era was restored to, in whichever form the store has it.
func (in *inventory) startOfEra(catalog snapshot.Catalog, m moment) (goal, error) {
	if !m.exact && len(in.damage) > 0 {
		return goal{}, in.explainHole(m, in.damage[0].file)
	}
	var warnings []string
	if !m.exact {
		warnings = []string{fmt.Sprintf("the backup does not show what was written between the restore at %s and %s, if anything",
			formatTime(m.era.Began), formatTime(m.when))}
	}
	for _, revision := range []int64{m.era.Kept, m.era.First} {
		g := goal{revision: revision, lineage: catalog.LineageOf(m.era.First), warnings: warnings}
		if revision > 0 && in.furthest(g).reached >= revision {
			return g, nil
		}
	}
	g, err := latest(snapshot.Catalog{
		Files: slices.DeleteFunc(slices.Clone(catalog.Files), func(f snapshot.File) bool { return f.Last >= m.era.First }),
		Eras:  slices.DeleteFunc(slices.Clone(catalog.Eras), func(e snapshot.Era) bool { return e.First > m.era.First }),
	})
	g.warnings = append(g.warnings, warnings...)
	return g, err
}
