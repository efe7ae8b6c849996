package format

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"hash"
	"io"
	"strconv"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
)

// Event is one change to one key.
type Event struct {
	Deleted bool
	KV      *mvccpb.KeyValue
	// Time is when the backup saw the change.
	Time time.Time
	// NotBefore is set if the backup saw the change late. etcd then wrote it between NotBefore and Time.
	NotBefore time.Time
	// LeaseTTL is the TTL that the key's lease was granted with, in seconds, or zero if that is not known.
	LeaseTTL int64
}

// DeltaWriter writes a delta: a JSON array of events, followed by the SHA-256 of that array. The array is
// byte for byte what encoding/json would write.
type DeltaWriter struct {
	out  io.Writer
	hash hash.Hash

	// pending has not been written to out yet, and flushed counts the bytes that have.
	pending []byte
	flushed int64
	// err is the first failure, or errClosed. Every later call returns it.
	err error
}

// flushSize is how many bytes are collected before they are written.
const flushSize = 32 << 10

var errClosed = errors.New("the delta is closed")

// NewDeltaWriter starts a delta. It does not compress; for that, pass it a writer from Compress.
func NewDeltaWriter(w io.Writer) *DeltaWriter {
	return &DeltaWriter{out: w, hash: sha256.New(), pending: []byte{'['}}
}

// Add appends an event, and keeps no reference to it. After an error, the delta cannot be used.
func (d *DeltaWriter) Add(event Event) error {
	if d.err != nil {
		return d.err
	}

	// Before the first event, the delta has only its opening bracket.
	hasEvents := d.Size() > 1
	if hasEvents {
		d.pending = append(d.pending, ',')
	}

	d.pending, d.err = appendEvent(d.pending, event)
	if d.err != nil {
		return d.err
	}

	if len(d.pending) < flushSize {
		return nil
	}

	d.hash.Write(d.pending)
	d.err = d.flush()

	return d.err
}

// Size returns the length of the delta so far, before compression.
func (d *DeltaWriter) Size() int64 {
	return d.flushed + int64(len(d.pending))
}

// Close ends the array and writes its hash. It leaves the underlying writer open.
func (d *DeltaWriter) Close() error {
	if d.err != nil {
		return d.err
	}

	d.pending = append(d.pending, ']')
	d.hash.Write(d.pending)

	// Sum appends the hash to its argument.
	d.pending = d.hash.Sum(d.pending)

	if err := d.flush(); err != nil {
		d.err = err
		return err
	}

	d.err = errClosed

	return nil
}

func (d *DeltaWriter) flush() error {
	_, err := d.out.Write(d.pending)

	d.flushed += int64(len(d.pending))
	d.pending = d.pending[:0]

	return err
}

// appendEvent appends an event as JSON. parseCanonicalEvent reads the same fields in the same order.
func appendEvent(text []byte, event Event) ([]byte, error) {
	if event.KV == nil {
		return text, errNoKeyValue
	}

	text = append(text, `{"etcdEvent":{`...)
	if event.Deleted {
		text = append(text, `"type":1,`...)
	}

	text = append(text, `"kv":{`...)
	text = appendBytesField(text, `"key":`, event.KV.Key)
	text = appendNumberField(text, `"create_revision":`, event.KV.CreateRevision)
	text = appendNumberField(text, `"mod_revision":`, event.KV.ModRevision)
	text = appendNumberField(text, `"version":`, event.KV.Version)
	text = appendBytesField(text, `"value":`, event.KV.Value)
	text = appendNumberField(text, `"lease":`, event.KV.Lease)
	text = append(text, `}}`...)

	text, err := appendTimeField(text, `"time":`, event.Time)
	if err != nil {
		return nil, err
	}

	if event.LeaseTTL > 0 {
		text = appendNumberField(text, `"leaseTTL":`, event.LeaseTTL)
	}

	if !event.NotBefore.IsZero() {
		text, err = appendTimeField(text, `"notBefore":`, event.NotBefore)
		if err != nil {
			return nil, err
		}
	}

	return append(text, '}'), nil
}

// appendBytesField appends a field in base64. It omits an empty one.
func appendBytesField(text []byte, label string, value []byte) []byte {
	if len(value) == 0 {
		return text
	}

	text = appendLabel(text, label)
	text = append(text, '"')
	text = base64.StdEncoding.AppendEncode(text, value)

	return append(text, '"')
}

// appendNumberField appends a field, unless it is zero.
func appendNumberField(text []byte, label string, value int64) []byte {
	if value == 0 {
		return text
	}

	text = appendLabel(text, label)

	return strconv.AppendInt(text, value, 10)
}

func appendTimeField(text []byte, label string, value time.Time) ([]byte, error) {
	text = appendLabel(text, label)
	text = append(text, '"')

	text, err := value.AppendText(text)
	if err != nil {
		return nil, err
	}

	return append(text, '"'), nil
}

// appendLabel appends a field's name and colon, after a comma unless it is the first field of its object.
func appendLabel(text []byte, label string) []byte {
	isFirstField := text[len(text)-1] == '{'
	if !isFirstField {
		text = append(text, ',')
	}

	return append(text, label...)
}
