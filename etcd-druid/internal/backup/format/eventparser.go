package format

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
)

// parseEvent parses one element of a delta. encoding/json would take most of a restore's time, so it is used
// only for the events that the fast parser does not accept.
func parseEvent(text []byte) (Event, error) {
	if event, ok := parseCanonicalEvent(text); ok {
		return event, nil
	}

	return unmarshalEvent(text)
}

// unmarshalEvent parses an event in any form of JSON.
func unmarshalEvent(text []byte) (Event, error) {
	var entry struct {
		EtcdEvent struct {
			Type mvccpb.Event_EventType `json:"type"`
			KV   *mvccpb.KeyValue       `json:"kv"`
		} `json:"etcdEvent"`
		Time      time.Time `json:"time"`
		LeaseTTL  int64     `json:"leaseTTL"`
		NotBefore time.Time `json:"notBefore"`
	}

	if err := json.Unmarshal(text, &entry); err != nil {
		return Event{}, fmt.Errorf("an event cannot be read: %w", err)
	}

	change := entry.EtcdEvent
	if change.KV == nil {
		return Event{}, errNoKeyValue
	}

	if change.Type != mvccpb.Event_PUT && change.Type != mvccpb.Event_DELETE {
		return Event{}, fmt.Errorf("an event has the unknown type %d", change.Type)
	}

	return Event{
		Deleted:   change.Type == mvccpb.Event_DELETE,
		KV:        change.KV,
		Time:      entry.Time,
		NotBefore: entry.NotBefore,
		LeaseTTL:  entry.LeaseTTL,
	}, nil
}

// parseCanonicalEvent is the fast parser. It accepts an event only in the exact form that encoding/json writes,
// and returns false for any other. It also leaves out rare cases: an empty key, a negative number and notBefore.
func parseCanonicalEvent(text []byte) (Event, bool) {
	parser := fieldParser{rest: text}
	event := Event{KV: &mvccpb.KeyValue{}}

	parser.expect(`{"etcdEvent":{`)
	event.Deleted = parser.accept(`"type":1,`)
	parser.expect(`"kv":{`)

	event.KV.Key = parser.bytesField(`"key":"`)
	if event.KV.Key == nil {
		return Event{}, false
	}

	event.KV.CreateRevision = parser.numberField(`,"create_revision":`)
	event.KV.ModRevision = parser.numberField(`,"mod_revision":`)
	event.KV.Version = parser.numberField(`,"version":`)
	event.KV.Value = parser.bytesField(`,"value":"`)
	event.KV.Lease = parser.numberField(`,"lease":`)

	parser.expect(`}},"time":"`)
	timeText := parser.restOfString()

	if err := event.Time.UnmarshalText(timeText); err != nil {
		return Event{}, false
	}

	event.LeaseTTL = parser.numberField(`,"leaseTTL":`)

	if parser.failed || string(parser.rest) != "}" {
		return Event{}, false
	}

	return event, true
}

// fieldParser reads JSON fields in a fixed order. An absent field has its zero value. After a mismatch it
// sets failed and continues, so the caller needs to check only once.
type fieldParser struct {
	rest   []byte
	failed bool
}

// accept consumes the literal if it comes next, and reports whether it did.
func (p *fieldParser) accept(literal string) bool {
	// A conversion that is only compared does not allocate.
	found := len(p.rest) >= len(literal) && string(p.rest[:len(literal)]) == literal
	if found {
		p.rest = p.rest[len(literal):]
	}

	return found
}

// expect consumes a literal that must come next.
func (p *fieldParser) expect(literal string) {
	found := p.accept(literal)
	if !found {
		p.failed = true
	}
}

// restOfString consumes a string whose opening quote has been read. It does not handle escapes: neither base64
// nor a time can contain a backslash, so an escape fails when the string is decoded.
func (p *fieldParser) restOfString() []byte {
	text, rest, _ := bytes.Cut(p.rest, []byte{'"'})
	p.rest = rest

	return text
}

// bytesField consumes an optional field in base64. The label includes the value's opening quote.
func (p *fieldParser) bytesField(label string) []byte {
	present := p.accept(label)
	if !present {
		return nil
	}

	text := p.restOfString()
	value := make([]byte, base64.StdEncoding.DecodedLen(len(text)))

	// The length is compared because the base64 decoder skips line breaks, which JSON forbids in a string.
	n, err := base64.StdEncoding.Decode(value, text)
	if err != nil || base64.StdEncoding.EncodedLen(n) != len(text) {
		p.failed = true
	}

	return value[:n]
}

// numberField consumes an optional field that holds a positive integer.
func (p *fieldParser) numberField(label string) int64 {
	present := p.accept(label)
	if !present {
		return 0
	}

	length := 0
	for length < len(p.rest) && isDigit(p.rest[length]) {
		length++
	}

	digits := p.rest[:length]
	p.rest = p.rest[length:]

	// JSON forbids a leading zero, which ParseInt accepts.
	value, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil || digits[0] == '0' {
		p.failed = true
	}

	return value
}

func isDigit(character byte) bool {
	return '0' <= character && character <= '9'
}
