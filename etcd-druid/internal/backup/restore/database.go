package restore

import (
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
	keyBucket            = []byte("key")
	leaseBucket          = []byte("lease")
	metaBucket           = []byte("meta")
	clusterBucket        = []byte("cluster")
	membersBucket        = []byte("members")
	removedMembersBucket = []byte("members_removed")
	alarmBucket          = []byte("alarm")

	// These keys are in the bucket meta.
	finishedCompactionKey  = []byte("finishedCompactRev")
	scheduledCompactionKey = []byte("scheduledCompactRev")
	consistentIndexKey     = []byte("consistent_index")
	termKey                = []byte("term")
	confStateKey           = []byte("confState")

	// These keys are in the bucket cluster.
	clusterVersionKey = []byte("clusterVersion")
	downgradeKey      = []byte("downgrade")
)

const (
	fileMode = 0o600
	dirMode  = 0o700

	// lockTimeout is how long to wait for a database that another process has open.
	lockTimeout = time.Second
)

var errCorrupt = errors.New("the database is corrupt")

// viewDatabase calls view in a read-only transaction of an existing database.
func viewDatabase(path string, view func(*bolt.Tx) error) error {
	return withDatabase(path, bolt.Options{ReadOnly: true}, func(db *bolt.DB) error {
		return db.View(view)
	})
}

// withDatabase opens an existing database, calls use, and closes the database. bbolt trusts its file, and panics
// or makes a bad memory access if the file is corrupt. withDatabase returns errCorrupt for both.
func withDatabase(path string, options bolt.Options, use func(*bolt.DB) error) (err error) {
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)

	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errCorrupt, cause)
		}
	}()

	db, err := openDatabase(path, options)
	if err != nil {
		return err
	}

	defer func() {
		closeErr := db.Close()
		err = errors.Join(err, closeErr)
	}()

	return use(db)
}

func openDatabase(path string, options bolt.Options) (*bolt.DB, error) {
	// bbolt would create a new database in place of a missing or empty file.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}

	if info.Size() == 0 {
		return nil, fmt.Errorf("%w: it is empty", errCorrupt)
	}

	options.Timeout = lockTimeout
	options.FreelistType = bolt.FreelistMapType

	db, err := bolt.Open(path, fileMode, &options)
	if err != nil {
		return nil, explainOpenError(path, err)
	}

	return db, nil
}

func explainOpenError(path string, err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%s is in use; stop the etcd that has it open", path)
	}

	hasBadMetaPage := errors.Is(err, bolterrors.ErrInvalid) ||
		errors.Is(err, bolterrors.ErrChecksum) ||
		errors.Is(err, bolterrors.ErrVersionMismatch)

	// bbolt has no error value for this case.
	isTruncated := strings.Contains(err.Error(), "file size too small")

	if hasBadMetaPage || isTruncated {
		return fmt.Errorf("%w: %w", errCorrupt, err)
	}

	return err
}
