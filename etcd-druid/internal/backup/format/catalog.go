package format

import (
	"math"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// File is a snapshot in a store.
type File struct {
	Name
	store.Object
}

// Key returns the key under which the file was found. It differs from Name.Key for a file outside v2/.
func (f File) Key() string {
	return f.Object.Key
}

// Catalog is everything that a store holds.
type Catalog struct {
	// Files are sorted by Last, then by Taken. They include excluded and abandoned files.
	Files []File
	// Chunks are the parts that an upload left below a snapshot's key.
	Chunks []store.Object
	// Eras are sorted by Number.
	Eras []Era
	// Void are the eras of clusters that took over a store whose writer turned out to be still running.
	// They are not part of the history, and their files are not in Files.
	Void []Era
	Notes
}

// Highest returns the highest revision that any file or era names, even if that revision was abandoned.
func (c Catalog) Highest() int64 {
	var highest int64

	for _, file := range c.Files {
		highest = max(highest, file.Last)
	}

	for _, era := range slices.Concat(c.Eras, c.Void) {
		highest = max(highest, era.Kept, era.First)
	}

	return highest
}

// Latest returns the revision that a restore of the latest state aims for, or zero if there are no snapshots.
// An era counts only once it has a full snapshot.
func (c Catalog) Latest() int64 {
	var latest int64

	for _, span := range c.Lineage() {
		// Deltas alone cannot be restored. They still count if there is nothing else, because a store
		// that has them must not look empty.
		if latest == 0 || c.hasFullIn(span) {
			latest = max(latest, c.lastRevisionIn(span))
		}
	}

	return latest
}

// hasFullIn reports whether the span has a full snapshot, excluded or not.
func (c Catalog) hasFullIn(span Span) bool {
	return slices.ContainsFunc(c.Files, func(file File) bool {
		return file.Kind == Full && span.Touches(file.Name)
	})
}

// lastRevisionIn returns the span's last revision in any file that is not excluded, or zero.
func (c Catalog) lastRevisionIn(span Span) int64 {
	var last int64

	for _, file := range c.Files {
		if span.Touches(file.Name) && !file.Excluded {
			last = max(last, min(file.Last, span.Last))
		}
	}

	return last
}

// Abandoned reports whether an earlier restore has discarded every revision that the file holds.
func (c Catalog) Abandoned(file File) bool {
	return !c.Lineage().Touches(file.Name)
}

// NextEra returns the number for a new era.
func (c Catalog) NextEra() int {
	var last int
	for _, era := range slices.Concat(c.Eras, c.Void) {
		last = max(last, era.Number)
	}

	return last + 1
}

// LastWritten returns the time of the last write to the store, by the clock of its writer.
func (c Catalog) LastWritten() time.Time {
	var last time.Time

	for _, file := range c.Files {
		last = later(last, file.Taken)
	}

	for _, era := range c.Eras {
		last = later(last, era.Began)
	}

	for _, heartbeat := range c.Heartbeats {
		last = later(last, heartbeat.At)
	}

	return last
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}

	return a
}

// LastOfEra returns the last revision that any file names in the era of the given revision, or zero if that
// era has no files.
func (c Catalog) LastOfEra(revision int64) int64 {
	span := c.SpanOfEra(revision)

	var last int64

	for _, file := range c.Files {
		if span.Holds(file.Last) {
			last = file.Last
		}
	}

	return last
}

// SpanOfEra returns all the revisions that may have been written by the cluster that wrote the given one.
func (c Catalog) SpanOfEra(revision int64) Span {
	span := Span{Last: math.MaxInt64}

	for _, era := range c.Eras {
		if !era.Restored() {
			continue
		}

		if era.First <= revision {
			span.First = max(span.First, era.First)
		} else {
			span.Last = min(span.Last, era.First-1)
		}
	}

	return span
}
