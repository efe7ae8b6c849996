package sidecar

import (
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

const (
	// hopelessRetryDelay applies to a fetch that cannot succeed as things are. Somebody may still repair the store.
	hopelessRetryDelay = time.Minute
	// spaceCheckPeriod is how often a running fetch checks the volume's free space.
	spaceCheckPeriod = 50 * time.Millisecond
	// fileCheckPeriod is how often the fetched database is checked to be still there.
	fileCheckPeriod = 500 * time.Millisecond
)

// answerFetch builds a database from the store, and keeps it on the volume for as long as the request lasts. Each call
// first deletes the database of the previous request.
func (sc *sidecar) answerFetch(ctx context.Context, request member.Fetch) {
	report := func(answer member.Answer) {
		answer.ID = request.ID
		sc.status.update(func(status *backupStatus) { status.answers.Fetch = answer })
	}

	// The old answer is withdrawn before its file is deleted.
	report(member.Answer{})

	if err := os.RemoveAll(filepath.Join(sc.VolumeDir, member.FetchDir)); err != nil {
		sc.Log.Warn("cannot delete the database of an earlier fetch", "error", err)
	}

	if request.ID == "" {
		return
	}

	path := filepath.Join(sc.VolumeDir, member.FetchedFile(request.ID))

	var delay time.Duration
	for sleep(ctx, delay) {
		result, err := sc.fetch(ctx, request, path)
		if err != nil {
			hopeless := sc.isFetchHopeless(err)
			sc.Log.Error("cannot fetch the backup", "error", err)
			report(member.Answer{Problem: problemText(err), Hopeless: hopeless})

			delay = nextRetryDelay(delay)
			if hopeless {
				delay = hopelessRetryDelay
			}

			continue
		}

		sc.Log.Info("fetched the backup", "revision", result.Revision, "warnings", result.Warnings)
		report(member.Answer{
			Revision: result.Revision,
			Size:     result.Size,
			Warnings: member.Shorten(strings.Join(result.Warnings, "; "), problemEndLength),
		})

		// If somebody deletes the file while the request stands, the database is fetched again.
		waitWhileExists(ctx, path)
		report(member.Answer{})
		delay = 0
	}
}

func (sc *sidecar) isFetchHopeless(err error) bool {
	if errors.Is(err, restore.ErrImpossible) {
		return true
	}

	// If the cluster still serves, a refusal is better than a restore that starts whenever space becomes free.
	return errors.Is(err, volume.ErrNoRoom) && sc.status.get().hasLeader
}

// waitWhileExists returns when the file has gone, or ctx has ended.
func waitWhileExists(ctx context.Context, path string) {
	for sleep(ctx, fileCheckPeriod) {
		if _, err := os.Stat(path); err != nil {
			return
		}
	}
}

// fetch builds the requested database at path. If that fails, it deletes what it has written there.
func (sc *sidecar) fetch(ctx context.Context, request member.Fetch, path string) (restore.Result, error) {
	if err := sc.checkTaskNotRepeated(ctx, request.Task); err != nil {
		return restore.Result{}, err
	}

	if err := sc.flushBeforeFetch(ctx); err != nil {
		return restore.Result{}, err
	}

	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return restore.Result{}, err
	}

	if err := sc.checkSpareRoom(); err != nil {
		return restore.Result{}, err
	}

	// The database's size is not known in advance, so a goroutine stops the fetch before it fills etcd's volume.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	go sc.cancelWhenVolumeFills(ctx, cancel)

	result, err := sc.replay(ctx, request.Target, path)
	if err != nil {
		return restore.Result{}, abandonFetch(ctx, path, err)
	}

	// The last writes may have come after the goroutine's last check.
	if err := sc.checkSpareRoom(); err != nil {
		return restore.Result{}, abandonFetch(ctx, path, err)
	}

	return result, nil
}

// checkSpareRoom fails if the volume has less free space than a restore must leave.
func (sc *sidecar) checkSpareRoom() error {
	return sc.volume.CheckFits(0)
}

func (sc *sidecar) cancelWhenVolumeFills(ctx context.Context, cancel context.CancelCauseFunc) {
	for sleep(ctx, spaceCheckPeriod) {
		if err := sc.checkSpareRoom(); err != nil {
			cancel(err)
		}
	}
}

// abandonFetch deletes the database of a failed fetch, and returns why the fetch failed.
func abandonFetch(ctx context.Context, path string, err error) error {
	cause := preferCause(ctx, err)
	removeErr := os.RemoveAll(path)

	return errors.Join(cause, removeErr)
}

// replay builds the database, and shrinks it if it takes more than half of etcd's quota.
func (sc *sidecar) replay(ctx context.Context, target member.Target, path string) (restore.Result, error) {
	result, err := restore.Replay(ctx, sc.bucket, target, path, nil)
	if err != nil {
		return restore.Result{}, err
	}

	if result.Size <= sc.config.Quota/2 {
		return result, nil
	}

	// The recovery compacts the history anyway, but etcd would not make the file smaller by itself.
	if err := restore.Shrink(ctx, path); err != nil {
		return restore.Result{}, err
	}

	shrunk, err := os.Stat(path)
	if err != nil {
		return restore.Result{}, err
	}

	result.Size = shrunk.Size()

	return result, nil
}

// checkTaskNotRepeated refuses a restore task that has been carried out and then created again, as a deployment tool
// may do. It asks the store, because that outlasts the namespace and the operator's records in it.
func (sc *sidecar) checkTaskNotRepeated(ctx context.Context, task member.RestoreTask) error {
	if task.Key == "" {
		return nil
	}

	eras, err := format.ListEras(ctx, sc.bucket)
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

// flushBeforeFetch uploads the latest changes, so that a restore can reach the moment before a mistake that was made
// seconds ago. Backups that are failing do not hold the fetch up.
func (sc *sidecar) flushBeforeFetch(ctx context.Context) error {
	session := sc.activeSession.Load()
	status := sc.status.get()

	isFailing := status.failures[activitySession] != nil || status.failures[activityFulls] != nil
	if !status.isLeader || isFailing {
		return nil
	}

	if session == nil {
		return errNoSession
	}

	ctx, cancel := session.withLifetime(ctx)
	defer cancel()

	if _, err := session.flush(ctx); err != nil {
		return fmt.Errorf("backing up the latest changes first: %w", err)
	}

	return nil
}
