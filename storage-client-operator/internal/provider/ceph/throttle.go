package ceph

import (
	"context"
	"sync"
	"time"
)

// Throttle returns a Cluster that pauses between two measurements of the same location. Without the pause, a busy
// share would be measured all the time, because a poller asks again soon after each change.
func Throttle(cluster Cluster, pause time.Duration) Cluster {
	return &throttled{Cluster: cluster, pause: pause}
}

type throttled struct {
	Cluster
	pause time.Duration
	// pausedUntil maps a Location to the time.Time at which its pause ends.
	pausedUntil sync.Map
}

func (t *throttled) Measure(ctx context.Context, location Location) (Usage, error) {
	if err := t.awaitPause(ctx, location); err != nil {
		return Usage{}, err
	}

	defer t.startPause(location)

	return t.Cluster.Measure(ctx, location)
}

func (t *throttled) awaitPause(ctx context.Context, location Location) error {
	end, isPaused := t.pausedUntil.Load(location)
	if !isPaused {
		return nil
	}

	select {
	case <-time.After(time.Until(end.(time.Time))):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *throttled) startPause(location Location) {
	end := time.Now().Add(t.pause)
	t.pausedUntil.Store(location, end)

	// The entry is removed afterwards, so that deleted shares leave nothing behind.
	time.AfterFunc(t.pause, func() { t.pausedUntil.CompareAndDelete(location, end) })
}
