package volume

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	askSummary  = "summary"
	askDamage   = "damage"
	askRevision = "revision"
)

// readable opens the answer to askDamage. It vouches that the disk delivered every byte, so that a
// crash after it can be blamed on what the bytes are.
const readable = "readable\n"

// Inspect is the child's half of an Inspector. It may crash on a corrupt database.
func Inspect(question, dir string, answer io.Writer) error {
	switch question {
	case askSummary:
		return Volume(dir).writeSummary(answer)
	case askDamage:
		return Volume(dir).writeDamage(answer)
	case askRevision:
		return Volume(dir).writeRevision(answer)
	}

	return fmt.Errorf("unknown question %q; ask %s, %s or %s", question, askSummary, askDamage, askRevision)
}

func (v Volume) writeDamage(answer io.Writer) error {
	if err := v.readEverything(); err != nil {
		return err
	}

	if _, err := io.WriteString(answer, readable); err != nil {
		return err
	}

	damage, err := v.findDamage()
	if err == nil {
		_, err = io.WriteString(answer, damage)
	}

	return err
}

// writeRevision leaves the log aside: a recovery needs only the database.
func (v Volume) writeRevision(answer io.Writer) error {
	if err := readWhole(v.database()); err != nil {
		return err
	}

	if _, err := io.WriteString(answer, readable); err != nil {
		return err
	}

	if damage, err := v.findDatabaseDamage(); err != nil || damage != "" {
		return err
	}

	revision, err := restore.Revision(v.database())
	if err == nil {
		_, err = fmt.Fprint(answer, revision)
	}

	return err
}

func (v Volume) readEverything() error {
	segments, err := v.segments()
	if err != nil {
		return err
	}

	paths := []string{v.database()}
	for _, segment := range segments {
		paths = append(paths, filepath.Join(v.walDir(), segment.Name()))
	}

	return readWhole(paths...)
}

func readWhole(paths ...string) error {
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return err
		}

		_, err = io.Copy(io.Discard, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return err
		}
	}

	return nil
}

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
	file, err := os.Stat(v.database())
	if err != nil {
		return "", err
	}

	var fault error
	err = v.viewDatabase(func(tx *bolt.Tx) error {
		if tx.Size() > file.Size() {
			fault = fmt.Errorf("it ends after %d of %d bytes", file.Size(), tx.Size())
			return nil
		}

		// The channel must be drained before the transaction ends.
		for err := range tx.Check() {
			if fault == nil {
				fault = err
			}
		}

		return nil
	})
	if isMalformed(err) {
		fault = err
		err = nil
	}

	if fault != nil {
		return corruptDatabase + fault.Error(), nil
	}

	return "", err
}

const corruptDatabase = "the database is corrupt: "

func isMalformed(err error) bool {
	return errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrChecksum) ||
		errors.Is(err, bolterrors.ErrVersionMismatch) || err != nil && strings.Contains(err.Error(), "file size too small")
}

func (v Volume) viewDatabase(view func(*bolt.Tx) error) error {
	db, err := bolt.Open(v.database(), 0, &bolt.Options{ReadOnly: true, Timeout: time.Second})
	if err != nil {
		return err
	}

	if err := db.View(view); err != nil {
		return errors.Join(err, db.Close())
	}

	return db.Close()
}
