package sidecar

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// retention returns the policy in the operator's request or, if that has none, the one that the pod started with.
func (sc *sidecar) retention() member.Retention {
	requested := sc.status.get().request.Retention
	if requested == (member.Retention{}) {
		return sc.config.Retention
	}

	return requested
}

// sweep deletes the files that the retention policy does not keep. The catalog must come from an audit, which has
// checked that this cluster still owns the store.
func (s *session) sweep(ctx context.Context, catalog format.Catalog) error {
	// A restore that is in progress may need files that have just expired.
	isFetching := s.status.get().request.Fetch.ID != ""
	if isFetching {
		return nil
	}

	plan := planSweep(catalog, s.era, s.retention(), time.Now())
	if len(plan.keys) == 0 {
		return nil
	}

	// Nothing is deleted until the snapshot that replaces it is known to be intact.
	if err := s.verifyFull(ctx, plan.newestFull); err != nil {
		return err
	}

	for _, key := range plan.keys {
		err := s.bucket.Delete(ctx, key)
		if err != nil && !errors.Is(err, store.ErrLocked) {
			return fmt.Errorf("deleting an old snapshot: %w", err)
		}
	}

	return nil
}

// verifyFull reads a full snapshot back, unless this process has already done so. The member that uploaded it may have
// stopped before it could check. If the snapshot is damaged, verifyFull also asks for a new one.
func (s *session) verifyFull(ctx context.Context, full format.File) error {
	if s.verifiedFullKey.Load() == full.Key() {
		return nil
	}

	err := format.Check(ctx, s.bucket, full)
	if errors.Is(err, format.ErrDamaged) {
		notify(s.fullNeeded)
	}

	if err != nil {
		return fmt.Errorf("checking the newest full snapshot: %w", err)
	}

	s.verifiedFullKey.Store(full.Key())

	return nil
}

// deleteOldHeartbeats deletes from the oldest to the newest, and stops at the first failure. That failure is not
// reported: an immutable bucket keeps heartbeats for a while, and they cost little.
func (s *session) deleteOldHeartbeats(ctx context.Context, catalog format.Catalog) {
	newestFirst := expiredHeartbeats(catalog, s.era.Cluster)

	for _, key := range slices.Backward(newestFirst) {
		if err := s.bucket.Delete(ctx, key); err != nil {
			return
		}
	}
}
