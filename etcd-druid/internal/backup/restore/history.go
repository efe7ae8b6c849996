package restore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// A transaction ends at whichever limit comes first. They bound the memory, however large a revision is.
const (
	batchBytes  = 2 << 20
	batchEvents = 4096
)

// history appends revisions to a database that nobody else sees before it is finished.
type history struct {
	db     *bolt.DB
	tx     *bolt.Tx
	keys   *bolt.Bucket
	leases leases
	head   int64
	// touched follows the keys of the deltas, and conflict is the first revision that does not fit them.
	touched  continuity
	conflict int64
	// batch holds the transaction's records, which bbolt refers to until it commits.
	batch  []byte
	events int
}

// extend lets write append to the database, and then syncs it.
func extend(path string, write func(*history) error) error {
	if err := checkPages(path, true); err != nil {
		return err
	}

	options := bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true}

	return withDatabase(path, options, func(db *bolt.DB) (err error) {
		h := &history{db: db, touched: continuity{}, leases: leases{invented: map[int64]bool{}}}
		if err := h.begin(); err != nil {
			return err
		}
		defer func() { _ = h.tx.Rollback() }()

		h.head, err = head(h.tx)
		if err != nil {
			return err
		}

		if err := write(h); err != nil {
			return err
		}

		// With its free pages on record, the database can be opened without being read through.
		db.NoFreelistSync = false

		if err := h.tx.Commit(); err != nil {
			return err
		}

		return db.Sync()
	})
}

func (h *history) begin() error {
	tx, err := h.db.Begin(true)
	if err != nil {
		return err
	}

	h.tx = tx
	h.keys = tx.Bucket(keyBucket)
	h.batch = h.batch[:0]
	h.events = 0
	if h.keys != nil {
		// Revisions only ever go at the end, so no page needs room to spare.
		h.keys.FillPercent = 1
	}

	return nil
}

// followRoute appends the route's deltas, provided that they continue the database.
func (h *history) followRoute(ctx context.Context, bucket store.Bucket, route route) error {
	base := h.head

	// A conflict counts only at the end of a delta, whose hash may show it to be mere damage.
	for _, step := range route.steps {
		if err := h.follow(ctx, bucket, step); err != nil {
			return blame(step.delta, err)
		}

		if h.conflict > 0 {
			break
		}
	}

	conflict := h.touched.firstConflict(h.keys, base)
	if conflict == 0 || h.conflict > 0 && h.conflict < conflict {
		conflict = h.conflict
	}

	if conflict == 0 {
		return nil
	}

	at := slices.IndexFunc(route.steps, func(step step) bool { return step.until >= conflict })

	return conflictError{base: route.base, delta: route.steps[at].delta, revision: conflict}
}

func (h *history) follow(ctx context.Context, bucket store.Bucket, step step) (err error) {
	if step.jump {
		err = bump(h.tx, step.until)
	} else {
		err = readRevisions(ctx, bucket, step.delta, h.head, step.until, h.add)
	}

	h.head = step.until

	return err
}

func (h *history) add(event format.Event, sub int64) (err error) {
	if !h.touched.follow(event) && h.conflict == 0 {
		h.conflict = event.KV.ModRevision
	}

	start := len(h.batch)
	h.batch = appendRevision(h.batch, event.KV.ModRevision, sub)
	record := event.KV
	if event.Deleted {
		h.batch = append(h.batch, tombstoneMark)
		record = &mvccpb.KeyValue{Key: record.Key}
	}

	middle := len(h.batch)

	h.batch, err = (proto.MarshalOptions{}).MarshalAppend(h.batch, record)
	if err != nil {
		return err
	}

	if err := errors.Join(h.keys.Put(h.batch[start:middle], h.batch[middle:]), h.leases.grant(h.tx, record.Lease, event.LeaseTTL)); err != nil {
		return err
	}

	h.events++

	if h.events < batchEvents && len(h.batch) < batchBytes {
		return nil
	}

	if err := h.tx.Commit(); err != nil {
		return err
	}

	return h.begin()
}

// readRevisions visits the events from the revision after one until another, each with its place in its
// revision. A delta that lacks any of those revisions is damaged.
func readRevisions(
	ctx context.Context,
	bucket store.Bucket,
	delta format.File,
	after, until int64,
	visit func(format.Event, int64) error,
) error {
	at := after
	sub := int64(0)
	err := format.ReadDelta(ctx, bucket, delta, func(event format.Event) error {
		revision := event.KV.ModRevision
		switch {
		case revision <= after && at == after, revision > until && at == until:
			return nil
		case revision == at:
			sub++
		case revision == at+1:
			at = revision
			sub = 0
		default:
			return format.Damaged(delta.Key(), fmt.Errorf("it has revision %d where %d is due", revision, at+1))
		}

		return visit(event, sub)
	})
	if err == nil && at < until {
		return format.Damaged(delta.Key(), fmt.Errorf("it ends before revision %d", at+1))
	}

	return err
}
