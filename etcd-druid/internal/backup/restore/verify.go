package restore

import (
	"context"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Verify is snapshot.Check and, for a delta, also that it has every revision which its name promises.
func Verify(ctx context.Context, bucket store.Bucket, file format.File) error {
	if file.Kind == format.Full {
		return format.Check(ctx, bucket, file)
	}

	return readRevisions(ctx, bucket, file, file.First-1, file.Last, func(format.Event, int64) error { return nil })
}
