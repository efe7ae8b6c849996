package backupdata

import (
	"fmt"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// History is a model of what a cluster has written.
type History struct {
	// Head is the current revision, and Now is when it was written.
	Head int64
	Now  time.Time
	// Step is the time from one revision to the next.
	Step   time.Duration
	Events []format.Event

	// current has the keys that exist at Head.
	current map[string]*mvccpb.KeyValue
}

// Change is a put or a deletion of one key.
type Change struct {
	Key   string
	Value string
	// Delete deletes the key if it exists. Otherwise the change is a put, so that it always makes an event.
	Delete bool
	Lease  int64
	// TTL is what the backup records as the lease's TTL.
	TTL int64
}

// NewHistory returns the history of a new cluster, which writes one revision a minute.
func NewHistory() *History {
	return &History{
		Head: 1,
		Now:  time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC),
		Step: time.Minute,
	}
}

// Commit writes one revision.
func (h *History) Commit(changes ...Change) {
	h.Head++
	h.Now = h.Now.Add(h.Step)

	for _, change := range changes {
		h.add(h.eventFor(change))
	}
}

// eventFor returns the event that etcd would report for a change at Head.
func (h *History) eventFor(change Change) format.Event {
	kv := &mvccpb.KeyValue{Key: []byte(change.Key), ModRevision: h.Head}
	event := format.Event{KV: kv, Time: h.Now, LeaseTTL: change.TTL}

	previous, exists := h.current[change.Key]
	if change.Delete && exists {
		event.Deleted = true
		return event
	}

	kv.Value = []byte(change.Value)
	kv.Lease = change.Lease
	kv.CreateRevision = h.Head
	kv.Version = 1

	if exists {
		kv.CreateRevision = previous.CreateRevision
		kv.Version = previous.Version + 1
	}

	return event
}

func (h *History) add(event format.Event) {
	h.Events = append(h.Events, event)

	if h.current == nil {
		h.current = map[string]*mvccpb.KeyValue{}
	}

	key := string(event.KV.Key)
	if event.Deleted {
		delete(h.current, key)
	} else {
		h.current[key] = event.KV
	}
}

// WriteUntil writes one of seven keys in each revision, until Head is the given revision. It returns h.
func (h *History) WriteUntil(revision int64) *History {
	const distinctKeys = 7

	for h.Head < revision {
		h.Commit(Change{
			Key:   fmt.Sprint("key", h.Head%distinctKeys),
			Value: fmt.Sprint("written after ", h.Now),
		})
	}

	return h
}

// Restored returns the history of a cluster that was restored from the revision kept, and bumped to first.
func (h *History) Restored(kept, first int64, began time.Time) *History {
	restored := &History{Head: first, Now: began, Step: h.Step}
	for _, event := range h.Between(0, kept) {
		restored.add(event)
	}

	// An event without a key stands for the bump.
	bump := format.Event{KV: &mvccpb.KeyValue{ModRevision: first}, Time: began}
	restored.Events = append(restored.Events, bump)

	return restored
}

// Between returns the events of the revisions from first to last, in a new slice.
func (h *History) Between(first, last int64) []format.Event {
	events := []format.Event{}

	for _, event := range h.Events {
		if first <= event.KV.ModRevision && event.KV.ModRevision <= last {
			events = append(events, event)
		}
	}

	return events
}

// Time returns when a revision was written.
func (h *History) Time(revision int64) time.Time {
	stepsBeforeHead := h.Head - revision

	return h.Now.Add(-time.Duration(stepsBeforeHead) * h.Step)
}

// Records returns what the bucket "key" of etcd's database holds at a revision.
func (h *History) Records(revision int64) map[string]string {
	const tombstoneMark = "t"

	records := map[string]string{}
	nextSubRevision := map[int64]int64{}

	for _, event := range h.Between(0, revision) {
		modRevision := event.KV.ModRevision
		key := RevisionKey(modRevision, nextSubRevision[modRevision])
		nextSubRevision[modRevision]++

		isBump := event.KV.Key == nil

		switch {
		case event.Deleted:
			records[key+tombstoneMark] = encodeRecord(&mvccpb.KeyValue{Key: event.KV.Key})
		case isBump:
			records[key] = ""
		default:
			records[key] = encodeRecord(event.KV)
		}
	}

	return records
}

func encodeRecord(kv *mvccpb.KeyValue) string {
	// A message of only bytes and numbers cannot fail to be marshalled.
	record, _ := proto.Marshal(kv)

	return string(record)
}
