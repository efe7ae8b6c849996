package sidecar

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

// revisionClock remembers when etcd had which revision. A new leader, or one whose store was out of reach,
// sees events long after they happened, and a restore to a time depends on their stamps.
type revisionClock struct {
	mu      sync.Mutex
	samples []sample
}

// sample says that etcd had a revision from one time until another.
type sample struct {
	revision    int64
	from, until time.Time
}

// mostSamples are over a day's, at the default period.
const mostSamples = 20_000

func (c *revisionClock) note(revision int64, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if revision == 0 {
		return
	}

	if len(c.samples) == mostSamples {
		c.samples = slices.Delete(c.samples, 0, mostSamples/8)
	}

	i, known := c.find(revision)
	if !known {
		c.samples = slices.Insert(c.samples, i, sample{revision: revision, from: at, until: at})
		return
	}

	if at.After(c.samples[i].until) {
		c.samples[i].until = at
	}
}

func (c *revisionClock) find(revision int64) (int, bool) {
	return slices.BinarySearchFunc(c.samples, revision, func(s sample, wanted int64) int { return cmp.Compare(s.revision, wanted) })
}

// between returns two times between which a revision was written. The first is the epoch if nothing is known.
func (c *revisionClock) between(revision int64, now time.Time) (notBefore, notAfter time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()

	notBefore = time.Unix(0, 0).UTC()
	notAfter = now

	i, _ := c.find(revision)
	if i > 0 {
		notBefore = c.samples[i-1].until
	}

	if i < len(c.samples) {
		notAfter = c.samples[i].from
	}

	return notBefore, notAfter
}
