package sidecar

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// filesForWindow returns the files that are needed to restore every moment since a time. files must be in the
// catalog's order, and include a full snapshot. The result may name a file more than once.
func filesForWindow(catalog format.Catalog, files []format.File, since time.Time) []format.File {
	baseIndex := indexOfWindowBase(files, since)
	base := files[baseIndex]
	needed := filesFromBase(catalog, base, files[baseIndex+1:])

	// An era begins with the state that was restored. Its own first snapshot may be later than that, so the files that
	// the state came from are needed too.
	for _, era := range catalog.Eras {
		if era.Restored() && era.First > base.Last {
			needed = append(needed, filesForRevision(catalog, files, era.Kept)...)
		}
	}

	return needed
}

// indexOfWindowBase finds the last full snapshot from before the window or, if there is none, the first full snapshot.
func indexOfWindowBase(files []format.File, since time.Time) int {
	for i, file := range slices.Backward(files) {
		if file.Kind == format.Full && !file.Taken.After(since) {
			return i
		}
	}

	return slices.IndexFunc(files, func(file format.File) bool { return file.Kind == format.Full })
}

// filesFromBase returns a full snapshot and the later files that are needed with it. It leaves out most of the later
// full snapshots, because deltas reach the same revisions.
func filesFromBase(catalog format.Catalog, base format.File, later []format.File) []format.File {
	needed := []format.File{base}
	lastNeededFull := base
	// reached is the last revision that the files so far can restore.
	reached := base.Last

	for _, file := range later {
		if file.Kind == format.Delta {
			if file.Last > base.Last {
				needed = append(needed, file)
			}

			if file.First <= reached+1 {
				reached = file.Last
			}

			continue
		}

		followsHole := file.Last > reached
		// One full snapshot a day lets the window's start move forward, and bounds what a restore has to replay.
		isFirstOfDay := file.Taken.Truncate(day).After(lastNeededFull.Taken.Truncate(day))
		// Deltas do not carry users and roles.
		changesUsers := catalog.Pinned(file, format.UsersChanged)

		if followsHole || isFirstOfDay || changesUsers {
			needed = append(needed, file)
			lastNeededFull = file
		}

		reached = max(reached, file.Last)
	}

	return needed
}

// filesForRevision returns the files from which one revision is restored.
func filesForRevision(catalog format.Catalog, files []format.File, revision int64) []format.File {
	// The nearest full snapshot may hold a later revision than its name says, so the one before it is needed too.
	const fullsNeeded = 2

	eraSpan := catalog.SpanOfEra(revision)

	var fulls []format.File
	for _, file := range slices.Backward(files) {
		isCandidate := eraSpan.Holds(file.Last) && file.Last <= revision
		if file.Kind == format.Full && isCandidate {
			fulls = append(fulls, file)
		}

		if len(fulls) == fullsNeeded {
			break
		}
	}

	if len(fulls) == fullsNeeded {
		older := fulls[len(fulls)-1]
		return slices.Concat(fulls, deltasBetween(files, older.Last, revision))
	}

	// The restore may have to start at the beginning of the era, from the state that the era was restored from.
	needed := fulls
	for _, era := range catalog.Eras {
		if era.Restored() && era.First == eraSpan.First {
			needed = append(needed, filesForRevision(catalog, files, era.Kept)...)
		}
	}

	return append(needed, deltasBetween(files, eraSpan.First, revision)...)
}

// deltasBetween returns the deltas that hold any revision above after, up to and including last.
func deltasBetween(files []format.File, after, last int64) []format.File {
	var deltas []format.File
	for _, file := range files {
		overlaps := file.Last > after && file.First <= last
		if file.Kind == format.Delta && overlaps {
			deltas = append(deltas, file)
		}
	}

	return deltas
}
