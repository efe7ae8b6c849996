package restore

import (
	"context"
	"slices"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// A transaction is committed when it reaches either limit. That bounds the memory, however large a revision is.
const (
	maxBatchBytes  = 2 << 20
	maxBatchEvents = 4096
)

// appender appends revisions to a database. Nobody else opens the database before it is finished, so a
// transaction may end in the middle of a revision.
type appender struct {
	db *bolt.DB
	// head is the revision that the database has reached.
	head   int64
	leases leaseWriter

	// tx is the open transaction, and keys is its bucket of key records.
	tx   *bolt.Tx
	keys *bolt.Bucket
	// batch holds the transaction's records, because bbolt refers to them until it commits.
	batch       []byte
	batchEvents int

	continuity continuityCheck
	// firstConflict is the first revision that contradicts an earlier event of the deltas, or zero.
	firstConflict int64
}

// appendToDatabase opens a database, calls write to append to it, and then commits and syncs it.
func appendToDatabase(path string, write func(*appender) error) error {
	if err := checkPages(path, checkAlways); err != nil {
		return err
	}

	// After a crash the file is discarded, so one sync at the end is enough.
	options := bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true}

	return withDatabase(path, options, func(db *bolt.DB) error {
		a := &appender{db: db, continuity: continuityCheck{}, leases: newLeaseWriter()}

		if err := a.begin(); err != nil {
			return err
		}

		// a.tx changes with each batch, so it must be read when the function returns.
		defer func() { _ = a.tx.Rollback() }()

		head, err := headRevision(a.tx)
		if err != nil {
			return err
		}

		a.head = head

		if err := write(a); err != nil {
			return err
		}

		return a.finish()
	})
}

// begin starts the transaction for the next batch.
func (a *appender) begin() error {
	const writable = true

	tx, err := a.db.Begin(writable)
	if err != nil {
		return err
	}

	a.tx = tx
	a.batch = a.batch[:0]
	a.batchEvents = 0

	// If the bucket is missing, headRevision reports that.
	a.keys = tx.Bucket(keyBucket)
	if a.keys != nil {
		// Revisions are only ever added at the end, so no page needs free space.
		a.keys.FillPercent = 1
	}

	return nil
}

// finish commits the last batch, and syncs the file.
func (a *appender) finish() error {
	// With its freelist stored, the database can be opened without a scan of all its pages.
	a.db.NoFreelistSync = false

	if err := a.tx.Commit(); err != nil {
		return err
	}

	return a.db.Sync()
}

// applyPlan applies the plan's steps. It returns a conflictError if the deltas do not continue the database.
func (a *appender) applyPlan(ctx context.Context, bucket store.Bucket, plan plan) error {
	baseRevision := a.head

	for _, step := range plan.steps {
		if err := a.applyStep(ctx, bucket, step); err != nil {
			return attributeDamage(step.delta, err)
		}

		a.head = step.until

		// A conflict counts only at the end of a delta, because the hash may show that the file is merely damaged.
		if a.firstConflict > 0 {
			break
		}
	}

	conflictWithBase := a.continuity.firstConflictWithBase(a.keys, baseRevision)

	conflict := earliestRevision(conflictWithBase, a.firstConflict)
	if conflict == 0 {
		return nil
	}

	index := slices.IndexFunc(plan.steps, func(step step) bool {
		return step.until >= conflict
	})

	return conflictError{base: plan.base, delta: plan.steps[index].delta, revision: conflict}
}

func (a *appender) applyStep(ctx context.Context, bucket store.Bucket, step step) error {
	if step.isBump {
		return bumpRevision(a.tx, step.until)
	}

	return readDeltaRange(ctx, bucket, step.delta, a.head, step.until, a.appendEvent)
}

// appendEvent writes the record that etcd would have written for an event.
func (a *appender) appendEvent(event format.Event, subRevision int64) error {
	continues := a.continuity.add(event)
	if !continues && a.firstConflict == 0 {
		a.firstConflict = event.KV.ModRevision
	}

	// The record's key and value are both built in the batch, which saves two allocations for each event.
	keyStart := len(a.batch)
	a.batch = appendRevisionKey(a.batch, event.KV.ModRevision, subRevision)

	record := event.KV
	if event.Deleted {
		a.batch = append(a.batch, tombstoneMark)
		record = &mvccpb.KeyValue{Key: event.KV.Key}
	}

	valueStart := len(a.batch)

	batch, err := proto.MarshalOptions{}.MarshalAppend(a.batch, record)
	if err != nil {
		return err
	}

	a.batch = batch

	if err := a.keys.Put(batch[keyStart:valueStart], batch[valueStart:]); err != nil {
		return err
	}

	if err := a.leases.ensure(a.tx, record.Lease, event.LeaseTTL); err != nil {
		return err
	}

	a.batchEvents++

	return a.commitIfFull()
}

func (a *appender) commitIfFull() error {
	if a.batchEvents < maxBatchEvents && len(a.batch) < maxBatchBytes {
		return nil
	}

	if err := a.tx.Commit(); err != nil {
		return err
	}

	return a.begin()
}
