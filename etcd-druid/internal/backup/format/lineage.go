package format

import (
	"math"
	"slices"
)

// Span is a run of revisions, with both ends included.
type Span struct{ First, Last int64 }

// Holds reports whether the revision is in the span.
func (s Span) Holds(revision int64) bool { return s.First <= revision && revision <= s.Last }

// Touches reports whether a snapshot of that name has anything to add to the span.
func (s Span) Touches(name Name) bool {
	if name.Kind == Full {
		return s.Holds(name.Last)
	}

	return name.First <= s.Last && s.First <= name.Last
}

// Lineage is the revisions that led to a cluster's state, oldest first. A restore joined each span to
// the next, so the keys are the same at the end of one and at the start of the other. The last has no end.
type Lineage []Span

// Lineage is that of the newest era.
func (c Catalog) Lineage() Lineage { return c.LineageOf(math.MaxInt64) }

// LineageOf is that of the era which wrote the revision, as if no restore had followed.
func (c Catalog) LineageOf(revision int64) Lineage {
	var lineage Lineage
	last := int64(math.MaxInt64)
	for _, era := range slices.Backward(c.Eras) {
		if era.Restored() && era.First <= min(last, revision) {
			lineage = append(lineage, Span{era.First, last})
			last = era.Kept
		}
	}

	lineage = append(lineage, Span{0, last})
	slices.Reverse(lineage)

	return lineage
}

// Find returns the index of the span that holds the revision, or -1.
func (l Lineage) Find(revision int64) int {
	return slices.IndexFunc(l, func(s Span) bool { return s.Holds(revision) })
}

// Touches reports whether a snapshot of that name has anything to add to the lineage.
func (l Lineage) Touches(name Name) bool {
	return slices.ContainsFunc(l, func(s Span) bool { return s.Touches(name) })
}
