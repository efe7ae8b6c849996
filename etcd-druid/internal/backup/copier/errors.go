package copier

import (
	"errors"
	"fmt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// ErrPermanent means that trying again will not help.
var ErrPermanent = errors.New("the copy cannot succeed")

// permanentError marks its cause as a failure that a retry will not mend. It keeps the cause's message.
type permanentError struct {
	cause error
}

func permanentf(format string, args ...any) error {
	return permanentError{cause: fmt.Errorf(format, args...)}
}

func (e permanentError) Error() string {
	return e.cause.Error()
}

func (e permanentError) Is(target error) bool {
	return target == ErrPermanent
}

func (e permanentError) Unwrap() error {
	return e.cause
}

// These name the two stores in messages.
const (
	theSource = "the source"
	theTarget = "the target"
)

// storeError says which store an error comes from. A damaged file makes the error permanent.
func storeError(storeName string, err error) error {
	if errors.Is(err, format.ErrDamaged) {
		return permanentf("in %s, %w; remove that file", storeName, err)
	}

	return fmt.Errorf("%s: %w", storeName, err)
}
