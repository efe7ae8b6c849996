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
	catalog, err := snapshot.List(ctx, s.bucket)
	if err != nil || len(catalog.Eras) == 0 {
		return err
	} else if err := checkOwner(catalog.Eras, s.era.Cluster); err != nil {
		return err
	}
	objects, newest := expired(catalog, s.era, s.config.Retention, time.Now())
	if len(objects) > 0 && s.verified.Load() != newest.Key() {
		if err := snapshot.Check(ctx, s.bucket, newest); err != nil {
			if errors.Is(err, snapshot.ErrDamaged) {
				nudge(s.fullDue)
			}
			return fmt.Errorf("checking the newest full snapshot before deleting older ones: %w", err)
		}
		s.verified.Store(newest.Key())
	}
	for _, object := range objects {
		if err := s.bucket.Delete(ctx, object.Key); err != nil && !errors.Is(err, store.ErrLocked) {
			return fmt.Errorf("deleting an old snapshot: %w", err)
		}
	}
	return nil
}
