package format

import (
	"errors"
	"fmt"
	"io"
)

// ErrDamaged means that a file's content is wrong, so reading it again will not help. A failed download is
// never reported as ErrDamaged.
var ErrDamaged = errors.New("damaged")

// These errors say how a file is damaged.
var (
	errEndsEarly   = errors.New("it ends too early")
	errWrongHash   = errors.New("it does not end in the SHA-256 of its content")
	errWrongLength = errors.New("its length is not that of a database")
	errWrongEra    = errors.New("it does not describe the era that it is named for")
	errNotEvents   = errors.New("it is not a JSON array of events")
	errHugeEvent   = errors.New("it has an event that does not end")
	errNoKeyValue  = errors.New("an event names no key")
)

// Damaged returns an error that wraps ErrDamaged, and names the file and the cause.
func Damaged(key string, cause error) error {
	if errors.Is(cause, io.ErrUnexpectedEOF) || errors.Is(cause, io.EOF) {
		cause = errEndsEarly
	}

	return fmt.Errorf("%s is %w: %w", key, ErrDamaged, cause)
}
