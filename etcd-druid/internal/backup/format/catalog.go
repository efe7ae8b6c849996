package format

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// File is a snapshot in a store.
type File struct {
	Name
	store.Object
}

// Key is where the file is. In the legacy layout that differs from Name.Key.
func (f File) Key() string { return f.Object.Key }

// Catalog is all that a store holds.
type Catalog struct {
	// Files are sorted by Last, then Taken. Excluded and abandoned ones are among them.
	Files []File
	// Chunks are the parts that an upload left below a snapshot's key.
	Chunks []store.Object
	// Eras are sorted by Number.
	Eras []Era
	// Void are the eras of clusters that took a store over whose writer turned out to be alive. They count
	// for nothing, and their files are left out.
	Void []Era
	Notes
}

// List reads a store's catalog. Objects that are no part of the format are passed over.
func List(ctx context.Context, bucket store.Bucket) (Catalog, error) {
	// A heartbeat is written after the snapshots that it speaks of, so in this order none seems to be missing.
	notes, err := listNotes(ctx, bucket)
	if err != nil {
		return Catalog{}, err
	}

	catalog := Catalog{Notes: notes}
	for _, layout := range []string{folder, legacyFolder, asideFolder} {
		objects, err := bucket.List(ctx, layout)
		if err != nil {
			return Catalog{}, fmt.Errorf("listing snapshots: %w", err)
		}

		for _, object := range objects {
			catalog.add(object)
		}
	}

	slices.SortFunc(catalog.Files, func(a, b File) int {
		// A full snapshot follows the delta that ends with it.
		return cmp.Or(cmp.Compare(a.Last, b.Last), a.Taken.Compare(b.Taken), cmp.Compare(b.First, a.First), cmp.Compare(a.Key(), b.Key()))
	})

	// An era is written before its snapshots, so in this order no snapshot is seen without its era.
	catalog.Eras, err = ListEras(ctx, bucket)
	if err != nil {
		return Catalog{}, err
	}

	catalog.dropVoidEras()
	catalog.Heartbeats = slices.DeleteFunc(catalog.Heartbeats, catalog.isStrangers)

	return catalog, nil
}

// isStrangers is true of a heartbeat that says nothing about this history, because the eras name other clusters.
func (c Catalog) isStrangers(heartbeat Heartbeat) bool {
	hasEra := slices.ContainsFunc(c.Eras, func(era Era) bool { return era.Cluster == heartbeat.Cluster })

	return !hasEra && len(c.Eras)+len(c.Void) > 0
}

func (c *Catalog) add(object store.Object) {
	path, current := strings.CutPrefix(object.Key, folder)
	if !current {
		path, current = strings.CutPrefix(object.Key, asideFolder)
	}

	if !current {
		chain, legacy := strings.CutPrefix(object.Key, legacyFolder+"Backup-")
		if !legacy {
			return
		}

		_, path, _ = strings.Cut(chain, "/")
	}

	text, part, below := strings.Cut(path, "/")
	if below {
		text = strings.TrimSuffix(text, ".chunk")
	}

	name, ok := ParseName(text)
	switch {
	case ok && !below:
		c.Files = append(c.Files, File{Name: name, Object: object})
	case ok && part != "":
		c.Chunks = append(c.Chunks, object)
	}
}

// Highest is the highest revision that any file or era names, abandoned or not.
func (c Catalog) Highest() (highest int64) {
	for _, file := range c.Files {
		highest = max(highest, file.Last)
	}

	for _, era := range slices.Concat(c.Eras, c.Void) {
		highest = max(highest, era.Kept, era.First)
	}

	return highest
}

// Latest is the revision that a restore of the latest state aims for, or zero without snapshots.
// An era counts from its first full snapshot on.
func (c Catalog) Latest() (latest int64) {
	for _, span := range c.Lineage() {
		var last int64
		founded := false
		for _, file := range c.Files {
			if !span.Touches(file.Name) {
				continue
			}

			founded = founded || file.Kind == Full

			if !file.Excluded {
				last = max(last, min(file.Last, span.Last))
			}
		}

		// Deltas alone restore nothing, but a store that has them must not pass for an empty one.
		if founded || latest == 0 {
			latest = max(latest, last)
		}
	}

	return latest
}

// Abandoned reports whether a restore has left behind all that the file holds.
func (c Catalog) Abandoned(file File) bool { return !c.Lineage().Touches(file.Name) }

// NextEra is the number that a new era gets.
func (c Catalog) NextEra() int {
	last := 0
	for _, era := range slices.Concat(c.Eras, c.Void) {
		last = max(last, era.Number)
	}

	return last + 1
}

// LastWritten is when anybody last wrote to the store, by that writer's clock.
func (c Catalog) LastWritten() time.Time {
	var last time.Time
	note := func(written time.Time) {
		if written.After(last) {
			last = written
		}
	}

	for _, file := range c.Files {
		note(file.Taken)
	}

	for _, era := range c.Eras {
		note(era.Began)
	}

	for _, heartbeat := range c.Heartbeats {
		note(heartbeat.At)
	}

	return last
}

// LastOfEra is the last revision that any file names in the same era as this one, or zero if there is none.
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

// SpanOfEra is all the revisions that the cluster which wrote this one may have written.
func (c Catalog) SpanOfEra(revision int64) Span {
	span := Span{Last: math.MaxInt64}
	for _, era := range c.Eras {
		switch {
		case !era.Restored():
		case era.First <= revision:
			span.First = max(span.First, era.First)
		default:
			span.Last = min(span.Last, era.First-1)
		}
	}

	return span
}
