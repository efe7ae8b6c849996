package stocketcd

import (
	"context"
	"fmt"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
)

// In etcd's API, this key and this end of a range together select all keys.
var (
	firstKey   = []byte{0}
	noRangeEnd = []byte{0}
)

// State is every key at one revision, in a form that tests can compare, print and read from JSON.
type State struct {
	Revision int64
	KVs      []KV
}

// KV is one key of a State.
type KV struct {
	Key            []byte
	Value          []byte
	CreateRevision int64 `json:"create_revision"`
	ModRevision    int64 `json:"mod_revision"`
	Version        int64
	Lease          int64
}

// Lines returns a line of text for each key. An empty value and a nil value give the same line.
func (s State) Lines() []string {
	var lines []string

	for _, kv := range s.KVs {
		line := fmt.Sprintf("%q=%q created %d changed %d version %d lease %d",
			kv.Key, kv.Value, kv.CreateRevision, kv.ModRevision, kv.Version, kv.Lease)

		lines = append(lines, line)
	}

	return lines
}

// State returns the keys that this member has at a revision, or its current keys if revision is zero. The
// result's Revision is always the member's current one.
func (e *Etcd) State(ctx context.Context, revision int64) State {
	e.t.Helper()

	response := Call(ctx, e.t, e.Range, &pb.RangeRequest{
		Key:          firstKey,
		RangeEnd:     noRangeEnd,
		Revision:     revision,
		Serializable: true,
	})

	state := State{Revision: response.Header.Revision}

	for _, kv := range response.Kvs {
		state.KVs = append(state.KVs, KV{
			Key:            kv.Key,
			Value:          kv.Value,
			CreateRevision: kv.CreateRevision,
			ModRevision:    kv.ModRevision,
			Version:        kv.Version,
			Lease:          kv.Lease,
		})
	}

	return state
}
