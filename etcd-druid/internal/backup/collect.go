package backup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/snapshot"
	"github.com/quartet-operators/quartet/etcd-druid/internal/store"
)

// collect ends only with the session, or if the store has become another cluster's.
func (s *session) collect(ctx context.Context) error {
	// A period of many hours would otherwise never come round in a cluster whose leader changes daily.
	const firstSweep = 10 * time.Minute
	period := min(s.config.Retention.Period, firstSweep)
	if s.board.read().failures[collecting] != nil {
		period = firstRetry
	}
	for pause(ctx, period, nil) {
		err := s.sweep(ctx)
		if errors.Is(err, errRefused) {
			return err
		} else if ctx.Err() == nil {
			s.board.settle(collecting, err)
		}
		if period = s.config.Retention.Period; err != nil {
			period = min(period, longestRetry)
		}
	}
	return nil
}

func (s *session) sweep(ctx context.Context) error {
	if s.board.read().request.Fetch.ID != "" {
		// A restore may need what has just expired.
		return nil
	}
	rooted := s.isRooted()
	catalog, err := snapshot.List(ctx, s.bucket)
	if err != nil || len(catalog.Eras) == 0 {
		return err
	} else if err := checkSoleWriter(catalog, s.era.Cluster); err != nil {
		return err
	} else if rooted && !chainOf(catalog, s.era).whole {
		s.Log.Warn("snapshots have gone from the store, so a full one is taken")
		nudge(s.fullDue)
	}
	objects, newest := expired(catalog, s.era, s.config.Retention, time.Now())
	if len(objects) == 0 {
		return nil
	} else if err := s.verify(ctx, newest); err != nil {
		return err
	}
	for _, object := range objects {
		if err := s.bucket.Delete(ctx, object.Key); err != nil && !errors.Is(err, store.ErrLocked) {
			return fmt.Errorf("deleting an old snapshot: %w", err)
		}
	}
	return nil
}

// verify reads back a full snapshot that another member has uploaded, and may not have lived to check. A
// damaged one is replaced.
func (s *session) verify(ctx context.Context, full snapshot.File) error {
	if s.verified.Load() == full.Key() {
		return nil
	}
	err := snapshot.Check(ctx, s.bucket, full)
	if errors.Is(err, snapshot.ErrDamaged) {
		nudge(s.fullDue)
	}
	if err != nil {
		return fmt.Errorf("checking the newest full snapshot: %w", err)
	}
	s.verified.Store(full.Key())
	return nil
}
