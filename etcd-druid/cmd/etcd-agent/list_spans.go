package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// findHoles returns the revisions after the first full snapshot that were written, but cannot be restored.
func findHoles(catalog format.Catalog, restorable []format.Span) []format.Span {
	var holes []format.Span

	for i, span := range restorable {
		// A hole ends with its era, or where the next restorable span begins.
		holeEnd := catalog.LastOfEra(span.Last)
		if i+1 < len(restorable) {
			nextSpan := restorable[i+1]
			holeEnd = min(holeEnd, nextSpan.First-1)
		}

		if holeEnd > span.Last {
			holes = append(holes, format.Span{First: span.Last + 1, Last: holeEnd})
		}
	}

	return holes
}

// findAbandoned returns the revisions that restores have undone, so that they are not in the latest state's history.
func findAbandoned(catalog format.Catalog) []format.Span {
	lineage := catalog.Lineage()

	var abandoned []format.Span
	for _, eraStart := range eraStarts(catalog) {
		eraEnd := catalog.LastOfEra(eraStart)

		// The latest state keeps a first part of this era's revisions, or none of them.
		lastKept := eraStart - 1
		if index := lineage.Find(eraStart); index >= 0 {
			lastKept = lineage[index].Last
		}

		if lastKept < eraEnd {
			abandoned = append(abandoned, format.Span{First: lastKept + 1, Last: eraEnd})
		}
	}

	return abandoned
}

// eraStarts returns zero, and then the first revision after each restore.
func eraStarts(catalog format.Catalog) []int64 {
	starts := []int64{0}
	for _, era := range catalog.Eras {
		if era.Restored() {
			starts = append(starts, era.First)
		}
	}

	return slices.Compact(starts)
}

func formatSpans(spans []format.Span) string {
	if len(spans) == 0 {
		return "none"
	}

	var texts []string
	for _, span := range spans {
		texts = append(texts, formatSpan(span))
	}

	return strings.Join(texts, ", ")
}

func formatSpan(span format.Span) string {
	if span.First == span.Last {
		return fmt.Sprint(span.First)
	}

	return fmt.Sprintf("%d-%d", span.First, span.Last)
}
