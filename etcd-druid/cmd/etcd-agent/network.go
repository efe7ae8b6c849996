package main

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/spf13/pflag"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const networkRetryPeriod = time.Second

// networkWait is for a pod whose mesh proxy starts after the agent. Until then every connection fails, and the
// Job's next pod would run the same race.
type networkWait struct{ limit time.Duration }

func (w *networkWait) addFlag(flags *pflag.FlagSet) {
	flags.DurationVar(&w.limit, "network-wait", 0, "at the start, how long to try again whatever cannot be reached")
}

// retry repeats an attempt for as long as it reaches nobody, and so has changed nothing.
func (w *networkWait) retry(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(w.limit)

	for {
		err := attempt()
		if !isUnreachable(err) || !time.Now().Before(deadline) {
			return err
		}

		slog.Info("Waiting for the network", "error", err)

		select {
		case <-ctx.Done():
			return err
		case <-time.After(networkRetryPeriod):
		}
	}
}

// awaitStore leaves it to the work itself to report a store that goes on failing.
func (w *networkWait) awaitStore(ctx context.Context, bucket store.Bucket) {
	if w.limit <= 0 {
		return
	}

	_ = w.retry(ctx, func() error {
		_, err := bucket.List(ctx, "quartet/eras/")
		return err
	})
}

func isUnreachable(err error) bool {
	return err != nil && (errors.Is(err, store.ErrUnreachable) || scheduled.ProblemOf(err).Reason == source.Unreachable)
}
