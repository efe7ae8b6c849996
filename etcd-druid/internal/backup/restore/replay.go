// Package restore rebuilds a member's data from a backup store. It writes into the database file
// directly, so no etcd runs, and none of etcd's limits on a transaction applies.
package restore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Progress is told how many of the store's bytes have been read. It starts again after a fallback.
type Progress func(done, total int64)

// Result describes a replayed database.
type Result struct {
	Revision int64
	// Highest is the highest revision that the store is known to have seen, abandoned or not.
	Highest int64
	// Base is the key of the full snapshot, and Deltas how many were applied to it.
	Base   string
	Deltas int
	// Size is what counts against etcd's quota. It includes the history.
	Size     int64
	Warnings []string
}

// errOtherBase ends an attempt whose full snapshot turns out to hold the wrong revision.
var errOtherBase = errors.New("another full snapshot is needed")

type replay struct {
	bucket    store.Bucket
	inventory *inventory
	progress  Progress
}

// Replay writes a bbolt database at path, whole or not at all. It holds the history up to the target,
// with revisions and history unchanged. progress may be nil.
func Replay(
	ctx context.Context, bucket store.Bucket, target member.Target, path string, progress Progress,
) (Result, error) {
	catalog, err := Survey(ctx, bucket)
	if err != nil {
		return Result{}, err
	}

	r := replay{bucket: bucket, inventory: newInventory(catalog), progress: progress}
	goal, err := r.aim(ctx, catalog, target)
	if err != nil {
		return Result{}, err
	}

	draft := path + ".tmp"
	defer os.Remove(draft)

	result, err := r.attemptAll(ctx, goal, draft)
	if conflict, found := errors.AsType[conflictError](err); found {
		result, err = r.attemptWithout(ctx, conflict, goal, draft)
	}

	if err != nil {
		return Result{}, err
	}

	result.Highest = max(catalog.Highest(), r.inventory.highestHeld())
	result.Warnings = slices.Concat(r.inventory.fallbacks(), goal.warnings, result.Warnings)

	return result, durable.Rename(draft, path)
}

// attemptAll goes on for as long as other files may stand in for the damaged ones.
func (r replay) attemptAll(ctx context.Context, goal goal, draft string) (Result, error) {
	for {
		result, err := r.attempt(ctx, goal, draft)
		if !errors.Is(err, errOtherBase) && !r.inventory.noteDamage(err) {
			return result, err
		}
	}
}

// attemptWithout succeeds if the full snapshot is the stranger, and the other files form one history.
func (r replay) attemptWithout(ctx context.Context, conflict conflictError, goal goal, draft string) (Result, error) {
	r.inventory.noteDamage(damageError{conflict, conflict.base})

	result, err := r.attemptAll(ctx, goal, draft)
	if _, again := errors.AsType[conflictError](err); again || errors.Is(err, ErrImpossible) {
		return Result{}, impossible("%v. Move the other cluster's files out of the store", conflict)
	}

	return result, err
}

// Survey is snapshot.List for a store that must hold something.
func Survey(ctx context.Context, bucket store.Bucket) (format.Catalog, error) {
	catalog, err := format.List(ctx, bucket)
	switch {
	case errors.Is(err, format.ErrDamaged):
		return catalog, impossible(
			"%v; without it, nothing says which history is abandoned, so put a sound copy in its place", err)
	case err == nil && len(catalog.Files) == 0:
		return catalog, ErrEmpty
	}

	return catalog, err
}

// attempt learns at least one new fact whenever it asks to be repeated.
func (r replay) attempt(ctx context.Context, goal goal, draft string) (Result, error) {
	route, err := r.inventory.choose(goal)
	if err != nil {
		return Result{}, err
	}

	base := route.base
	source := &meter{Bucket: r.bucket, progress: r.progress, total: route.size()}
	if err := unpack(ctx, source, base, draft); err != nil {
		return Result{}, blame(base, err)
	}

	result := Result{Base: base.Key()}
	err = extend(draft, func(h *history) error {
		r.inventory.held[base.Key()] = h.head
		route, err = r.inventory.choose(goal)
		if err != nil {
			return err
		}
		if route.base.Key() != base.Key() {
			return errOtherBase
		}

		if witness, found := r.inventory.witness(h.head, goal.lineage); found {
			if err := h.checkWitness(ctx, r.bucket, base, witness); err != nil {
				return err
			}
		}

		ahead, stop := prefetch(ctx, r.bucket, route.deltas())
		defer stop()

		source.Bucket, source.total = ahead, route.size()
		if err := h.followRoute(ctx, source, route); err != nil {
			return err
		}

		result.Revision = h.head
		result.Deltas = len(route.deltas())
		result.Warnings = h.leases.warnings()

		return nil
	})
	if errors.Is(err, errCorrupt) {
		return Result{}, blame(base, format.Damaged(base.Key(), err))
	}
	if err != nil {
		return Result{}, err
	}

	info, err := os.Stat(draft)
	if err != nil {
		return Result{}, err
	}

	result.Size = info.Size()
	source.finish()

	return result, nil
}

func unpack(ctx context.Context, bucket store.Bucket, full format.File, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return fmt.Errorf("creating the database: %w", err)
	}

	return errors.Join(format.Unpack(ctx, bucket, full, file), file.Close())
}
