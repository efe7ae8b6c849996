package restore

import (
	"context"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Verify reads a whole snapshot and checks its hash, as format.Check does. For a delta, it also checks that the
// file has every revision in its name.
func Verify(ctx context.Context, bucket store.Bucket, file format.File) error {
	if file.Kind == format.Full {
		return format.Check(ctx, bucket, file)
	}

	ignore := func(format.Event, int64) error { return nil }

	return readDeltaRange(ctx, bucket, file, file.First-1, file.Last, ignore)
}
