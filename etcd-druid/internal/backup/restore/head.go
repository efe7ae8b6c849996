package restore

import (
	"bytes"
	"encoding/binary"
	"fmt"

	bolt "go.etcd.io/bbolt"
)

// etcd stores each change of a key as a record in the bucket "key". The record's own key is its position in the
// history: 8 bytes of revision, an underscore, and 8 bytes of sub-revision. A deletion's key has one more byte.
const (
	revisionKeyLength = 17
	tombstoneMark     = 't'
)

func appendRevisionKey(buffer []byte, revision, subRevision int64) []byte {
	buffer = binary.BigEndian.AppendUint64(buffer, uint64(revision))
	buffer = append(buffer, '_')

	return binary.BigEndian.AppendUint64(buffer, uint64(subRevision))
}

// revisionKey returns the key of a revision's first record. etcd stores a compacted revision in the same form.
func revisionKey(revision int64) []byte {
	return appendRevisionKey(nil, revision, 0)
}

// revisionOfKey returns the revision in a record's key.
func revisionOfKey(key []byte) int64 {
	return int64(binary.BigEndian.Uint64(key))
}

// Revision returns the current revision of a database that no etcd has open. It changes nothing.
func Revision(path string) (int64, error) {
	var revision int64

	err := viewDatabase(path, func(tx *bolt.Tx) error {
		head, err := headRevision(tx)
		if err != nil {
			return err
		}

		revision = head

		return nil
	})
	if err != nil {
		return 0, err
	}

	return revision, nil
}

// headRevision returns a database's current revision. It also fails if the database lacks etcd's buckets.
func headRevision(tx *bolt.Tx) (int64, error) {
	keys := tx.Bucket(keyBucket)
	meta := tx.Bucket(metaBucket)

	if keys == nil || meta == nil {
		return 0, fmt.Errorf("%w: it is not etcd's", errCorrupt)
	}

	// Compactions count too, because one that ends at a deletion removes the last record.
	lastKey, _ := keys.Cursor().Last()
	candidates := [][]byte{lastKey, meta.Get(finishedCompactionKey), meta.Get(scheduledCompactionKey)}

	// A new cluster is at revision 1, and has no records.
	head := int64(1)

	for _, key := range candidates {
		if len(key) == 0 {
			continue
		}

		if len(key) < revisionKeyLength {
			return 0, fmt.Errorf("%w: %x is not a revision", errCorrupt, key)
		}

		head = max(head, revisionOfKey(key))
	}

	return head, nil
}

// compactedRevision returns the revision up to which etcd may have removed records, or zero.
func compactedRevision(tx *bolt.Tx) int64 {
	meta := tx.Bucket(metaBucket)

	var compacted int64

	for _, name := range [][]byte{scheduledCompactionKey, finishedCompactionKey} {
		key := meta.Get(name)
		if len(key) >= revisionKeyLength {
			compacted = max(compacted, revisionOfKey(key))
		}
	}

	return compacted
}

// bumpRevision raises the database's revision and marks it as compacted, so that every watcher must list again.
func bumpRevision(tx *bolt.Tx, revision int64) error {
	head, err := headRevision(tx)
	if err != nil {
		return err
	}

	if revision < head {
		return fmt.Errorf("the database is at revision %d, and cannot go back to %d", head, revision)
	}

	meta := tx.Bucket(metaBucket)
	key := revisionKey(revision)

	if revision > head {
		// As with etcdutl, an empty record holds the new revision, and etcd does the compaction when it starts.
		if err := tx.Bucket(keyBucket).Put(key, []byte{}); err != nil {
			return err
		}

		return meta.Put(scheduledCompactionKey, key)
	}

	alreadyBumped := bytes.Equal(meta.Get(scheduledCompactionKey), key)
	if alreadyBumped {
		return nil
	}

	// If etcd compacts at a revision that deletes a key and puts it again, it loses the put. So a revision with
	// real events is only marked as compacted, and the next compaction removes its history.
	return markCompacted(tx, revision)
}

// markCompacted records a compaction as finished. It removes no records.
func markCompacted(tx *bolt.Tx, revision int64) error {
	meta := tx.Bucket(metaBucket)
	key := revisionKey(revision)

	if err := meta.Put(scheduledCompactionKey, key); err != nil {
		return err
	}

	return meta.Put(finishedCompactionKey, key)
}
