package sidecar

import (
	"context"
	"errors"
	"os"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

// catchUp tries to fill the gap between the store and the start of the watch. If that is impossible, or a full
// snapshot or a catch-up has failed before, it returns nil and leaves a hole: a recent backup matters more.
func (s *session) catchUp(ctx context.Context) error {
	// A requested full snapshot would give the session a base, and the collector would start its own uploads. The
	// lock delays that until the older deltas are stored.
	s.fullLock.Lock()
	err := s.fillGapFromCopy(ctx)
	s.fullLock.Unlock()

	if err == nil || endsSession(err) {
		return err
	}

	isImpossible := errors.Is(err, restore.ErrCompacted) || errors.Is(err, volume.ErrNoRoom)
	failedBefore := s.fullRetryDelay > 0
	if isImpossible || failedBefore {
		s.Log.Warn("cannot catch up from etcd's history, so only a full snapshot is taken", "error", err)
		return nil
	}

	s.backOffAfterFull(ctx, err)

	return err
}

// fillGapFromCopy reads the missing revisions from a copy of etcd's database, and stores them as deltas. A watch that
// is so far behind would block etcd's writes, and a full snapshot alone would leave a hole in the history.
func (s *session) fillGapFromCopy(ctx context.Context) error {
	ctx, progress, stop := withProgressTimeout(ctx, s.config.FullTimeout)
	defer stop()

	s.copyStarted.Store(true)

	path := s.volume.CatchUpFile()
	defer os.Remove(path)

	if err := s.saveDatabase(ctx, path, progress); err != nil {
		return preferCause(ctx, err)
	}

	writer := &gapWriter{session: s, progress: progress, receivedAt: time.Now()}
	defer writer.discardOpen()

	err := restore.ReadRevisions(path, s.gapAfter, s.watchAfter, func(event format.Event) error {
		return writer.add(ctx, event)
	})
	if err != nil {
		return err
	}

	return writer.storeOpen(ctx)
}

// saveDatabase copies etcd's database to a file on the volume, if it fits. It does not sync the file, because a new
// container deletes it.
func (s *session) saveDatabase(ctx context.Context, path string, progress func()) error {
	maintenance := etcdserverpb.NewMaintenanceClient(s.etcd)

	status, err := maintenance.Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return err
	}

	if err := s.volume.CheckFits(status.GetDbSize()); err != nil {
		return err
	}

	database, err := localetcd.ReadSnapshot(ctx, maintenance)
	if err != nil {
		return err
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}

	copyErr := format.CopyFull(file, progressReader{reader: database, progress: progress})
	closeErr := file.Close()

	return errors.Join(copyErr, closeErr)
}

// gapWriter splits the events of a gap into deltas, and stores each delta before it begins the next.
type gapWriter struct {
	session    *session
	progress   func()
	receivedAt time.Time
	// open receives the next events. It is nil between two deltas.
	open *delta
}

func (w *gapWriter) add(ctx context.Context, event format.Event) error {
	w.progress()

	revision := event.KV.ModRevision

	if w.shouldCutBefore(revision) {
		if err := w.storeOpen(ctx); err != nil {
			return err
		}
	}

	if w.open == nil {
		open, err := w.session.newDelta(revision)
		if err != nil {
			return err
		}

		open.spool.progress = w.progress
		w.open = open
	}

	if err := ctx.Err(); err != nil {
		return err
	}

	return w.session.addEvent(w.open, event, w.receivedAt)
}

// shouldCutBefore is true if the open delta is full, and has no event of this revision yet.
func (w *gapWriter) shouldCutBefore(revision int64) bool {
	if w.open == nil {
		return false
	}

	return w.open.size() >= w.session.config.DeltaLimit && revision > w.open.name.Last
}

// storeOpen uploads the open delta, if there is one.
func (w *gapWriter) storeOpen(ctx context.Context) error {
	if w.open == nil {
		return nil
	}

	if err := w.open.close(); err != nil {
		return err
	}

	if err := w.session.storeDelta(ctx, w.open); err != nil {
		return err
	}

	w.discardOpen()

	return nil
}

func (w *gapWriter) discardOpen() {
	w.open.discard()
	w.open = nil
}
