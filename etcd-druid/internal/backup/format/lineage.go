package format

import (
	"math"
	"slices"
)

// Span is a range of revisions. It includes both ends.
type Span struct {
	First, Last int64
}

// Holds reports whether the revision is in the span.
func (s Span) Holds(revision int64) bool {
	return s.First <= revision && revision <= s.Last
}

// Touches reports whether a snapshot of that name has a revision in the span. A full snapshot counts only
// for its last revision.
func (s Span) Touches(name Name) bool {
	if name.Kind == Full {
		return s.Holds(name.Last)
	}

	return name.First <= s.Last && s.First <= name.Last
}

// Lineage is the revisions that led to a cluster's state, oldest first. A restore joined each span to the
// next, so etcd's keys are the same at the end of one span and at the start of the next. The last span ends
// at math.MaxInt64.
//
// For example, after a restore of revision 20 that was bumped to 1000, the lineage is 0 to 20, and then 1000
// onwards. Any revisions from 21 to 999 are abandoned.
type Lineage []Span

// Lineage returns the lineage of the newest era.
func (c Catalog) Lineage() Lineage {
	return c.LineageOf(math.MaxInt64)
}

// LineageOf returns the lineage of the era that wrote the revision, as if no restore had followed that era.
func (c Catalog) LineageOf(revision int64) Lineage {
	var lineage Lineage

	// Each restore starts a span, and the revision that it kept ends the span before.
	end := int64(math.MaxInt64)

	for _, era := range slices.Backward(c.Eras) {
		if era.Restored() && era.First <= min(end, revision) {
			lineage = append(lineage, Span{First: era.First, Last: end})
			end = era.Kept
		}
	}

	lineage = append(lineage, Span{First: 0, Last: end})
	slices.Reverse(lineage)

	return lineage
}

// Find returns the index of the span that holds the revision, or -1.
func (l Lineage) Find(revision int64) int {
	return slices.IndexFunc(l, func(span Span) bool {
		return span.Holds(revision)
	})
}

// Holds reports whether the revision is in one of the spans.
func (l Lineage) Holds(revision int64) bool {
	return l.Find(revision) >= 0
}

// Touches reports whether a snapshot of that name has a revision in one of the spans.
func (l Lineage) Touches(name Name) bool {
	return slices.ContainsFunc(l, func(span Span) bool {
		return span.Touches(name)
	})
}
