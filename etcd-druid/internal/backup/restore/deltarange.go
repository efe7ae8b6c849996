package restore

import (
	"context"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// readDeltaRange calls visit for each event of the revisions from after+1 to until. subRevision is the index of
// the event within its revision. A delta that lacks any of those revisions is reported as damaged.
//
// It always reads the whole delta, so that the hash is verified.
func readDeltaRange(
	ctx context.Context,
	bucket store.Bucket,
	delta format.File,
	after, until int64,
	visit func(event format.Event, subRevision int64) error,
) error {
	current := after

	var subRevision int64

	err := format.ReadDelta(ctx, bucket, delta, func(event format.Event) error {
		revision := event.KV.ModRevision

		// An event outside the range is skipped only at either end. In the middle, it is out of order.
		isBeforeRange := revision <= after && current == after
		isAfterRange := revision > until && current == until

		switch {
		case isBeforeRange || isAfterRange:
			return nil
		case revision == current:
			subRevision++
		case revision == current+1:
			current = revision
			subRevision = 0
		default:
			cause := fmt.Errorf("it has revision %d where %d is expected", revision, current+1)
			return format.Damaged(delta.Key(), cause)
		}

		return visit(event, subRevision)
	})
	if err != nil {
		return err
	}

	if current < until {
		return format.Damaged(delta.Key(), fmt.Errorf("it ends before revision %d", current+1))
	}

	return nil
}
