package scheduled

import (
	"context"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// listing is everything that a store holds: its catalog, and the records of scheduled snapshots.
type listing struct {
	format.Catalog
	records []record
}

func listStore(ctx context.Context, bucket store.Bucket) (listing, error) {
	catalog, err := format.List(ctx, bucket)
	if err != nil {
		return listing{}, err
	}

	// Records are listed after snapshots. A record is written before its snapshot, so in this order no snapshot
	// is seen without its record.
	objects, err := bucket.List(ctx, recordFolder)
	if err != nil {
		return listing{}, err
	}

	listed := listing{Catalog: catalog}

	for _, object := range objects {
		if record, ok := parseRecord(object.Key); ok {
			listed.records = append(listed.records, record)
		}
	}

	return listed, nil
}

func (l listing) recordOf(file format.File) (record, bool) {
	for _, record := range l.records {
		if record.snapshot.Key() == file.Key() {
			return record, true
		}
	}

	return record{}, false
}

func (l listing) hasSnapshotOf(record record) bool {
	return slices.ContainsFunc(l.Files, func(file format.File) bool {
		return file.Key() == record.snapshot.Key()
	})
}

// newestRecord returns the record of the snapshot that a restore would use.
func (l listing) newestRecord() (record, bool) {
	for _, file := range slices.Backward(l.Files) {
		if !file.Excluded {
			return l.recordOf(file)
		}
	}

	return record{}, false
}
