package restore

import (
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

var (
	// ErrImpossible means that trying again cannot help.
	ErrImpossible = errors.New("the restore is impossible")
	// ErrEmpty means that the store has no snapshots. It also matches ErrImpossible.
	ErrEmpty = impossible("the store holds no snapshots")
)

// impossibleError matches ErrImpossible, and has its own message.
type impossibleError string

func impossible(format string, args ...any) error {
	return impossibleError(fmt.Sprintf(format, args...))
}

func (e impossibleError) Error() string {
	return string(e)
}

func (e impossibleError) Unwrap() error {
	return ErrImpossible
}

// damageError names a file that the restore must do without.
type damageError struct {
	file  format.File
	cause error
}

func (e damageError) Error() string {
	return e.cause.Error()
}

// attributeDamage turns an error that reports damage into a damageError for the file. It returns any other
// error unchanged.
func attributeDamage(file format.File, err error) error {
	if errors.Is(err, format.ErrDamaged) {
		return damageError{file: file, cause: err}
	}

	return err
}

// conflictError means that a full snapshot and a delta do not belong to the same history.
type conflictError struct {
	base     format.File
	delta    format.File
	revision int64
}

func (e conflictError) Error() string {
	return fmt.Sprintf(
		"%s and %s are not of the same cluster: they disagree at revision %d",
		e.base.Key(), e.delta.Key(), e.revision)
}
