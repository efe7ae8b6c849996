package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
)

const hashTimeout = 15 * time.Minute

// hasher computes the hash of a member's data once for each revision. The operator compares the members' hashes
// during a CORRUPT alarm. Hashing takes too long for a report to wait, so it runs in a goroutine.
type hasher struct {
	// mu guards the other fields. It is not held while etcd computes the hash, so a report never waits for that.
	mu sync.Mutex
	// busy keeps concurrent reports from starting more than one computation.
	busy     bool
	revision int64
	hash     string
}

// hashAt returns the hash for this revision. If that is not known yet, it starts computing it and returns "".
func (h *hasher) hashAt(ctx context.Context, revision int64, etcd localetcd.Settings) string {
	h.mu.Lock()
	defer h.mu.Unlock()

	if h.revision == revision && h.hash != "" {
		return h.hash
	}

	if !h.busy {
		h.busy = true
		go h.compute(ctx, revision, etcd)
	}

	return ""
}

func (h *hasher) compute(ctx context.Context, revision int64, etcd localetcd.Settings) {
	ctx, cancel := context.WithTimeout(ctx, hashTimeout)
	defer cancel()

	// A failure leaves the hash empty, so the next report tries again.
	hash, _ := etcd.Hash(ctx)

	h.mu.Lock()
	defer h.mu.Unlock()

	h.busy = false
	h.revision = revision
	h.hash = hash
}

// forget drops the hash when the alarm is over. A compaction can then change the hash without changing the revision.
func (h *hasher) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()

	h.hash = ""
}
