package backupdata

import (
	"fmt"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// History is a model of what a cluster has written.
type History struct {
	Head int64
	// Now is when the head was written, and Step the time from one revision to the next.
	Now    time.Time
	Step   time.Duration
	Events []format.Event
	live   map[string]*mvccpb.KeyValue
}

// Change is a put or, of a key that exists, a delete.
type Change struct {
	Key, Value string
	Delete     bool
	Lease, TTL int64
}

// NewHistory is that of a new cluster, which writes a revision a minute.
func NewHistory() *History {
	return &History{Head: 1, Now: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC), Step: time.Minute}
}

// Commit writes one revision.
func (h *History) Commit(changes ...Change) {
	h.Head = h.Head + 1
	h.Now = h.Now.Add(h.Step)
	for _, change := range changes {
		kv := &mvccpb.KeyValue{Key: []byte(change.Key), ModRevision: h.Head}
		old := h.live[change.Key]
		deleted := change.Delete && old != nil
		if !deleted {
			kv.Value = []byte(change.Value)
			kv.Lease = change.Lease
			kv.Version = old.GetVersion() + 1
			kv.CreateRevision = h.Head
			if old != nil {
				kv.CreateRevision = old.CreateRevision
			}
		}

		h.record(format.Event{Deleted: deleted, KV: kv, Time: h.Now, LeaseTTL: change.TTL})
	}
}

// Until writes a key in each revision up to one.
func (h *History) Until(revision int64) *History {
	for h.Head < revision {
		h.Commit(Change{Key: fmt.Sprint("key", h.Head%7), Value: fmt.Sprint("written after ", h.Now)})
	}

	return h
}

func (h *History) record(event format.Event) {
	if h.live == nil {
		h.live = map[string]*mvccpb.KeyValue{}
	}

	h.Events = append(h.Events, event)
	h.live[string(event.KV.Key)] = event.KV
	if event.Deleted {
		delete(h.live, string(event.KV.Key))
	}
}

// Restored is the history of a cluster that begins with one revision of this, bumped to another.
func (h *History) Restored(kept, first int64, began time.Time) *History {
	next := &History{Head: first, Now: began, Step: h.Step}
	for _, event := range h.Between(0, kept) {
		next.record(event)
	}

	next.Events = append(next.Events, format.Event{KV: &mvccpb.KeyValue{ModRevision: first}, Time: began})

	return next
}

// Between returns the events of these revisions and those between them.
func (h *History) Between(first, last int64) []format.Event {
	return slices.DeleteFunc(slices.Clone(h.Events), func(e format.Event) bool { return e.KV.ModRevision < first || e.KV.ModRevision > last })
}

// Time is when a revision was written.
func (h *History) Time(revision int64) time.Time {
	return h.Now.Add(time.Duration(revision-h.Head) * h.Step)
}

// Records is the bucket key of etcd's database at a revision.
func (h *History) Records(revision int64) map[string]string {
	records := map[string]string{}
	subs := map[int64]int64{}
	for _, event := range h.Between(0, revision) {
		key := RevisionKey(event.KV.ModRevision, subs[event.KV.ModRevision])
		kv := event.KV
		subs[event.KV.ModRevision]++

		if event.Deleted {
			key = key + "t"
			kv = &mvccpb.KeyValue{Key: kv.Key}
		} else if kv.Key == nil {
			kv = nil
		}

		value, _ := proto.Marshal(kv)
		records[key] = string(value)
	}

	return records
}
