package restore

import (
	"encoding/binary"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"go.etcd.io/etcd/server/v3/lease/leasepb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// ErrCompacted means that a database no longer has the revisions that were asked for.
var ErrCompacted = errors.New("etcd has compacted those revisions")

// ReadRevisions passes on the changes that a copy of etcd's database holds, from the revision after one until
// another. The events have no times.
func ReadRevisions(path string, after, until int64, visit func(format.Event) error) error {
	return withDatabase(path, bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			last, err := head(tx)
			if err != nil {
				return err
			}
			if last < until {
				return fmt.Errorf("the database ends at revision %d, before %d", last, until)
			}

			if compaction(tx) > after {
				return ErrCompacted
			}

			return visitRecords(tx, after, until, visit)
		})
	})
}

func visitRecords(tx *bolt.Tx, after, until int64, visit func(format.Event) error) error {
	cursor := tx.Bucket(keyBucket).Cursor()

	for place, record := cursor.Seek(appendRevision(nil, after+1, 0)); place != nil; place, record = cursor.Next() {
		revision := int64(binary.BigEndian.Uint64(place))
		if revision > until {
			return nil
		}

		event := format.Event{Deleted: len(place) > revisionLength, KV: &mvccpb.KeyValue{}}
		if err := proto.Unmarshal(record, event.KV); err != nil {
			return fmt.Errorf("%w: revision %d: %w", errCorrupt, revision, err)
		}

		event.KV.ModRevision = revision
		event.LeaseTTL = grantedTTL(tx, event.KV.Lease)

		if err := visit(event); err != nil {
			return err
		}
	}

	return nil
}

// grantedTTL is zero for no lease, and for one that has ended.
func grantedTTL(tx *bolt.Tx, id int64) int64 {
	leases := tx.Bucket(leaseBucket)
	if id == 0 || leases == nil {
		return 0
	}

	var lease leasepb.Lease
	if err := proto.Unmarshal(leases.Get(binary.BigEndian.AppendUint64(nil, uint64(id))), &lease); err != nil {
		return 0
	}

	return lease.TTL
}

// compaction is the revision up to which records may have been dropped.
func compaction(tx *bolt.Tx) int64 {
	var revision int64
	for _, name := range [][]byte{scheduledCompaction, finishedCompaction} {
		if mark := tx.Bucket(metaBucket).Get(name); len(mark) >= revisionLength {
			revision = max(revision, int64(binary.BigEndian.Uint64(mark)))
		}
	}

	return revision
}
