package sidecar

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// window returns the files that it takes to restore every moment since a time. They are in the catalog's order.
func window(catalog format.Catalog, files []format.File, since time.Time) []format.File {
	// With no full snapshot from before the time, the window begins at the first.
	base := slices.IndexFunc(files, func(file format.File) bool { return file.Kind == format.Full })
	for i, file := range files {
		if file.Kind == format.Full && !file.Taken.After(since) {
			base = i
		}
	}

	needed := chainFrom(catalog, files[base:])

	// An era begins with the state that was restored, which its own first snapshot may already have left behind.
	for _, era := range catalog.Eras {
		if era.Restored() && era.First > files[base].Last {
			needed = append(needed, routeTo(catalog, files, era.Kept)...)
		}
	}

	return needed
}

// chainFrom takes files that begin with a full snapshot, and leaves out the later ones that deltas make up for.
func chainFrom(catalog format.Catalog, files []format.File) []format.File {
	chain := []format.File{files[0]}
	reached := files[0].Last
	lastFull := files[0]

	for _, file := range files[1:] {
		if file.Kind == format.Delta {
			if file.Last > files[0].Last {
				chain = append(chain, file)
			}

			if file.First <= reached+1 {
				reached = file.Last
			}

			continue
		}

		// One a day lets the window's start move on, and bounds what a restore has to replay.
		firstOfDay := file.Taken.Truncate(day).After(lastFull.Taken.Truncate(day))
		if file.Last > reached || firstOfDay || catalog.Pinned(file, format.UsersChanged) {
			chain = append(chain, file)
			lastFull = file
		}

		reached = max(reached, file.Last)
	}

	return chain
}

// routeTo returns the files from which a revision is restored.
func routeTo(catalog format.Catalog, files []format.File, revision int64) []format.File {
	era := catalog.SpanOfEra(revision)

	// The nearest full snapshot may hold a later revision than its name says, so the one before it counts too.
	var fulls []format.File
	for _, file := range slices.Backward(files) {
		if file.Kind == format.Full && era.Holds(file.Last) && file.Last <= revision && len(fulls) < 2 {
			fulls = append(fulls, file)
		}
	}

	// A revision from before its era's first snapshot rests on what that era was restored from.
	route := fulls

	from := era.First
	if len(fulls) == 2 {
		from = fulls[1].Last
	}

	for _, restored := range catalog.Eras {
		if len(fulls) < 2 && restored.Restored() && restored.First == era.First {
			route = append(route, routeTo(catalog, files, restored.Kept)...)
		}
	}

	for _, file := range files {
		if file.Kind == format.Delta && file.Last > from && file.First <= revision {
			route = append(route, file)
		}
	}

	return route
}
