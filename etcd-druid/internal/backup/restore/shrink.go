package restore

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
)

const (
	// shrinkBatchBytes is how much Shrink copies in one transaction.
	shrinkBatchBytes = 16 << 20
	// shrinkFillPercent is how full the pages of the copy are.
	shrinkFillPercent = 0.9
)

// Shrink replaces a database with a copy that has no history and no free pages. That can be necessary because a
// replay keeps every revision since the full snapshot, which may exceed the quota of the etcd that wrote them.
func Shrink(ctx context.Context, path string) error {
	tempPath := path + ".tmp"
	if err := os.RemoveAll(tempPath); err != nil {
		return err
	}
	defer os.Remove(tempPath)

	if err := writeShrunkCopy(ctx, path, tempPath); err != nil {
		return err
	}

	return durable.Rename(tempPath, path)
}

func writeShrunkCopy(ctx context.Context, sourcePath, targetPath string) error {
	target, err := bolt.Open(targetPath, fileMode, &bolt.Options{NoSync: true, NoFreelistSync: true})
	if err != nil {
		return err
	}

	// This is for the error paths. Closing a database twice does no harm.
	defer target.Close()

	err = viewDatabase(sourcePath, func(source *bolt.Tx) error {
		return copyWithoutHistory(ctx, source, target)
	})
	if err != nil {
		return err
	}

	if err := target.Sync(); err != nil {
		return err
	}

	return target.Close()
}

func copyWithoutHistory(ctx context.Context, source *bolt.Tx, target *bolt.DB) error {
	head, err := headRevision(source)
	if err != nil {
		return err
	}

	current := currentRecords(source.Bucket(keyBucket))

	isCurrent := func(position []byte) bool { return current[string(position)] }
	always := func([]byte) bool { return true }

	err = source.ForEach(func(name []byte, bucket *bolt.Bucket) error {
		if bytes.Equal(name, keyBucket) {
			return copyBucket(ctx, name, bucket, target, isCurrent)
		}

		return copyBucket(ctx, name, bucket, target, always)
	})
	if err != nil {
		return err
	}

	return target.Update(func(tx *bolt.Tx) error {
		return markCompacted(tx, head)
	})
}

// currentRecords returns the position of the latest record of each key that exists.
func currentRecords(records *bolt.Bucket) map[string]bool {
	current := map[string]bool{}

	// Keys can be long, so only their hashes are kept.
	seen := map[[sha256.Size]byte]bool{}

	cursor := records.Cursor()

	for position, record := cursor.Last(); position != nil; position, record = cursor.Prev() {
		key := keyOfRecord(record)
		if len(key) == 0 {
			continue
		}

		hash := sha256.Sum256(key)
		if seen[hash] {
			continue
		}

		seen[hash] = true

		// The position of a deletion is one byte longer.
		if len(position) == revisionKeyLength {
			current[string(position)] = true
		}
	}

	return current
}

// keyOfRecord returns the key in an encoded mvccpb.KeyValue. The empty record of a bumped revision has none.
func keyOfRecord(record []byte) []byte {
	if len(record) == 0 {
		return nil
	}

	// The key is the first field, after a tag of one byte.
	key, _ := protowire.ConsumeBytes(record[1:])

	return key
}

// copyBucket copies the wanted entries of a bucket, in several transactions if they are large.
func copyBucket(
	ctx context.Context, name []byte, source *bolt.Bucket, target *bolt.DB, wanted func(key []byte) bool,
) error {
	// key and value are the next entry to copy. Each batch continues where the last one stopped.
	cursor := source.Cursor()
	key, value := cursor.First()

	copyBatch := func(tx *bolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(name)
		if err != nil {
			return err
		}

		bucket.FillPercent = shrinkFillPercent
		size := 0

		for key != nil && size < shrinkBatchBytes {
			if wanted(key) {
				if err := bucket.Put(key, value); err != nil {
					return err
				}

				size += len(key) + len(value)
			}

			key, value = cursor.Next()
		}

		return ctx.Err()
	}

	// There is always a first batch, so that an empty bucket is created too.
	for {
		if err := target.Update(copyBatch); err != nil {
			return err
		}

		if key == nil {
			return nil
		}
	}
}
