package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
)

// answerFetch keeps a fetched database on the volume for as long as the request stands, and no longer.
func (k *keeper) answerFetch(ctx context.Context, request member.Fetch) {
	tell := func(answer member.Answer) {
		answer.ID = request.ID
		k.board.change(func(f *facts) { f.report.Fetch = answer })
	}
	tell(member.Answer{})
	dir, path := filepath.Join(k.VolumeDir, member.FetchDir), filepath.Join(k.VolumeDir, member.FetchedFile(request.ID))
	if err := os.RemoveAll(dir); err != nil {
		k.Log.Warn("cannot clear away an earlier fetch", "error", err)
	}
	for delay := time.Duration(0); request.ID != "" && pause(ctx, delay, nil); {
		result, err := k.fetch(ctx, request.Target, path)
		if err != nil {
			hopeless := errors.Is(err, restore.ErrImpossible)
			k.Log.Error("cannot fetch the backup", "error", err)
			tell(member.Answer{Problem: describe(err), Hopeless: hopeless})
			if delay = min(max(2*delay, firstRetry), longestRetry); hopeless {
				// Somebody may mend the store.
				delay = time.Minute
			}
			continue
		}
		k.Log.Info("fetched the backup", "revision", result.Revision, "warnings", result.Warnings)
		tell(member.Answer{Revision: result.Revision, Warnings: member.Shorten(strings.Join(result.Warnings, "; "), 300)})
		for err == nil && pause(ctx, firstRetry, nil) {
			_, err = os.Stat(path)
		}
		tell(member.Answer{})
		delay = 0
	}
}

func (k *keeper) fetch(ctx context.Context, target member.Target, path string) (restore.Result, error) {
	if err := k.catchUp(ctx, target); err != nil {
		return restore.Result{}, err
	} else if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return restore.Result{}, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for pause(ctx, 50*time.Millisecond, nil) {
			if err := checkRoom(k.VolumeDir); err != nil {
				cancel(err)
			}
		}
	}()
	result, err := restore.Replay(ctx, k.bucket, target, path, nil)
	if err == nil && result.Size > k.config.Quota/2 {
		// The recovery would compact the history away, but etcd never gives the space back by itself.
		err = restore.Shrink(ctx, path)
	}
	if err != nil {
		return result, cmp.Or(context.Cause(ctx), err)
	}
	return result, nil
}

// catchUp lets a restore reach the moment just before a mistake that was made seconds ago.
func (k *keeper) catchUp(ctx context.Context, target member.Target) error {
	s, now := k.session.Load(), k.board.read()
	if !now.leading || k.config.DeltaPeriod == 0 || cmp.Or(now.failures[following], now.failures[takingFulls]) != nil {
		return k.checkReach(ctx, target, now.serving)
	} else if s == nil {
		return errNoSession
	}
	ctx, cancel := s.during(ctx)
	defer cancel()
	if _, err := s.flush(ctx); err != nil {
		return fmt.Errorf("backing up the latest changes first: %w", err)
	}
	return nil
}

// checkReach refuses a time after the end of a backup that lags behind a cluster that serves. The restore
// would undo more than was asked for.
func (k *keeper) checkReach(ctx context.Context, target member.Target, serving bool) error {
	if target.Time == "" || !serving {
		return nil
	}
	when, err := restore.ParseTime(target.Time)
	if err != nil {
		return fmt.Errorf("%w: %w", restore.ErrImpossible, err)
	}
	catalog, err := snapshot.List(ctx, k.bucket)
	if err != nil || slices.ContainsFunc(catalog.Files, func(f snapshot.File) bool { return !f.Excluded && !f.Taken.Before(when) }) {
		return err
	}
	return fmt.Errorf("%w: the backup ends before %s, and cannot be brought up to date; the last revision that can be had is %d", restore.ErrImpossible, target.Time, catalog.Latest())
}
