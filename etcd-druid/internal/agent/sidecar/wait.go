package sidecar

import (
	"context"
	"time"
)

const (
	minRetryDelay = 500 * time.Millisecond
	maxRetryDelay = 15 * time.Second
)

// nextRetryDelay doubles a delay, within the limits.
func nextRetryDelay(delay time.Duration) time.Duration {
	doubled := max(2*delay, minRetryDelay)

	return min(doubled, maxRetryDelay)
}

// sleep waits for the duration, or until ctx ends. It returns false if ctx has ended.
func sleep(ctx context.Context, duration time.Duration) bool {
	return sleepUnlessWoken(ctx, duration, nil)
}

// sleepUnlessWoken is like sleep, but also returns when wake is notified.
func sleepUnlessWoken(ctx context.Context, duration time.Duration, wake <-chan struct{}) bool {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(duration):
	}

	return ctx.Err() == nil
}

// notify signals a channel that has a buffer of one. It never blocks, so it may be called while a lock is held.
// Signals that arrive before the receiver looks count as one.
func notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// preferCause returns the reason why ctx ended, if it has ended, and otherwise err. An interrupted call says only
// that it was cancelled.
func preferCause(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}

	return err
}
