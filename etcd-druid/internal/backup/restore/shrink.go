package restore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"os"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
)

// Shrink replaces a database with a copy that has no history and no free pages. A replay keeps every
// revision since the full snapshot, which can be more than the quota of the etcd that wrote them.
func Shrink(ctx context.Context, path string) error {
	draft := path + ".tmp"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	defer os.Remove(draft)

	target, err := bolt.Open(draft, fileMode, &bolt.Options{NoSync: true, NoFreelistSync: true})
	if err != nil {
		return err
	}

	err = withDatabase(path, bolt.Options{ReadOnly: true}, func(source *bolt.DB) error {
		return source.View(func(tx *bolt.Tx) error { return copyPresent(ctx, tx, target) })
	})
	if err := errors.Join(err, target.Sync(), target.Close()); err != nil {
		return err
	}

	return durable.Rename(draft, path)
}

func copyPresent(ctx context.Context, source *bolt.Tx, target *bolt.DB) error {
	revision, err := head(source)
	if err != nil {
		return err
	}

	present := presentRecords(source.Bucket(keyBucket))
	err = source.ForEach(func(name []byte, bucket *bolt.Bucket) error {
		return copyBucket(ctx, name, bucket, target, func(key []byte) bool { return !bytes.Equal(name, keyBucket) || present[string(key)] })
	})
	if err != nil {
		return err
	}

	return target.Update(func(tx *bolt.Tx) error {
		meta := tx.Bucket(metaBucket)
		mark := appendRevision(nil, revision, 0)

		return errors.Join(meta.Put(scheduledCompaction, mark), meta.Put(finishedCompaction, mark))
	})
}

// presentRecords finds the last record of each key that exists. It holds hashes, since keys can be long.
func presentRecords(records *bolt.Bucket) map[string]bool {
	present := map[string]bool{}
	seen := map[[sha256.Size]byte]bool{}
	cursor := records.Cursor()
	for revision, record := cursor.Last(); revision != nil; revision, record = cursor.Prev() {
		// The key is a record's first field. One that holds the place of a bumped revision has none.
		key, _ := protowire.ConsumeBytes(record[min(1, len(record)):])
		if hash := sha256.Sum256(key); len(key) > 0 && !seen[hash] {
			seen[hash] = true

			if len(revision) == revisionLength {
				present[string(revision)] = true
			}
		}
	}

	return present
}

func copyBucket(
	ctx context.Context, name []byte, source *bolt.Bucket, target *bolt.DB, wanted func(key []byte) bool,
) error {
	const batchBytes = 16 << 20
	cursor := source.Cursor()
	key, value := cursor.First()
	for {
		err := target.Update(func(tx *bolt.Tx) error {
			bucket, err := tx.CreateBucketIfNotExists(name)
			for size := 0; err == nil && key != nil && size < batchBytes; key, value = cursor.Next() {
				bucket.FillPercent = 0.9
				if wanted(key) {
					size = size + len(key) + len(value)
					err = bucket.Put(key, value)
				}
			}

			return errors.Join(err, ctx.Err())
		})
		if err != nil || key == nil {
			return err
		}
	}
}
