package format

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// maxEventSize is far above any request that etcd is meant to accept. It limits the memory that a damaged
// file can take.
const maxEventSize = 512 << 20

// ReadDelta calls visit for each event of a delta. visit may keep the event. If visit fails, ReadDelta returns
// that error unchanged. The hash is verified last, so the events are valid only if ReadDelta returns nil.
func ReadDelta(ctx context.Context, bucket store.Bucket, file File, visit func(Event) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	content, err := openContent(ctx, bucket, file)
	if err != nil {
		return err
	}
	defer content.Close()

	ahead := startReadAhead(content)
	defer func() {
		// Cancelling first ends a download that is under way, for which stop would otherwise wait.
		cancel()
		ahead.stop()
	}()

	decoder := eventDecoder{in: ahead, buffer: make([]byte, blockSize)}

	for {
		event, err := decoder.next()

		switch {
		case decoder.readErr != nil:
			return decoder.readErr
		case isEOF(err):
			return nil
		case err != nil:
			return Damaged(file.Key(), err)
		}

		if err := visit(event); err != nil {
			return err
		}
	}
}

// eventDecoder reads a JSON array of events from a stream. It keeps little more than one event in memory.
type eventDecoder struct {
	in     io.Reader
	buffer []byte
	// unread is the part of buffer that has been filled and not yet decoded.
	unread []byte
	// inArray is true once the opening bracket has been read.
	inArray bool
	// readErr is set if the stream itself failed, as opposed to an error in its JSON.
	readErr error
}

// next returns the next event. It returns io.EOF once both the array and the stream have ended.
func (d *eventDecoder) next() (Event, error) {
	delimiter, err := d.peek()
	if err != nil {
		return Event{}, noEOF(err)
	}

	d.unread = d.unread[1:]

	switch {
	case !d.inArray && delimiter == '[':
		d.inArray = true
		return d.firstEvent()
	case d.inArray && delimiter == ',':
		return d.decodeEvent()
	case d.inArray && delimiter == ']':
		return Event{}, d.expectEOF()
	default:
		return Event{}, errNotEvents
	}
}

// firstEvent reads what follows the opening bracket, which is an event or the end of an empty array.
func (d *eventDecoder) firstEvent() (Event, error) {
	first, err := d.peek()
	if err != nil {
		return Event{}, noEOF(err)
	}

	if first == ']' {
		return d.next()
	}

	return d.decodeEvent()
}

// expectEOF returns io.EOF if only white space is left. Reading to the end is also what verifies the hash.
func (d *eventDecoder) expectEOF() error {
	if _, err := d.peek(); err != nil {
		return err
	}

	return errNotEvents
}

func (d *eventDecoder) decodeEvent() (Event, error) {
	first, err := d.peek()
	if err != nil {
		return Event{}, noEOF(err)
	}

	if first != '{' {
		return Event{}, errNotEvents
	}

	for {
		length := objectLength(d.unread)
		if length > 0 {
			text := d.unread[:length]
			d.unread = d.unread[length:]

			return parseEvent(text)
		}

		if err := d.readMore(); err != nil {
			return Event{}, noEOF(err)
		}
	}
}

// peek skips white space, and returns the next byte without consuming it.
func (d *eventDecoder) peek() (byte, error) {
	for {
		d.unread = bytes.TrimLeft(d.unread, " \t\r\n")
		if len(d.unread) > 0 {
			return d.unread[0], nil
		}

		if err := d.readMore(); err != nil {
			return 0, err
		}
	}
}

// readMore moves the unread bytes to the start of the buffer, and fills the rest of it. It doubles a buffer
// that is too small for one event.
func (d *eventDecoder) readMore() error {
	kept := copy(d.buffer, d.unread)
	if kept >= maxEventSize {
		return errHugeEvent
	}

	if kept == len(d.buffer) {
		d.buffer = slices.Grow(d.buffer, kept)
		d.buffer = d.buffer[:2*kept]
	}

	n, err := readFull(d.in, d.buffer[kept:])
	d.unread = d.buffer[:kept+n]

	// An error that comes with data can wait, because the stream returns it again on the next read.
	if n > 0 {
		return nil
	}

	if !isEOF(err) {
		d.readErr = err
	}

	return err
}

// noEOF turns io.EOF into io.ErrUnexpectedEOF, for the places where the array cannot end.
func noEOF(err error) error {
	if isEOF(err) {
		return io.ErrUnexpectedEOF
	}

	return err
}
