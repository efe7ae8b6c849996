package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// holes are the revisions after the first full snapshot that were written and cannot be restored.
func holes(catalog format.Catalog, restorable []format.Span) (spans []format.Span) {
	for i, span := range restorable {
		last := catalog.LastOfEra(span.Last)
		if i+1 < len(restorable) {
			last = min(last, restorable[i+1].First-1)
		}

		if last > span.Last {
			spans = append(spans, format.Span{First: span.Last + 1, Last: last})
		}
	}

	return spans
}

// abandoned are the revisions that were written and are no part of the latest state's history.
func abandoned(catalog format.Catalog) (spans []format.Span) {
	lineage := catalog.Lineage()

	starts := []int64{0}
	for _, era := range catalog.Eras {
		if era.Restored() {
			starts = append(starts, era.First)
		}
	}

	for _, first := range slices.Compact(starts) {
		last := catalog.LastOfEra(first)
		if at := lineage.Find(first); at >= 0 && lineage[at].Last < last {
			spans = append(spans, format.Span{First: lineage[at].Last + 1, Last: last})
		} else if at < 0 && first <= last {
			spans = append(spans, format.Span{First: first, Last: last})
		}
	}

	return spans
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
