package sidecar

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// errVanished ends a session, so that the next takes the history up from what is left of it.
var errVanished = errors.New("files have gone from the store, and are being made up for")

// watchStore makes sure that the store still has what it was given, and sweeps it when that is due.
func (s *session) watchStore(ctx context.Context) error {
	// A period of many hours would otherwise never come round in a cluster whose leader changes daily.
	const firstSweep = 10 * time.Minute

	period := s.retention().Period
	nextSweep := time.Now().Add(min(period, firstSweep))

	for pause(ctx, min(period, heartbeatPeriod, s.takeoverSilence()/5), nil) {
		catalog, err := s.audit(ctx)
		if err == nil {
			err = s.beatIfDue(ctx)
		}

		if err != nil {
			return err
		}

		s.dropHeartbeats(ctx, catalog)

		if time.Now().Before(nextSweep) && s.board.read().failures[collecting] == nil {
			continue
		}

		err = s.sweep(ctx, catalog)
		if ctx.Err() == nil {
			s.board.settle(collecting, err)
		}

		nextSweep = time.Now().Add(period)
	}

	return nil
}

// audit lists the store, and ends the session unless that can restore all that it has been given.
func (s *session) audit(ctx context.Context) (format.Catalog, error) {
	rooted := s.isRooted()
	stored := s.stored.Load()
	newestFull := s.newestFull.Load()

	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return catalog, err
	}

	found := chainOf(catalog, s.era)
	hasFull := newestFull == nil || !found.full.Taken.Before(*newestFull)

	err = checkSoleWriter(catalog, s.era.Cluster)
	switch {
	case err != nil:
	case len(catalog.Eras) == 0, rooted && (!found.whole || found.head < stored || !hasFull):
		// The snapshot with the present users may be among them.
		s.authRevision.Store(0)
		err = errVanished
	case rooted && writesAside(catalog) != s.aside, s.isBehind(ctx, found.head):
		err = errOvertaken
	}

	if err != nil {
		s.end(err)
		return catalog, err
	}

	s.checkSizes(catalog, found)

	return catalog, nil
}

// isBehind reports whether etcd has not reached a revision, so that somebody else must have stored it.
func (s *session) isBehind(ctx context.Context, head int64) bool {
	if head <= s.stored.Load() {
		return false
	}

	revision, err := s.local.revision(ctx)

	return err == nil && revision < head
}

// checkSizes has a full snapshot take the place of a chain in which a file has been cut short or replaced.
func (s *session) checkSizes(catalog format.Catalog, found chain) {
	var damage error

	for _, file := range catalog.Files {
		if file.Last <= found.full.Last && file.Key() != found.full.Key() {
			s.sizes.Delete(file.Key())
			continue
		}

		if size, uploaded := s.sizes.Load(file.Key()); uploaded && size != file.Size {
			damage = format.Damaged(file.Key(), errors.New("its size is not what was uploaded"))
		}
	}

	s.board.settle(auditing, damage)

	if damage != nil {
		nudge(s.fullDue)
	}
}

// dropHeartbeats does not mind a failure: an immutable bucket keeps them for a while, at little cost.
func (s *session) dropHeartbeats(ctx context.Context, catalog format.Catalog) {
	keys := expiredHeartbeats(catalog, s.era.Cluster)

	for _, key := range slices.Backward(keys) {
		if s.bucket.Delete(ctx, key) != nil {
			return
		}
	}
}
