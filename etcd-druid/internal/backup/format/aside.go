package format

import (
	"math"
	"slices"
	"strings"
	"time"
)

// asideFolder holds the snapshots of a cluster that was restored from upstream's store, for as long as the
// upstream writer may come back. If they were in v2/, that writer would treat them as its own newest
// snapshots, and garbage-collect its real ones.
const asideFolder = "quartet/snapshots/"

// takeoverGrace is how long after a takeover a file of the previous writer is still expected. It allows for
// a last upload, and for clocks that differ.
const takeoverGrace = 2 * time.Minute

// AsideKey returns the key for a new snapshot that upstream must not see.
func (n Name) AsideKey() string {
	return asideFolder + n.String()
}

// Aside reports whether the file is in the folder that upstream does not read.
func (f File) Aside() bool {
	return strings.HasPrefix(f.Key(), asideFolder)
}

// IsWrittenAfterTakeover reports whether the file was written by the writer that the era replaced, after the era began.
// Such a file shows that the previous writer is still running.
func (f File) IsWrittenAfterTakeover(era Era) bool {
	isFromPreviousWriter := !f.Aside() && f.Last < era.First
	isLate := f.Taken.After(era.Began.Add(takeoverGrace))

	return isFromPreviousWriter && isLate
}

// dropVoidEras undoes each takeover from a writer that does not know about eras and has continued to write.
// It moves those eras to Void, and leaves their files out of the catalog.
func (c *Catalog) dropVoidEras() {
	for len(c.Eras) > 0 {
		era := c.Eras[0]

		span := Span{First: era.First, Last: math.MaxInt64}
		if len(c.Eras) > 1 {
			span.Last = c.Eras[1].First - 1
		}

		previousWriterContinued := slices.ContainsFunc(c.Files, func(file File) bool {
			return file.IsWrittenAfterTakeover(era)
		})
		if !previousWriterContinued {
			return
		}

		// A takeover is final once the era has a snapshot where upstream can see it.
		takeoverIsFinal := slices.ContainsFunc(c.Files, func(file File) bool {
			return span.Holds(file.Last) && !file.Aside()
		})
		if takeoverIsFinal {
			return
		}

		c.Void = append(c.Void, era)
		c.Eras = c.Eras[1:]
		c.Files = slices.DeleteFunc(c.Files, func(file File) bool {
			return span.Holds(file.Last)
		})
	}
}
