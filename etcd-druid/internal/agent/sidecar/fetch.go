package sidecar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// answerFetch keeps a fetched database on the volume for as long as the request stands, and no longer.
func (k *keeper) answerFetch(ctx context.Context, request member.Fetch) {
	tell := func(answer member.Answer) {
		answer.ID = request.ID
		k.board.change(func(f *facts) { f.report.Fetch = answer })
	}

	tell(member.Answer{})
	dir := filepath.Join(k.VolumeDir, member.FetchDir)
	path := filepath.Join(k.VolumeDir, member.FetchedFile(request.ID))

	if err := os.RemoveAll(dir); err != nil {
		k.Log.Warn("cannot clear away an earlier fetch", "error", err)
	}

	for delay := time.Duration(0); request.ID != "" && pause(ctx, delay, nil); {
		result, err := k.fetch(ctx, request, path)
		if err != nil {
			// A cluster that serves is better off with a refusal than with a restore that runs once there is room.
			hopeless := errors.Is(err, restore.ErrImpossible) || errors.Is(err, volume.ErrNoRoom) && k.board.read().serving
			k.Log.Error("cannot fetch the backup", "error", err)
			tell(member.Answer{Problem: describe(err), Hopeless: hopeless})

			delay = min(max(2*delay, firstRetry), longestRetry)
			if hopeless {
				// Somebody may mend the store.
				delay = time.Minute
			}

			continue
		}

		k.Log.Info("fetched the backup", "revision", result.Revision, "warnings", result.Warnings)

		tell(member.Answer{
			Revision: result.Revision,
			Size:     result.Size,
			Warnings: member.Shorten(strings.Join(result.Warnings, "; "), 300),
		})

		for err == nil && pause(ctx, firstRetry, nil) {
			_, err = os.Stat(path)
		}

		tell(member.Answer{})
		delay = 0
	}
}

func (k *keeper) fetch(ctx context.Context, request member.Fetch, path string) (restore.Result, error) {
	if err := k.checkNotRepeated(ctx, request.Task); err != nil {
		return restore.Result{}, err
	}

	if err := k.catchUp(ctx); err != nil {
		return restore.Result{}, err
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return restore.Result{}, err
	}

	disk := volume.Volume(k.VolumeDir)
	if err := disk.CheckFits(0); err != nil {
		return restore.Result{}, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	go func() {
		for pause(ctx, 50*time.Millisecond, nil) {
			if err := disk.CheckFits(0); err != nil {
				cancel(err)
			}
		}
	}()

	result, err := k.replay(ctx, request.Target, path)
	if err == nil {
		err = disk.CheckFits(0)
	}

	if err != nil {
		return result, errors.Join(cmp.Or(context.Cause(ctx), err), os.RemoveAll(path))
	}

	return result, nil
}

func (k *keeper) replay(ctx context.Context, target member.Target, path string) (restore.Result, error) {
	result, err := restore.Replay(ctx, k.bucket, target, path, nil)
	if err != nil || result.Size <= k.config.Quota/2 {
		return result, err
	}

	// The recovery would compact the history away, but etcd never gives the space back by itself.
	if err := restore.Shrink(ctx, path); err != nil {
		return result, err
	}

	shrunk, err := os.Stat(path)
	if err != nil {
		return result, err
	}

	result.Size = shrunk.Size()

	return result, nil
}

// checkNotRepeated asks the store, which outlasts the namespace and the operator's records in it.
func (k *keeper) checkNotRepeated(ctx context.Context, task member.RestoreTask) error {
	if task.Key == "" {
		return nil
	}

	eras, err := format.ListEras(ctx, k.bucket)
	if err != nil {
		return err
	}

	for _, era := range eras {
		if era.Task.Key == task.Key && era.Task.UID != task.UID {
			return fmt.Errorf("%w: %s", restore.ErrImpossible, member.RepeatedRestore)
		}
	}

	return nil
}

// catchUp lets a restore reach the moment just before a mistake that was made seconds ago.
func (k *keeper) catchUp(ctx context.Context) error {
	s := k.session.Load()

	now := k.board.read()
	if !now.leading || cmp.Or(now.failures[following], now.failures[takingFulls]) != nil {
		return nil
	}

	if s == nil {
		return errNoSession
	}

	ctx, cancel := s.during(ctx)
	defer cancel()

	if _, err := s.flush(ctx); err != nil {
		return fmt.Errorf("backing up the latest changes first: %w", err)
	}

	return nil
}
