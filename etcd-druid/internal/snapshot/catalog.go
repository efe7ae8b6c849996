package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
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
}

// List reads a store's catalog. Objects that are no part of the format are passed over.
func List(ctx context.Context, bucket store.Bucket) (Catalog, error) {
	var catalog Catalog
	for _, layout := range []string{folder, legacyFolder} {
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
	var err error
	if catalog.Eras, err = ListEras(ctx, bucket); err != nil {
		return Catalog{}, err
	}
	return catalog, nil
}

func (c *Catalog) add(object store.Object) {
	path, current := strings.CutPrefix(object.Key, folder)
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
	switch name, ok := ParseName(text); {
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
	for _, era := range c.Eras {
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
