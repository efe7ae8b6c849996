package sidecar

import (
	"context"
	"errors"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// resume checks that the store belongs to this cluster, and finds out where the session continues its history.
func (s *session) resume(ctx context.Context, leader role, previousEnd error) error {
	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return err
	}

	// etcd's revision is read after the listing. In this order, a late upload of the previous leader cannot make the
	// store seem to be ahead of the cluster.
	s.startRevision, err = s.etcd.revision(ctx)
	if err != nil {
		return err
	}

	s.era, err = s.ensureOwnership(ctx, catalog, leader.cluster)
	if err != nil {
		return err
	}

	if err := s.checkForClone(catalog, leader.cluster); err != nil {
		return err
	}

	stored := latestChain(catalog, s.era)
	start := chooseStart(stored, s.era, s.startRevision, s.takesDeltas(), previousEnd)

	s.aside = writesAside(catalog)
	s.watchAfter = start.watchAfter
	s.gapAfter = start.gapAfter
	s.inheritedFull = stored.full
	s.inheritedHeadTaken = stored.headTaken
	s.lastFull = stored.full.Name

	if stored.complete {
		s.storedRevision.Store(stored.head)
	}

	s.inheritHeartbeat(catalog)

	// A store that can be listed but not written fails here, before etcd is asked for anything costly.
	if err := s.sendHeartbeat(ctx); err != nil {
		return err
	}

	if !start.hasBase {
		s.status.update(func(status *backupStatus) { status.backedUpCluster = 0 })
		return nil
	}

	s.continueChain(stored)

	return nil
}

// continueChain makes the full snapshot in the store the session's base.
func (s *session) continueChain(stored chain) {
	// Every revision has at least one event, so this is a lower bound.
	events := stored.head - stored.full.Last
	s.eventsSinceFull.Store(events)

	limit := s.config.FullAfterEvents
	if limit > 0 && events >= limit {
		notify(s.fullNeeded)
	}

	s.metrics.recordStored(stored.full.Name)
	s.markBaseStored()
}

// startingPoint says how a session continues the store's history. See the session's fields of the same names.
type startingPoint struct {
	watchAfter int64
	gapAfter   int64
	// hasBase is true if the session can use the store's full snapshot as its base. Otherwise it must take one.
	hasBase bool
}

func chooseStart(stored chain, era format.Era, etcdRevision int64, takesDeltas bool, previousEnd error) startingPoint {
	compacted := errors.Is(previousEnd, errCompacted)
	watchFailed := compacted || errors.Is(previousEnd, errBacklogTooLong)

	// Half of the limit leaves room for the writes that arrive while the watch catches up.
	canWatchAfter := func(revision int64) bool {
		return !watchFailed && etcdRevision-revision < maxBacklog/2
	}

	if stored.complete {
		if !takesDeltas || canWatchAfter(stored.head) {
			return startingPoint{watchAfter: stored.head, hasBase: true}
		}

		if !compacted {
			// The gap is too long for a watch, but a copy of etcd's database may still have it.
			return startingPoint{watchAfter: etcdRevision, gapAfter: stored.head}
		}
	}

	isFirstAfterRestore := era.Restored() && stored.empty
	if isFirstAfterRestore && canWatchAfter(era.First) {
		// Clients may have written between the restore and now.
		return startingPoint{watchAfter: era.First}
	}

	return startingPoint{watchAfter: etcdRevision}
}
