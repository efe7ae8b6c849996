package format

import (
	"math"
	"slices"
	"strings"
	"time"
)

// asideFolder takes the snapshots of a cluster that was restored from another program's store, for as long
// as that program may come back. In v2/ it would take them for its own newest, and collect its real ones.
const asideFolder = "quartet/snapshots/"

// takeoverGrace allows for a last upload, and for clocks that differ.
const takeoverGrace = 2 * time.Minute

// AsideKey is where a new snapshot goes that upstream's reader must not see.
func (n Name) AsideKey() string {
	return asideFolder + n.String()
}

// Aside reports whether the file is out of sight of upstream's reader.
func (f File) Aside() bool {
	return strings.HasPrefix(f.Key(), asideFolder)
}

// Outlives reports whether the file shows that the writer whom the era replaced has gone on writing.
func (f File) Outlives(era Era) bool {
	return !f.Aside() && f.Last < era.First && f.Taken.After(era.Began.Add(takeoverGrace))
}

// dropVoidEras gives the store back to a program that knows no eras and has gone on writing.
func (c *Catalog) dropVoidEras() {
	for len(c.Eras) > 0 {
		era := c.Eras[0]

		span := Span{First: era.First, Last: math.MaxInt64}
		if len(c.Eras) > 1 {
			span.Last = c.Eras[1].First - 1
		}

		outlived := slices.ContainsFunc(c.Files, func(file File) bool { return file.Outlives(era) })
		visible := slices.ContainsFunc(c.Files, func(file File) bool { return span.Holds(file.Last) && !file.Aside() })
		if !outlived || visible {
			return
		}

		c.Void = append(c.Void, era)
		c.Eras = c.Eras[1:]
		c.Files = slices.DeleteFunc(c.Files, func(file File) bool { return span.Holds(file.Last) })
	}
}
