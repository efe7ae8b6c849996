package restore

import (
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

var (
	// ErrImpossible means that trying again cannot help.
	ErrImpossible = errors.New("the restore is impossible")
	// ErrEmpty is the ErrImpossible of a store without snapshots.
	ErrEmpty = impossible("the store holds no snapshots")
)

type impossibleError string

func impossible(format string, args ...any) error {
	return impossibleError(fmt.Sprintf(format, args...))
}

func (e impossibleError) Error() string { return string(e) }
func (e impossibleError) Unwrap() error { return ErrImpossible }

// damageError says which file to do without.
type damageError struct {
	error
	file format.File
}

func blame(file format.File, err error) error {
	if errors.Is(err, format.ErrDamaged) {
		return damageError{err, file}
	}

	return err
}
