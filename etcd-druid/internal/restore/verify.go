package restore

import (
	"context"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
)

// Verify is snapshot.Check and, for a delta, also that it has every revision which its name promises.
func Verify(ctx context.Context, bucket store.Bucket, file snapshot.File) error {
	if file.Kind == snapshot.Full {
		return snapshot.Check(ctx, bucket, file)
	}

	return readRevisions(ctx, bucket, file, file.First-1, file.Last, func(snapshot.Event, int64) error { return nil })
}
