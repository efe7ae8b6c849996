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

const (
	networkRetryPeriod = time.Second
	// smallFolder is cheap to list, so it serves to test the connection to a store.
	smallFolder = "quartet/eras/"
)

// networkWait makes a Job wait for its network. In a service mesh, the pod's proxy may start after the agent, and every
// connection fails until then. Failing the Job's pod would not help, because the next pod would have the same race.
type networkWait struct {
	timeout time.Duration
}

func (w *networkWait) addTo(flags *pflag.FlagSet) {
	flags.DurationVar(&w.timeout, "network-wait", 0,
		"how long to keep retrying at the start if a server is unreachable")
}

// retry repeats an attempt for as long as it cannot reach a server. Such an attempt has changed nothing.
func (w *networkWait) retry(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(w.timeout)

	for {
		err := attempt()
		if !isUnreachable(err) {
			return err
		}

		if !time.Now().Before(deadline) {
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

// awaitStore waits until the store answers, or the timeout has passed. It returns no error, because the command's real
// work will report a store that keeps failing.
func (w *networkWait) awaitStore(ctx context.Context, bucket store.Bucket) {
	if w.timeout <= 0 {
		return
	}

	_ = w.retry(ctx, func() error {
		_, err := bucket.List(ctx, smallFolder)
		return err
	})
}

func isUnreachable(err error) bool {
	if err == nil {
		return false
	}

	return errors.Is(err, store.ErrUnreachable) || scheduled.ProblemOf(err).Reason == source.Unreachable
}
