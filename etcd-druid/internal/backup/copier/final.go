package copier

import (
	"context"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

const (
	pollInterval = 10 * time.Second
	// maxFailedPolls is how many listings in a row may fail. A long wait then survives a short outage, and wrong
	// credentials are still reported soon.
	maxFailedPolls = 6
)

// waitForFinalSnapshot polls the source until it ends in a final snapshot. It returns false if FinalTimeout
// passes first.
func (c Copy) waitForFinalSnapshot(ctx context.Context) (bool, error) {
	c.Logf("waiting for a final snapshot in the source")

	// Without a timeout the channel stays nil, and never delivers.
	var timeout <-chan time.Time
	if c.FinalTimeout > 0 {
		timeout = time.After(c.FinalTimeout)
	}

	failures := 0
	timedOut := false

	for {
		source, err := listStore(ctx, theSource, c.Source)

		switch {
		case err != nil:
			failures++
			if failures == maxFailedPolls {
				return false, err
			}

			c.Logf("%v", err)
		case endsInFinalSnapshot(source):
			return true, nil
		case timedOut:
			return false, nil
		default:
			failures = 0
		}

		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-timeout:
			// The source is listed once more before the wait ends.
			timedOut = true
		case <-time.After(pollInterval):
		}
	}
}

// endsInFinalSnapshot reports whether the newest full snapshot is marked as final. A final snapshot does not count
// if the cluster has taken another full snapshot since.
func endsInFinalSnapshot(catalog format.Catalog) bool {
	newest, found := newestFull(catalog)
	if !found {
		return false
	}

	// Of two snapshots of one revision from the same second, either may be the later one.
	return slices.ContainsFunc(catalog.Files, func(file format.File) bool {
		isNewest := file.Last == newest.Last && file.Taken.Equal(newest.Taken)

		return isNewest && file.Final
	})
}
