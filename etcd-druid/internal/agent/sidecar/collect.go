package sidecar

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// retention is the operator's, if it has asked for another than the pod was started with.
func (k *keeper) retention() member.Retention {
	return cmp.Or(k.board.read().request.Retention, k.config.Retention)
}

func (s *session) sweep(ctx context.Context, catalog format.Catalog) error {
	if s.board.read().request.Fetch.ID != "" {
		// A restore may need what has just expired.
		return nil
	}

	keys, newest := expired(catalog, s.era, s.retention(), time.Now())
	if len(keys) == 0 {
		return nil
	}

	if err := s.verify(ctx, newest); err != nil {
		return err
	}

	for _, key := range keys {
		if err := s.bucket.Delete(ctx, key); err != nil && !errors.Is(err, store.ErrLocked) {
			return fmt.Errorf("deleting an old snapshot: %w", err)
		}
	}

	return nil
}

// verify reads back a full snapshot that another member has uploaded, and may not have lived to check. A
// damaged one is replaced.
func (s *session) verify(ctx context.Context, full format.File) error {
	if s.verified.Load() == full.Key() {
		return nil
	}

	err := format.Check(ctx, s.bucket, full)
	if errors.Is(err, format.ErrDamaged) {
		nudge(s.fullDue)
	}

	if err != nil {
		return fmt.Errorf("checking the newest full snapshot: %w", err)
	}

	s.verified.Store(full.Key())

	return nil
}
