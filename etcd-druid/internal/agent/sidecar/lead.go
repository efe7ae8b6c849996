package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

const (
	firstRetry   = 500 * time.Millisecond
	longestRetry = 15 * time.Second
)

// errCorrupt keeps snapshots of what may be the wrong data from pushing the sound ones out.
var errCorrupt = errors.New("etcd has raised CORRUPT, so nothing is stored or deleted until that is cleared")

// lead runs one session after another for as long as the member leads.
func (k *keeper) lead(ctx context.Context) {
	var lastEnd error

	for delay := time.Duration(0); k.awaitRetry(ctx, delay); {
		now, err := k.lookAtRole(ctx)
		if !now.leading {
			k.standBy(err)
			k.twins.doubted = format.Heartbeat{}

			lastEnd = nil

			delay = k.config.LeaderPeriod
			if !now.serving {
				delay = min(delay, time.Second)
			}

			continue
		}

		began := time.Now()
		err = k.runSession(ctx, now, lastEnd)

		if errors.Is(err, errLastWriterUnknown) {
			delay = k.config.LeaderPeriod
			continue
		}

		// Once is usual after a change of leader. Twice running, somebody else is writing.
		overtakenOnce := errors.Is(err, errOvertaken) && !errors.Is(lastEnd, errOvertaken)
		catchesUp := errors.Is(err, errCompacted) || errors.Is(err, errBehind)
		lastEnd = err

		if after, _ := k.lookAtRole(ctx); err == nil || catchesUp || overtakenOnce || !after.leading {
			k.Log.Info("the session has ended", "cause", describe(err))
			delay = min(firstRetry, k.config.LeaderPeriod)

			continue
		}

		k.board.settle(following, err)

		if time.Since(began) > 4*longestRetry {
			delay = 0
		}

		delay = min(max(2*delay, firstRetry), longestRetry)
	}
}

// awaitRetry goes on looking at etcd, so that the changes during an outage of the store can be dated.
func (k *keeper) awaitRetry(ctx context.Context, delay time.Duration) bool {
	for ; delay > k.config.LeaderPeriod; delay -= k.config.LeaderPeriod {
		select {
		case <-ctx.Done():
			return false
		case <-k.claimed:
			return true
		case <-time.After(k.config.LeaderPeriod):
			_, _ = k.lookAtRole(ctx)
		}
	}

	return pause(ctx, delay, k.claimed)
}

// standBy gives its cause first, so that no report in between has all failures cleared.
func (k *keeper) standBy(cause error) {
	if !localetcd.NeedsLogin(cause) && !errors.Is(cause, errCorrupt) {
		cause = nil
	}

	k.board.settle(following, cause)

	k.board.change(func(f *facts) {
		f.based = 0
		f.failures = [activities]error{following: f.failures[following]}
	})
}

// lookAtRole connects anew, so that it has no delay to wait out and no stale certificate.
func (k *keeper) lookAtRole(ctx context.Context) (now role, err error) {
	etcd, err := k.connect()
	if err == nil {
		defer etcd.Close()

		ctx, cancel := context.WithTimeout(ctx, k.config.LeaderTimeout)
		defer cancel()

		now, err = etcd.role(ctx)
	}

	if now.corrupt && now.leading {
		now.leading = false
		err = errCorrupt
	}

	if now.serving {
		k.twins.firstTerm.CompareAndSwap(0, now.term)
	}

	k.clock.note(now.revision, time.Now())

	k.board.change(func(f *facts) {
		f.serving = now.serving
		f.leading = now.leading
	})

	return now, err
}
