package format

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
)

var errNoKeyValue = errors.New("an event names no key")

// parseEvent reads one element of a delta. encoding/json would take most of a restore's time, so it
// gets only what is not spelt the way it writes.
func parseEvent(text []byte) (Event, error) {
	if event, ok := parseUsualEvent(text); ok {
		return event, nil
	}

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

func parseUsualEvent(text []byte) (Event, bool) {
	p := parser{rest: text}
	event := Event{KV: &mvccpb.KeyValue{}}
	p.expect(`{"etcdEvent":{`)
	event.Deleted = p.skip(`"type":1,`)
	p.expect(`"kv":{`)
	event.KV.Key = p.bytes(`"key":"`)
	p.failed = p.failed || event.KV.Key == nil
	event.KV.CreateRevision = p.number(`,"create_revision":`)
	event.KV.ModRevision = p.number(`,"mod_revision":`)
	event.KV.Version = p.number(`,"version":`)
	event.KV.Value = p.bytes(`,"value":"`)
	event.KV.Lease = p.number(`,"lease":`)
	p.expect(`}},"time":"`)
	timeErr := event.Time.UnmarshalText(p.quoted())
	event.LeaseTTL = p.number(`,"leaseTTL":`)

	return event, !p.failed && timeErr == nil && string(p.rest) == "}"
}

// parser reads fields in a fixed order. One that is absent is zero.
type parser struct {
	rest   []byte
	failed bool
}

func (p *parser) skip(literal string) bool {
	found := len(p.rest) >= len(literal) && string(p.rest[:len(literal)]) == literal
	if found {
		p.rest = p.rest[len(literal):]
	}

	return found
}

func (p *parser) expect(literal string) { p.failed = !p.skip(literal) || p.failed }

// quoted returns the rest of a string. Neither base64 nor a time has a backslash, so an escape fails later.
func (p *parser) quoted() (text []byte) {
	text, p.rest, _ = bytes.Cut(p.rest, []byte{'"'})
	return text
}

func (p *parser) bytes(label string) []byte {
	if !p.skip(label) {
		return nil
	}

	text := p.quoted()
	value := make([]byte, base64.StdEncoding.DecodedLen(len(text)))
	n, err := base64.StdEncoding.Decode(value, text)

	// base64 passes over line breaks, which JSON forbids.
	p.failed = p.failed || err != nil || base64.StdEncoding.EncodedLen(n) != len(text)

	return value[:n]
}

func (p *parser) number(label string) int64 {
	if !p.skip(label) {
		return 0
	}

	length := 0
	for length < len(p.rest) && '0' <= p.rest[length] && p.rest[length] <= '9' {
		length++
	}

	value, err := strconv.ParseInt(string(p.rest[:length]), 10, 64)
	p.failed = p.failed || err != nil || p.rest[0] == '0'
	p.rest = p.rest[length:]

	return value
}
