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

// Result describes a replayed database.
type Result struct {
	Revision int64
	// Highest is the highest revision that the store is known to have held, even if it was abandoned.
	Highest int64
	// Base is the key of the full snapshot.
	Base string
	// Deltas is the number of deltas that were applied to the full snapshot.
	Deltas int
	// Size is the size of the database, with its history. It is what counts against etcd's quota.
	Size     int64
	Warnings []string
}

// errWrongBase ends an attempt whose full snapshot turns out to hold an unsuitable revision.
var errWrongBase = errors.New("another full snapshot is needed")

// replayer holds the state of one call of Replay.
type replayer struct {
	bucket    store.Bucket
	inventory *inventory
	progress  Progress
	// tempPath is where the database is built.
	tempPath string
}

// Replay writes a bbolt database at path, completely or not at all. The database holds the history up to the
// target, with its original revisions. progress may be nil.
func Replay(
	ctx context.Context, bucket store.Bucket, target member.Target, path string, progress Progress,
) (Result, error) {
	catalog, err := ListBackups(ctx, bucket)
	if err != nil {
		return Result{}, err
	}

	r := replayer{
		bucket:    bucket,
		inventory: newInventory(catalog),
		progress:  progress,
		tempPath:  path + ".tmp",
	}

	goal, err := r.resolveTarget(ctx, catalog, target)
	if err != nil {
		return Result{}, err
	}

	defer os.Remove(r.tempPath)

	result, err := r.replayWithFallbacks(ctx, goal)
	if conflict, isConflict := errors.AsType[conflictError](err); isConflict {
		result, err = r.replayAfterConflict(ctx, goal, conflict)
	}
	if err != nil {
		return Result{}, err
	}

	if err := durable.Rename(r.tempPath, path); err != nil {
		return Result{}, err
	}

	result.Highest = max(catalog.Highest(), r.inventory.highestOpenedRevision())
	result.Warnings = slices.Concat(r.inventory.damageWarnings(), goal.warnings, result.Warnings)

	return result, nil
}

// ListBackups is format.List for a store that is to be restored. It returns ErrEmpty if the store has no snapshots,
// and ErrImpossible if an era's file is damaged.
func ListBackups(ctx context.Context, bucket store.Bucket) (format.Catalog, error) {
	catalog, err := format.List(ctx, bucket)
	if errors.Is(err, format.ErrDamaged) {
		return catalog, impossible(
			"%v; without it, abandoned history cannot be told from current history, so replace it with an intact copy",
			err)
	}
	if err != nil {
		return catalog, err
	}

	if len(catalog.Files) == 0 {
		return catalog, ErrEmpty
	}

	return catalog, nil
}

// replayWithFallbacks repeats attempts for as long as other files may replace the unusable ones. The loop ends,
// because each repetition has either dropped a file or learnt the true revision of a full snapshot.
func (r replayer) replayWithFallbacks(ctx context.Context, goal goal) (Result, error) {
	for {
		result, err := r.attempt(ctx, goal)
		if errors.Is(err, errWrongBase) {
			continue
		}

		if damage, isDamage := errors.AsType[damageError](err); isDamage {
			r.inventory.dropDamaged(damage.file, damage.cause)
			continue
		}

		return result, err
	}
}

// replayAfterConflict tries again without the full snapshot of a conflict. That succeeds if the snapshot is
// the file from another cluster, and the remaining files form one history.
func (r replayer) replayAfterConflict(ctx context.Context, goal goal, conflict conflictError) (Result, error) {
	r.inventory.dropDamaged(conflict.base, conflict)

	result, err := r.replayWithFallbacks(ctx, goal)

	_, conflictsAgain := errors.AsType[conflictError](err)
	if conflictsAgain || errors.Is(err, ErrImpossible) {
		return Result{}, impossible("%v. Move the other cluster's files out of the store", conflict)
	}

	return result, err
}

// attempt builds the database from the best files that the inventory has at present.
func (r replayer) attempt(ctx context.Context, goal goal) (Result, error) {
	firstPlan, err := r.inventory.choosePlan(goal)
	if err != nil {
		return Result{}, err
	}

	base := firstPlan.base
	source := &progressBucket{Bucket: r.bucket, progress: r.progress, total: firstPlan.size()}

	if err := unpack(ctx, source, base, r.tempPath); err != nil {
		return Result{}, attributeDamage(base, err)
	}

	result := Result{Base: base.Key()}

	err = appendToDatabase(r.tempPath, func(database *appender) error {
		plan, err := r.confirmBase(ctx, database, base, goal)
		if err != nil {
			return err
		}

		deltas := plan.deltas()

		prefetched := startPrefetcher(ctx, r.bucket, deltas)
		defer prefetched.stop()

		source.Bucket = prefetched
		source.total = plan.size()

		if err := database.applyPlan(ctx, source, plan); err != nil {
			return err
		}

		result.Revision = database.head
		result.Deltas = len(deltas)
		result.Warnings = database.leases.warnings()

		return nil
	})
	if errors.Is(err, errCorrupt) {
		return Result{}, damageError{file: base, cause: format.Damaged(base.Key(), err)}
	}
	if err != nil {
		return Result{}, err
	}

	info, err := os.Stat(r.tempPath)
	if err != nil {
		return Result{}, err
	}

	result.Size = info.Size()
	source.finish()

	return result, nil
}

// confirmBase plans again once a full snapshot has been opened, because it may hold another revision than its
// name says. It fails if the snapshot is no longer the best base, or if it disagrees with the delta before it.
func (r replayer) confirmBase(ctx context.Context, database *appender, base format.File, goal goal) (plan, error) {
	r.inventory.openedRevisions[base.Key()] = database.head

	confirmed, err := r.inventory.choosePlan(goal)
	if err != nil {
		return plan{}, err
	}

	if confirmed.base.Key() != base.Key() {
		return plan{}, errWrongBase
	}

	preceding, found := r.inventory.precedingDelta(database.head, goal.lineage)
	if !found {
		return confirmed, nil
	}

	if err := database.compareWithPrecedingDelta(ctx, r.bucket, base, preceding); err != nil {
		return plan{}, err
	}

	return confirmed, nil
}

// unpack writes a full snapshot's database to path. It replaces what an earlier attempt has left there.
func unpack(ctx context.Context, bucket store.Bucket, full format.File, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return fmt.Errorf("creating the database: %w", err)
	}

	if err := format.Unpack(ctx, bucket, full, file); err != nil {
		_ = file.Close()
		return err
	}

	return file.Close()
}
