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
	// NotBefore is set if the backup saw the change late. It was then written at some time between the two.
	NotBefore time.Time
	// LeaseTTL is the seconds that the key's lease was granted for, or zero if that is not known.
	LeaseTTL int64
}

// DeltaWriter writes a delta's content, byte for byte as encoding/json would.
type DeltaWriter struct {
	w       io.Writer
	hash    hash.Hash
	pending []byte
	flushed int64
	err     error
}

const flushSize = 32 << 10

var errClosed = errors.New("the delta is closed")

// NewDeltaWriter starts a delta. The caller compresses it, if at all.
func NewDeltaWriter(w io.Writer) *DeltaWriter {
	return &DeltaWriter{w: w, hash: sha256.New(), pending: []byte{'['}}
}

// Add appends an event, and keeps no reference to it. After an error the delta is of no use.
func (d *DeltaWriter) Add(event Event) error {
	if d.err != nil {
		return d.err
	}

	if d.Size() > 1 {
		d.pending = append(d.pending, ',')
	}

	d.pending, d.err = appendEvent(d.pending, event)
	if d.err == nil && len(d.pending) >= flushSize {
		d.hash.Write(d.pending)
		d.flush()
	}

	return d.err
}

// Size is the number of bytes so far, before compression.
func (d *DeltaWriter) Size() int64 { return d.flushed + int64(len(d.pending)) }

// Close ends the array and writes its hash. It leaves the underlying writer open.
func (d *DeltaWriter) Close() error {
	if d.err != nil {
		return d.err
	}

	d.pending = append(d.pending, ']')
	d.hash.Write(d.pending)
	d.pending = d.hash.Sum(d.pending)
	d.flush()

	if d.err != nil {
		return d.err
	}

	d.err = errClosed

	return nil
}

func (d *DeltaWriter) flush() {
	_, d.err = d.w.Write(d.pending)
	d.flushed += int64(len(d.pending))
	d.pending = d.pending[:0]
}

func appendEvent(text []byte, event Event) ([]byte, error) {
	if event.KV == nil {
		return text, errNoKeyValue
	}

	text = append(text, `{"etcdEvent":{`...)
	if event.Deleted {
		text = append(text, `"type":1,`...)
	}

	text = append(text, `"kv":{`...)
	text = appendBytes(text, `"key":`, event.KV.Key)
	text = appendNumber(text, `"create_revision":`, event.KV.CreateRevision)
	text = appendNumber(text, `"mod_revision":`, event.KV.ModRevision)
	text = appendNumber(text, `"version":`, event.KV.Version)
	text = appendBytes(text, `"value":`, event.KV.Value)
	text = appendNumber(text, `"lease":`, event.KV.Lease)
	text, err := event.Time.AppendText(append(text, `}},"time":"`...))
	if err != nil {
		return nil, err
	}

	text = appendNumber(append(text, '"'), `"leaseTTL":`, max(event.LeaseTTL, 0))

	if !event.NotBefore.IsZero() {
		text, err = event.NotBefore.AppendText(append(text, `,"notBefore":"`...))
		if err != nil {
			return nil, err
		}

		text = append(text, '"')
	}

	return append(text, '}'), nil
}

func appendBytes(text []byte, label string, value []byte) []byte {
	if len(value) == 0 {
		return text
	}

	return append(base64.StdEncoding.AppendEncode(append(appendLabel(text, label), '"'), value), '"')
}

func appendNumber(text []byte, label string, value int64) []byte {
	if value == 0 {
		return text
	}

	return strconv.AppendInt(appendLabel(text, label), value, 10)
}

func appendLabel(text []byte, label string) []byte {
	if text[len(text)-1] != '{' {
		text = append(text, ',')
	}

	return append(text, label...)
}
