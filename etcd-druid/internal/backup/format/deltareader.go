package format

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// largestEvent is far above any request that etcd is meant to take. It bounds what a damaged file costs.
const largestEvent = 512 << 20

var (
	errNotEvents = errors.New("it is not a JSON array of events")
	errHugeEvent = errors.New("it has an event that does not end")
)

// ReadDelta passes each event to visit, which may keep it, and returns visit's error as it is. The hash
// comes last, so the events count only if ReadDelta returns nil.
func ReadDelta(ctx context.Context, bucket store.Bucket, file File, visit func(Event) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	content, err := open(ctx, bucket, file)
	if err != nil {
		return err
	}
	defer content.Close()

	ahead := startReadAhead(content)
	defer func() {
		cancel()
		ahead.stop()
	}()

	events := eventArray{in: ahead, buffer: make([]byte, blockSize)}
	for {
		event, err := events.next()
		switch {
		case events.inErr != nil:
			return events.inErr
		case isEnd(err):
			return nil
		case err != nil:
			return Damaged(file.Key(), err)
		}

		if err := visit(event); err != nil {
			return err
		}
	}
}

// eventArray cuts a JSON array into its objects, and holds little more than one at a time.
type eventArray struct {
	in     io.Reader
	buffer []byte
	unread []byte
	opened bool
	// inErr is the stream's own failure, as opposed to a fault in its JSON.
	inErr error
}

// next returns io.EOF once both the array and the stream have ended.
func (a *eventArray) next() (Event, error) {
	mark, err := a.peek()
	if err != nil {
		return Event{}, unexpected(err)
	}

	a.unread = a.unread[1:]
	switch {
	case !a.opened && mark == '[':
		a.opened = true
		if mark, err := a.peek(); err == nil && mark == ']' {
			return a.next()
		}

		return a.object()
	case a.opened && mark == ',':
		return a.object()
	case a.opened && mark == ']':
		if _, err := a.peek(); err != nil {
			return Event{}, err
		}
	}

	return Event{}, errNotEvents
}

func (a *eventArray) object() (Event, error) {
	mark, err := a.peek()
	if err != nil {
		return Event{}, unexpected(err)
	}
	if mark != '{' {
		return Event{}, errNotEvents
	}

	for {
		if length := objectLength(a.unread); length > 0 {
			text := a.unread[:length]
			a.unread = a.unread[length:]

			return parseEvent(text)
		}

		if err := a.readMore(); err != nil {
			return Event{}, unexpected(err)
		}
	}
}

// peek skips white space, and returns the byte after it.
func (a *eventArray) peek() (byte, error) {
	for {
		a.unread = bytes.TrimLeft(a.unread, " \t\r\n")
		if len(a.unread) > 0 {
			return a.unread[0], nil
		}

		if err := a.readMore(); err != nil {
			return 0, err
		}
	}
}

func (a *eventArray) readMore() error {
	kept := copy(a.buffer, a.unread)
	if kept >= largestEvent {
		return errHugeEvent
	}

	if kept == len(a.buffer) {
		a.buffer = slices.Grow(a.buffer, kept)[:2*kept]
	}

	n, err := fill(a.in, a.buffer[kept:])
	a.unread = a.buffer[:kept+n]

	if n > 0 {
		// The stream repeats its error.
		return nil
	}

	if !isEnd(err) {
		a.inErr = err
	}

	return err
}

func unexpected(err error) error {
	if isEnd(err) {
		return io.ErrUnexpectedEOF
	}

	return err
}
