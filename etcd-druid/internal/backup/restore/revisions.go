package restore

import (
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// ErrCompacted means that a database no longer has the revisions that were asked for.
var ErrCompacted = errors.New("etcd has compacted those revisions")

// ReadRevisions reads a copy of etcd's database, and calls visit for each event of the revisions from after+1
// to until. The events have no times, because the database records none.
func ReadRevisions(path string, after, until int64, visit func(format.Event) error) error {
	return viewDatabase(path, func(tx *bolt.Tx) error {
		head, err := headRevision(tx)
		if err != nil {
			return err
		}

		if head < until {
			return fmt.Errorf("the database ends at revision %d, before %d", head, until)
		}

		if compactedRevision(tx) > after {
			return ErrCompacted
		}

		return visitRecords(tx, after, until, visit)
	})
}

func visitRecords(tx *bolt.Tx, after, until int64, visit func(format.Event) error) error {
	cursor := tx.Bucket(keyBucket).Cursor()
	start := revisionKey(after + 1)

	for position, record := cursor.Seek(start); position != nil; position, record = cursor.Next() {
		revision := revisionOfKey(position)
		if revision > until {
			return nil
		}

		kv := &mvccpb.KeyValue{}
		if err := proto.Unmarshal(record, kv); err != nil {
			return fmt.Errorf("%w: revision %d: %w", errCorrupt, revision, err)
		}

		// The record of a deletion has no revision of its own.
		kv.ModRevision = revision
		hasTombstoneMark := len(position) > revisionKeyLength

		event := format.Event{Deleted: hasTombstoneMark, KV: kv, LeaseTTL: grantedTTL(tx, kv.Lease)}
		if err := visit(event); err != nil {
			return err
		}
	}

	return nil
}
