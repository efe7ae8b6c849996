package sidecar

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

const (
	// maxSamples covers more than a day, at the default period between two checks of etcd.
	maxSamples = 20_000
	// samplesDroppedAtOnce makes it rare that the remaining samples have to be moved.
	samplesDroppedAtOnce = maxSamples / 8
)

// revisionClock remembers when etcd had which revision. etcd's events carry no time, and a restore to a point in time
// needs one. The time of arrival is not enough: a new leader, or one whose store was unreachable, receives events long
// after they happened.
type revisionClock struct {
	// mu guards samples. Every goroutine that checks etcd's role adds to them.
	mu sync.Mutex
	// samples are sorted by revision.
	samples []sample
}

// sample says when etcd was first and last seen at a revision.
type sample struct {
	revision  int64
	firstSeen time.Time
	lastSeen  time.Time
}

// record notes that etcd had a revision at a time. It ignores revision zero, which means that etcd did not answer.
func (c *revisionClock) record(revision int64, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()

	if revision == 0 {
		return
	}

	if len(c.samples) == maxSamples {
		c.samples = slices.Delete(c.samples, 0, samplesDroppedAtOnce)
	}

	i, known := c.search(revision)
	if !known {
		c.samples = slices.Insert(c.samples, i, sample{revision: revision, firstSeen: at, lastSeen: at})
		return
	}

	if at.After(c.samples[i].lastSeen) {
		c.samples[i].lastSeen = at
	}
}

// between returns two times between which a revision was written. Without samples, they are the Unix epoch and now.
func (c *revisionClock) between(revision int64, now time.Time) (notBefore, notAfter time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()

	i, _ := c.search(revision)

	notBefore = time.Unix(0, 0).UTC()
	if i > 0 {
		notBefore = c.samples[i-1].lastSeen
	}

	notAfter = now
	if i < len(c.samples) {
		notAfter = c.samples[i].firstSeen
	}

	return notBefore, notAfter
}

// search returns the index of the first sample at or above a revision, and whether it is that revision's own. The
// caller must hold c.mu.
func (c *revisionClock) search(revision int64) (int, bool) {
	return slices.BinarySearchFunc(c.samples, revision, func(candidate sample, wanted int64) int {
		return cmp.Compare(candidate.revision, wanted)
	})
}
