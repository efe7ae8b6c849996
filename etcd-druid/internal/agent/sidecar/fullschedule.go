package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// The delays after a failed full snapshot are long, because each attempt makes etcd read its whole database.
const (
	minFullRetryDelay = 4 * minRetryDelay
	maxFullRetryDelay = 5 * time.Minute
)

// takeFulls takes full snapshots on schedule, and whenever the session needs one earlier. When it returns, the
// session ends.
func (s *session) takeFulls(ctx context.Context) error {
	needed, err := s.prepareFirstFull(ctx)
	if err != nil {
		return err
	}

	// A requested snapshot may be changing lastFull.
	s.fullLock.Lock()
	nextScheduled := s.fullSchedule.Next(s.lastFull.Taken)
	s.fullLock.Unlock()

	for {
		isScheduled := !time.Now().Before(nextScheduled)

		if needed || isScheduled {
			_, err := s.takeFull(ctx, fullOptions{evenIfUnchanged: needed})

			switch {
			case ctx.Err() != nil:
				return nil
			case endsSession(err):
				return err
			case err != nil:
				s.backOffAfterFull(ctx, err)

				if !s.hasBase() {
					// Without a base, deltas only pile up. A new session starts from etcd's revision at that time.
					return nil
				}

				continue
			}

			s.fullRetryDelay = 0
			nextScheduled = s.fullSchedule.Next(time.Now())
		}

		s.status.clearFailure(activityFulls)

		authCheckPeriod := max(s.config.DeltaPeriod, s.config.LeaderPeriod)
		wait := min(time.Until(nextScheduled), authCheckPeriod)

		select {
		case <-ctx.Done():
			return nil
		case <-s.fullNeeded:
			needed = true
		case <-time.After(wait):
			needed = s.authHasChanged(ctx)
		}
	}
}

// authHasChanged reports whether the last full snapshot may lack etcd's present users and roles, which deltas do not
// carry. A new leader does not know what that snapshot has, so it takes one if the cluster has any users or roles.
func (s *session) authHasChanged(ctx context.Context) bool {
	authRevision, err := s.etcd.authRevision(ctx)
	if localetcd.NeedsLogin(err) {
		// The snapshot will fail for the same reason, and so put it in the report.
		return true
	}

	return authRevision != 0 && authRevision != s.backedUpAuthRevision.Load()
}

// backOffAfterFull reports a failure, and waits longer each time.
func (s *session) backOffAfterFull(ctx context.Context, failure error) {
	s.status.setResult(activityFulls, failure)

	doubled := max(2*s.fullRetryDelay, minFullRetryDelay)
	s.fullRetryDelay = min(doubled, maxFullRetryDelay)

	sleep(ctx, s.fullRetryDelay)
}

// prepareFirstFull fills a gap in the store, or verifies the full snapshot that the session has inherited. It reports
// whether the session must take a full snapshot at once.
func (s *session) prepareFirstFull(ctx context.Context) (bool, error) {
	if s.gapAfter > 0 {
		if err := s.catchUp(ctx); err != nil {
			return false, err
		}

		// A full snapshot follows even if the gap was filled, so that a restore need not replay all those deltas.
		return true, nil
	}

	if !s.hasBase() {
		return true, nil
	}

	// A cluster that has taken a history over needs a full snapshot that is certainly its own. A snapshot's name
	// has only whole seconds.
	predatesEra := s.inheritedFull.Taken.Before(s.era.Began.Truncate(time.Second))
	isInOtherFolder := s.inheritedFull.Aside() != s.aside
	if predatesEra || isInOtherFolder {
		return true, nil
	}

	err := s.verifyFull(ctx, s.inheritedFull)
	if errors.Is(err, format.ErrDamaged) {
		s.status.setResult(activityFulls, err)
		return true, nil
	}

	return false, err
}
