package backup

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// revisionClock remembers by when etcd had reached which revision. A new leader, or one whose store was
// out of reach, sees events long after they happened, and a restore to a time depends on their stamps.
type revisionClock struct {
	mu      sync.Mutex
	samples []sample
}

type sample struct {
	revision int64
	at       time.Time
}

const mostSamples = 4096

func (c *revisionClock) note(revision int64, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.samples) - 1; revision == 0 || last >= 0 && revision <= c.samples[last].revision {
		return
	}
	if len(c.samples) == mostSamples {
		c.samples = slices.Delete(c.samples, 0, mostSamples/4)
	}
	c.samples = append(c.samples, sample{revision, at})
}

// when is never before the revision was written, so a restore to a time holds nothing from after it.
func (c *revisionClock) when(revision int64, now time.Time) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	i, _ := slices.BinarySearchFunc(c.samples, revision, func(s sample, r int64) int { return cmp.Compare(s.revision, r) })
	if i == len(c.samples) {
		return now
	}
	return c.samples[i].at
}
