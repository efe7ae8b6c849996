package sidecar

import (
	"context"
	"errors"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// maxFirstSweepDelay brings a session's first sweep forward. With a period of many hours, a cluster whose leader
// changes every day might otherwise never be swept.
const maxFirstSweepDelay = 10 * time.Minute

// errFilesMissing ends a session, so that the next one continues the history from what is left in the store.
var errFilesMissing = errors.New("files are missing from the store, and new snapshots will replace them")

// watchStore regularly audits the store, sends heartbeats and sweeps. When it returns, the session ends.
func (s *session) watchStore(ctx context.Context) error {
	sweepPeriod := s.retention().Period
	auditPeriod := min(sweepPeriod, s.heartbeatPeriod())
	nextSweep := time.Now().Add(min(sweepPeriod, maxFirstSweepDelay))

	for sleep(ctx, auditPeriod) {
		// The audit comes first, because it checks that this cluster may still write and delete.
		catalog, err := s.audit(ctx)
		if err != nil {
			return err
		}

		if err := s.sendHeartbeatIfDue(ctx); err != nil {
			return err
		}

		s.deleteOldHeartbeats(ctx, catalog)

		lastSweepFailed := s.status.get().failures[activitySweep] != nil
		if time.Now().Before(nextSweep) && !lastSweepFailed {
			continue
		}

		err = s.sweep(ctx, catalog)

		// A sweep that the end of the session interrupts has not failed.
		if ctx.Err() == nil {
			s.status.setResult(activitySweep, err)
		}

		nextSweep = time.Now().Add(sweepPeriod)
	}

	return nil
}

// expectedContent is what a session knows the store to hold at one moment.
type expectedContent struct {
	hasBase  bool
	revision int64
	// newestFullTaken is nil if the session has stored no full snapshot.
	newestFullTaken *time.Time
}

// isIn reports whether a chain has everything that is expected.
func (e expectedContent) isIn(stored chain) bool {
	if !e.hasBase {
		return true
	}

	if !stored.complete || stored.head < e.revision {
		return false
	}

	return e.newestFullTaken == nil || !stored.full.Taken.Before(*e.newestFullTaken)
}

// audit lists the store, and ends the session if the store no longer has what the session has put there.
func (s *session) audit(ctx context.Context) (format.Catalog, error) {
	// These values are read before the listing. An upload that finishes during the listing would otherwise be
	// expected, and seem to be missing.
	expected := expectedContent{
		hasBase:         s.hasBase(),
		revision:        s.storedRevision.Load(),
		newestFullTaken: s.newestFullTaken.Load(),
	}

	catalog, err := format.List(ctx, s.bucket)
	if err != nil {
		return format.Catalog{}, err
	}

	stored := latestChain(catalog, s.era)

	if err := s.checkContent(ctx, catalog, stored, expected); err != nil {
		s.end(err)
		return format.Catalog{}, err
	}

	s.checkSizes(catalog, stored.full)

	return catalog, nil
}

// checkContent returns the reason why the session cannot continue on this store, if there is one.
func (s *session) checkContent(
	ctx context.Context, catalog format.Catalog, stored chain, expected expectedContent,
) error {
	if err := checkSoleWriter(catalog, s.era.Cluster); err != nil {
		return err
	}

	if len(catalog.Eras) == 0 || !expected.isIn(stored) {
		// The snapshot with the present users and roles may be among the missing files.
		s.backedUpAuthRevision.Store(0)

		return errFilesMissing
	}

	if expected.hasBase && writesAside(catalog) != s.aside {
		return errStoreChanged
	}

	if s.isAheadOfEtcd(ctx, stored.head) {
		return errStoreChanged
	}

	return nil
}

// isAheadOfEtcd reports whether the store has a revision that etcd has not reached, so somebody else has written it.
func (s *session) isAheadOfEtcd(ctx context.Context, storeRevision int64) bool {
	if storeRevision <= s.storedRevision.Load() {
		return false
	}

	etcdRevision, err := s.etcd.revision(ctx)
	if err != nil {
		return false
	}

	return etcdRevision < storeRevision
}

// checkSizes asks for a full snapshot if a file of the latest chain has been truncated or replaced since its upload.
func (s *session) checkSizes(catalog format.Catalog, newestFull format.File) {
	var damage error

	for _, file := range catalog.Files {
		isSuperseded := file.Last <= newestFull.Last && file.Key() != newestFull.Key()
		if isSuperseded {
			s.uploadedSizes.Delete(file.Key())
			continue
		}

		uploadedSize, uploadedHere := s.uploadedSizes.Load(file.Key())
		if uploadedHere && uploadedSize != file.Size {
			damage = format.Damaged(file.Key(), errors.New("its size is not what was uploaded"))
		}
	}

	s.status.setResult(activityAudit, damage)

	if damage != nil {
		notify(s.fullNeeded)
	}
}
