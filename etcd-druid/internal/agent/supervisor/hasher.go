package supervisor

import (
	"context"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
)

// hasher hashes a member's data once for a revision, beside the reports, for which it takes too long.
type hasher struct {
	mu       sync.Mutex
	busy     bool
	revision int64
	hash     string
}

// at is empty until the hash is known.
func (h *hasher) at(ctx context.Context, revision int64, etcd localetcd.Settings) string {
	const limit = 15 * time.Minute
	h.mu.Lock()
	defer h.mu.Unlock()

	if h.revision == revision && h.hash != "" {
		return h.hash
	}

	if h.busy {
		return ""
	}

	h.busy = true
	go func() {
		ctx, cancel := context.WithTimeout(ctx, limit)
		defer cancel()

		// A failure leaves no hash, and the next report tries again.
		hash, _ := etcd.Hash(ctx)
		h.mu.Lock()
		defer h.mu.Unlock()

		h.busy = false
		h.revision = revision
		h.hash = hash
	}()

	return ""
}

// forget is for when the alarm has gone: a compaction may change the hash before the next write does.
func (h *hasher) forget() {
	h.mu.Lock()
	defer h.mu.Unlock()

	h.hash = ""
}
