package sidecar

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// maxComparedKeys is how many keys of the newest delta are compared with etcd, in addition to its last one.
const maxComparedKeys = 32

// historyMatch is the result of comparing the store's last changes with etcd's.
type historyMatch int

const (
	historyAgrees historyMatch = iota
	historyDiffers
	// historyUnknown means that the changes could not be compared.
	historyUnknown
)

// compareHistory compares the era's newest delta with etcd. If there is nothing to compare, the two agree.
//
// This detects two cases that the cluster's ID cannot: a store that Gardener's sidecar wrote for another cluster, and
// volumes that have been rolled back to an earlier state.
func (s *session) compareHistory(ctx context.Context, catalog format.Catalog, era format.Era) (historyMatch, error) {
	newest, found := newestDelta(catalog, era)
	if !found {
		return historyAgrees, nil
	}

	puts, err := s.readLastPuts(ctx, newest)
	if errors.Is(err, format.ErrDamaged) {
		s.Log.Warn("the newest delta is damaged, so a full snapshot is taken", "error", err)
		notify(s.fullNeeded)

		return historyUnknown, nil
	}

	if err != nil {
		return historyUnknown, err
	}

	if len(puts) == 0 {
		return historyAgrees, nil
	}

	return s.compareKeys(ctx, puts)
}

func newestDelta(catalog format.Catalog, era format.Era) (format.File, bool) {
	for _, file := range slices.Backward(catalog.Files) {
		if isUsableDelta(file) && file.Last >= era.First {
			return file, true
		}
	}

	return format.File{}, false
}

// readLastPuts returns the last keys that a delta writes and does not delete again, without their values.
func (s *session) readLastPuts(ctx context.Context, file format.File) ([]*mvccpb.KeyValue, error) {
	var puts []*mvccpb.KeyValue

	err := format.ReadDelta(ctx, s.bucket, file, func(event format.Event) error {
		// Only a key's last change is kept, because etcd cannot return an earlier change from the same revision.
		puts = slices.DeleteFunc(puts, func(put *mvccpb.KeyValue) bool {
			return bytes.Equal(put.GetKey(), event.KV.GetKey())
		})

		if event.Deleted {
			return nil
		}

		if len(puts) > maxComparedKeys {
			puts = puts[len(puts)-maxComparedKeys:]
		}

		event.KV.Value = nil
		puts = append(puts, event.KV)

		return nil
	})

	return puts, err
}

// compareKeys compares keys with etcd, the newest first. One difference decides. Otherwise one agreement is enough.
func (s *session) compareKeys(ctx context.Context, puts []*mvccpb.KeyValue) (historyMatch, error) {
	result := historyUnknown

	for _, stored := range slices.Backward(puts) {
		match, err := s.compareKey(ctx, stored)
		if err != nil {
			return historyUnknown, fmt.Errorf("comparing the store with etcd: %w", err)
		}

		if match == historyDiffers {
			return historyDiffers, nil
		}

		if match == historyAgrees {
			result = historyAgrees
		}
	}

	return result, nil
}

// compareKey checks that etcd wrote the key in the same revision as the store says.
func (s *session) compareKey(ctx context.Context, stored *mvccpb.KeyValue) (historyMatch, error) {
	live, err := s.etcd.get(ctx, stored.GetKey(), stored.GetModRevision())
	if errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted) {
		return s.compareCompactedKey(ctx, stored)
	}

	if err != nil {
		return historyUnknown, err
	}

	if live.GetCreateRevision() != stored.GetCreateRevision() || live.GetModRevision() != stored.GetModRevision() {
		return historyDiffers, nil
	}

	return historyAgrees, nil
}

// compareCompactedKey can compare only the revision in which the key was created. A difference proves nothing, because
// the key may have been deleted since.
func (s *session) compareCompactedKey(ctx context.Context, stored *mvccpb.KeyValue) (historyMatch, error) {
	live, err := s.etcd.get(ctx, stored.GetKey(), currentRevision)
	if err != nil {
		return historyUnknown, err
	}

	if live.GetCreateRevision() != stored.GetCreateRevision() {
		return historyUnknown, nil
	}

	return historyAgrees, nil
}
