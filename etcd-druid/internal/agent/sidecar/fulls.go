package sidecar

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

// Each attempt costs etcd a read of its whole database.
const longestFullRetry = 5 * time.Minute

// takeFulls ends the session if it returns.
func (s *session) takeFulls(ctx context.Context) error {
	needed, err := s.needsFirstFull(ctx)
	if err != nil {
		return err
	}

	s.fullLock.Lock()
	next := s.schedule.Next(s.lastFull.Taken)
	s.fullLock.Unlock()

	for {
		if needed || !time.Now().Before(next) {
			_, err := s.takeFull(ctx, fullOptions{evenIfIdle: needed})
			switch {
			case ctx.Err() != nil:
				return nil
			case errors.Is(err, errRefused), errors.Is(err, errOvertaken):
				return err
			case err != nil:
				s.backOff(ctx, err)

				if !s.isRooted() {
					// The next session follows etcd from the revision of then.
					return nil
				}

				continue
			}

			s.fullRetry = 0
			next = s.schedule.Next(time.Now())
		}

		s.board.settle(takingFulls, nil)

		select {
		case <-ctx.Done():
			return nil
		case <-s.fullDue:
			needed = true
		case <-time.After(min(time.Until(next), max(s.config.DeltaPeriod, s.config.LeaderPeriod))):
			// Deltas do not carry users and roles, and a new leader does not know which the last snapshot has.
			auth, err := s.local.authRevision(ctx)
			needed = localetcd.NeedsLogin(err) || auth != 0 && auth != s.authRevision.Load()
		}
	}
}

func (s *session) backOff(ctx context.Context, failure error) {
	s.board.settle(takingFulls, failure)

	s.fullRetry = min(max(2*s.fullRetry, 4*firstRetry), longestFullRetry)
	pause(ctx, s.fullRetry, nil)
}

// needsFirstFull reports whether the session cannot go on from the full snapshot that it has found.
func (s *session) needsFirstFull(ctx context.Context) (bool, error) {
	if s.gapAfter > 0 {
		// The snapshot that follows spares a restore the long run of deltas.
		return true, s.catchUpFromHistory(ctx)
	}

	// A history that this cluster has taken over gets a full snapshot that is surely its own.
	foreign := s.inherited.Taken.Before(s.era.Began.Truncate(time.Second))
	if !s.isRooted() || foreign || s.inherited.Aside() != s.aside {
		return true, nil
	}

	err := s.verify(ctx, s.inherited)
	if errors.Is(err, format.ErrDamaged) {
		s.board.settle(takingFulls, err)
		return true, nil
	}

	return false, err
}

// catchUpFromHistory accepts a hole in the history rather than fail twice.
func (s *session) catchUpFromHistory(ctx context.Context) error {
	s.fullLock.Lock()
	err := s.bridge(ctx)
	s.fullLock.Unlock()

	switch {
	case err == nil, errors.Is(err, errRefused), errors.Is(err, errOvertaken):
		return err
	case errors.Is(err, restore.ErrCompacted), errors.Is(err, volume.ErrNoRoom), s.fullRetry > 0:
		s.Log.Warn("cannot catch up from etcd's history, so only a full snapshot is taken", "error", err)
		return nil
	}

	s.backOff(ctx, err)

	return err
}

type fullOptions struct{ evenIfIdle, final, beforeUpgrade bool }

func (s *session) takeFull(ctx context.Context, options fullOptions) (format.Name, error) {
	s.fullLock.Lock()
	defer s.fullLock.Unlock()

	revision, err := s.local.revision(ctx)
	if err != nil {
		return format.Name{}, err
	}
	if s.isRooted() && revision == s.lastFull.Last && !options.evenIfIdle {
		return s.lastFull, nil
	}

	// Names count in seconds, and must differ.
	pause(ctx, min(time.Until(s.lastFull.Taken.Add(time.Second)), 2*time.Second), nil)

	// What comes due from now on may be missing from this snapshot.
	select {
	case <-s.fullDue:
	default:
	}

	events := s.events.Load()
	auth, _ := s.local.authRevision(ctx)

	var purposes []format.Purpose
	if options.beforeUpgrade {
		purposes = append(purposes, format.BeforeUpgrade)
	}

	if auth != s.authRevision.Load() {
		purposes = append(purposes, format.UsersChanged)
	}

	name, err := s.storeFull(ctx, options.final, purposes)
	if err != nil {
		return name, fmt.Errorf("taking a full snapshot: %w", err)
	}

	s.Log.Info("stored a full snapshot", "name", name.String())
	s.lastFull = name
	s.newestFull.Store(&name.Taken)
	s.verified.Store(s.keyOf(name))
	s.events.Add(-events)
	s.authRevision.Store(auth)

	if !s.isRooted() {
		s.root()
	}

	s.board.settle(takingFulls, nil)

	return name, nil
}

func (s *session) storeFull(
	ctx context.Context, final bool, purposes []format.Purpose,
) (name format.Name, err error) {
	ctx, progress, stop := watchProgress(ctx, s.config.FullTimeout)
	defer func() {
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}

		stop()
	}()

	content, err := s.newSpool(s.VolumeDir)
	if err != nil {
		return name, err
	}
	defer content.discard()

	content.progress = progress

	opened, err := s.openDatabase(ctx)
	if err != nil {
		return name, err
	}

	name = opened.name
	name.Final = final

	if err := format.CopyFull(content, progressReader{opened.database, progress}); err != nil {
		return name, err
	}

	// The deltas come first, so that an older full snapshot can stand in for this one.
	if s.isRooted() {
		if _, err := s.askForCut(ctx, opened.highest, false); err != nil {
			return name, err
		}
	}

	for _, purpose := range purposes {
		if err := format.WriteNote(ctx, s.bucket, format.Pin{Purpose: purpose, Snapshot: name}); err != nil {
			return name, err
		}
	}

	// A restore takes a full snapshot that no heartbeat reaches for another cluster's.
	if err := s.beatWithRevision(ctx); err != nil {
		return name, err
	}

	return name, s.upload(ctx, content, name)
}

// openedDatabase holds a revision from that of its name to highest.
type openedDatabase struct {
	name     format.Name
	highest  int64
	database io.Reader
}

// openDatabase lets no delta end among the revisions that the snapshot may hold beyond its name. Gardener's
// restore would apply such a delta a second time.
func (s *session) openDatabase(ctx context.Context) (opened openedDatabase, err error) {
	revision, err := s.local.revision(ctx)
	if err != nil {
		return opened, err
	}

	defer func() { s.release(opened.highest) }()

	end, err := s.askForCut(ctx, revision, true)
	if err != nil {
		return opened, err
	}

	s.copying.Store(true)
	taken := time.Now().Truncate(time.Second)

	stream, err := localetcd.ReadSnapshot(ctx, etcdserverpb.NewMaintenanceClient(s.local))
	if err != nil {
		return opened, err
	}

	// The content is settled once its first byte has come.
	database := bufio.NewReader(stream)
	if _, err := database.Peek(1); err != nil {
		return opened, err
	}

	highest, err := s.local.revision(ctx)
	if err != nil {
		return opened, err
	}

	// That restore orders the files of one revision by their seconds, and the delta has to come first.
	if highest > end.revision && !taken.After(end.taken) {
		taken = end.taken.Add(time.Second)
	}

	name := format.Name{
		Kind:        format.Full,
		Last:        end.revision,
		Taken:       taken,
		Compression: format.Compression(s.config.Compression),
	}

	return openedDatabase{name: name, highest: highest, database: database}, nil
}
