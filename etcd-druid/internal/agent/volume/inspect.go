package volume

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/restore"
)

// InspectCommand is the subcommand of etcd-agent that calls Inspect.
const InspectCommand = "inspect-volume"

// The questions that Inspect answers.
const (
	questionSummary  = "summary"
	questionDamage   = "damage"
	questionRevision = "revision"
)

// readableLine is the first line of the answers to questionDamage and questionRevision. The child process writes it
// after it has read every byte from the disk, and before it parses any. So a crash after this line is caused by the
// content of the files, and not by a failing disk.
const readableLine = "readable\n"

const corruptDatabasePrefix = "the database is corrupt: "

// Inspect answers one question about the volume at dir. It runs in the child process that an Inspector starts,
// because it may crash on a corrupt database.
func Inspect(question, dir string, answer io.Writer) error {
	volume := Volume(dir)

	switch question {
	case questionSummary:
		return volume.writeSummary(answer)
	case questionDamage:
		return volume.writeDamage(answer)
	case questionRevision:
		return volume.writeRevision(answer)
	default:
		return fmt.Errorf("unknown question %q; ask %s, %s or %s",
			question, questionSummary, questionDamage, questionRevision)
	}
}

// writeDamage writes readableLine, and then a description of what is corrupt, if anything is.
func (v Volume) writeDamage(answer io.Writer) error {
	if err := v.checkDataReadable(); err != nil {
		return err
	}

	if _, err := io.WriteString(answer, readableLine); err != nil {
		return err
	}

	damage, err := v.findDamage()
	if err != nil {
		return err
	}

	_, err = io.WriteString(answer, damage)

	return err
}

// writeRevision writes readableLine, and then the database's revision, unless the database is corrupt. It ignores
// the log, because a recovery needs only the database.
func (v Volume) writeRevision(answer io.Writer) error {
	if err := checkReadable(v.databaseFile()); err != nil {
		return err
	}

	if _, err := io.WriteString(answer, readableLine); err != nil {
		return err
	}

	damage, err := v.findDatabaseDamage()
	if err != nil {
		return err
	}

	if damage != "" {
		return nil
	}

	revision, err := restore.Revision(v.databaseFile())
	if err != nil {
		return err
	}

	_, err = fmt.Fprint(answer, revision)

	return err
}

// checkDataReadable reads every byte of the database and the log.
func (v Volume) checkDataReadable() error {
	segments, err := v.logSegments()
	if err != nil {
		return err
	}

	if err := checkReadable(v.databaseFile()); err != nil {
		return err
	}

	for _, segment := range segments {
		if err := checkReadable(v.segmentPath(segment)); err != nil {
			return err
		}
	}

	return nil
}

func checkReadable(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}

	_, readErr := io.Copy(io.Discard, file)
	closeErr := file.Close()

	return errors.Join(readErr, closeErr)
}

// findDamage describes what is corrupt in the log or the database. It returns "" if both are intact, and an error if
// it cannot tell.
func (v Volume) findDamage() (string, error) {
	err := v.verifyLog()
	if isSystemError(err) {
		return "", err
	}

	if err != nil {
		return "the write-ahead log is corrupt: " + err.Error(), nil
	}

	return v.findDatabaseDamage()
}

func (v Volume) findDatabaseDamage() (string, error) {
	file, err := os.Stat(v.databaseFile())
	if err != nil {
		return "", err
	}

	var corruption error
	err = v.viewDatabase(func(tx *bolt.Tx) error {
		corruption = checkPages(tx, file.Size())
		return nil
	})

	if isMalformedDatabase(err) {
		corruption = err
	}

	if corruption != nil {
		return corruptDatabasePrefix + corruption.Error(), nil
	}

	return "", err
}

// checkPages returns the first inconsistency in the database, or nil.
func checkPages(tx *bolt.Tx, fileSize int64) error {
	if tx.Size() > fileSize {
		return fmt.Errorf("it ends after %d of %d bytes", fileSize, tx.Size())
	}

	// The loop does not stop at the first error: bbolt's goroutine uses the transaction until the channel is closed.
	var first error
	for err := range tx.Check() {
		if first == nil {
			first = err
		}
	}

	return first
}

// isMalformedDatabase reports whether bbolt refused to open a file because of its content.
func isMalformedDatabase(err error) bool {
	switch {
	case err == nil:
		return false
	case errors.Is(err, bolterrors.ErrInvalid),
		errors.Is(err, bolterrors.ErrChecksum),
		errors.Is(err, bolterrors.ErrVersionMismatch):
		return true
	default:
		// bbolt has no error value for this case.
		return strings.Contains(err.Error(), "file size too small")
	}
}

// viewDatabase calls view in a read-only transaction. It fails after a second if etcd has the database open.
func (v Volume) viewDatabase(view func(*bolt.Tx) error) error {
	db, err := bolt.Open(v.databaseFile(), 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return err
	}

	viewErr := db.View(view)
	closeErr := db.Close()

	return errors.Join(viewErr, closeErr)
}
