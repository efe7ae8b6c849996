package restore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// The layout of etcd's database, which is the same from 3.4 to 3.7.
var (
	keyBucket     = []byte("key")
	leaseBucket   = []byte("lease")
	metaBucket    = []byte("meta")
	clusterBucket = []byte("cluster")
	membersBucket = []byte("members")
	removedBucket = []byte("members_removed")
	alarmBucket   = []byte("alarm")

	finishedCompaction  = []byte("finishedCompactRev")
	scheduledCompaction = []byte("scheduledCompactRev")
)

const (
	revisionLength = 17
	tombstoneMark  = 't'

	fileMode = 0o600
	dirMode  = 0o700
)

var errCorrupt = errors.New("the database is corrupt")

// Revision is that of a stopped member's database, or of a replayed one. It changes nothing.
func Revision(path string) (revision int64, err error) {
	err = withDatabase(path, bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		return db.View(func(tx *bolt.Tx) error {
			revision, err = head(tx)
			return err
		})
	})

	return revision, err
}

// head counts compactions too, since one that ends at a delete takes the last record with it.
func head(tx *bolt.Tx) (int64, error) {
	keys := tx.Bucket(keyBucket)
	meta := tx.Bucket(metaBucket)
	if keys == nil || meta == nil {
		return 0, fmt.Errorf("%w: it is not etcd's", errCorrupt)
	}

	last, _ := keys.Cursor().Last()
	revision := int64(1)
	for _, mark := range [][]byte{last, meta.Get(finishedCompaction), meta.Get(scheduledCompaction)} {
		if len(mark) >= revisionLength {
			revision = max(revision, int64(binary.BigEndian.Uint64(mark)))
		} else if len(mark) > 0 {
			return 0, fmt.Errorf("%w: %x is not a revision", errCorrupt, mark)
		}
	}

	return revision, nil
}

// bump moves the head and marks it compacted, so that every watcher must list again.
func bump(tx *bolt.Tx, revision int64) error {
	current, err := head(tx)
	if err != nil {
		return err
	}

	meta := tx.Bucket(metaBucket)
	mark := appendRevision(nil, revision, 0)
	switch {
	case revision < current:
		return fmt.Errorf("the database is at revision %d, and cannot go back to %d", current, revision)
	case revision > current:
		// As with etcdutl, a record without a key holds the place, and etcd compacts as it starts.
		return errors.Join(tx.Bucket(keyBucket).Put(mark, []byte{}), meta.Put(scheduledCompaction, mark))
	case bytes.Equal(meta.Get(scheduledCompaction), mark):
		return nil
	}

	// Compacting at a revision that deletes a key and puts it again makes etcd lose the put. So a real
	// revision is only marked, and its history goes with the next compaction.
	return errors.Join(meta.Put(scheduledCompaction, mark), meta.Put(finishedCompaction, mark))
}

func appendRevision(to []byte, main, sub int64) []byte {
	return binary.BigEndian.AppendUint64(append(binary.BigEndian.AppendUint64(to, uint64(main)), '_'), uint64(sub))
}

// withDatabase opens a database that must exist. bbolt trusts its file, and panics where that is wrong.
func withDatabase(path string, options bolt.Options, use func(*bolt.DB) error) (err error) {
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() == 0 {
		return fmt.Errorf("%w: it is empty", errCorrupt)
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errCorrupt, cause)
		}
	}()

	options.Timeout = time.Second
	options.FreelistType = bolt.FreelistMapType
	db, err := bolt.Open(path, fileMode, &options)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%s is in use; stop the etcd that has it open", path)
	case isMalformed(err):
		return fmt.Errorf("%w: %w", errCorrupt, err)
	case err != nil:
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	return use(db)
}

func isMalformed(err error) bool {
	return errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrChecksum) ||
		errors.Is(err, bolterrors.ErrVersionMismatch) || err != nil && strings.Contains(err.Error(), "file size too small")
}
