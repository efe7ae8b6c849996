package format

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// List reads a store's catalog. It ignores objects that are not part of the format.
func List(ctx context.Context, bucket store.Bucket) (Catalog, error) {
	// Notes are listed before snapshots. A heartbeat is written after the snapshots that it counts, so in
	// this order none of those snapshots seems to be missing.
	notes, err := listNotes(ctx, bucket)
	if err != nil {
		return Catalog{}, err
	}

	catalog := Catalog{Notes: notes}

	for _, folder := range []string{snapshotFolder, legacyFolder, asideFolder} {
		objects, err := bucket.List(ctx, folder)
		if err != nil {
			return Catalog{}, fmt.Errorf("listing snapshots: %w", err)
		}

		for _, object := range objects {
			catalog.addObject(object)
		}
	}

	slices.SortFunc(catalog.Files, compareFiles)

	// Eras are listed after snapshots. An era is written before its snapshots, so in this order no snapshot
	// is seen without its era.
	catalog.Eras, err = ListEras(ctx, bucket)
	if err != nil {
		return Catalog{}, err
	}

	catalog.dropVoidEras()
	catalog.Heartbeats = slices.DeleteFunc(catalog.Heartbeats, catalog.isForeignHeartbeat)

	return catalog, nil
}

func compareFiles(a, b File) int {
	return cmp.Or(
		cmp.Compare(a.Last, b.Last),
		a.Taken.Compare(b.Taken),
		// First is compared in reverse, so a full snapshot comes after the delta that ends at its revision.
		cmp.Compare(b.First, a.First),
		cmp.Compare(a.Key(), b.Key()),
	)
}

// isForeignHeartbeat reports whether the store has eras, and the heartbeat's cluster owns no valid one.
// Such a heartbeat says nothing about the store's history.
func (c Catalog) isForeignHeartbeat(heartbeat Heartbeat) bool {
	if len(c.Eras) == 0 && len(c.Void) == 0 {
		return false
	}

	return !slices.ContainsFunc(c.Eras, func(era Era) bool {
		return era.Cluster == heartbeat.Cluster
	})
}

// addObject adds an object to Files or to Chunks, if it is a snapshot or a part of one.
func (c *Catalog) addObject(object store.Object) {
	path, ok := trimSnapshotFolder(object.Key)
	if !ok {
		return
	}

	// The key of a chunk continues with /<number> or .chunk/<number> after the snapshot's name.
	fileName, chunk, isFolder := strings.Cut(path, "/")
	if isFolder {
		fileName = strings.TrimSuffix(fileName, ".chunk")
	}

	name, ok := ParseName(fileName)
	if !ok {
		return
	}

	switch {
	case !isFolder:
		c.Files = append(c.Files, File{Name: name, Object: object})
	case chunk != "":
		c.Chunks = append(c.Chunks, object)
	}
}

// trimSnapshotFolder returns the part of a key that begins with the snapshot's name. It returns false if
// the key is not in a folder that holds snapshots.
func trimSnapshotFolder(key string) (string, bool) {
	if path, ok := strings.CutPrefix(key, snapshotFolder); ok {
		return path, true
	}

	if path, ok := strings.CutPrefix(key, asideFolder); ok {
		return path, true
	}

	// A legacy key is v1/Backup-<Unix seconds>/<name>.
	rest, ok := strings.CutPrefix(key, legacyFolder+"Backup-")
	if !ok {
		return "", false
	}

	_, path, ok := strings.Cut(rest, "/")

	return path, ok
}
