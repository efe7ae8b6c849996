package traffic

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
)

// request reads a key, and may then write it.
type request struct {
	key string
	// write is the key's new value. It is empty for a read. No value is written twice.
	write string
	// expect, if set, makes the write depend on the key having this value.
	expect string
}

// apply returns the value that a key has after the request, given its value before.
func (r request) apply(value string) string {
	if r.write == "" {
		return value
	}

	if r.expect != "" && r.expect != value {
		return value
	}

	return r.write
}

// operation is a request with its outcome.
type operation struct {
	request

	client     int
	start, end time.Time

	// answered is false if the request failed or timed out. Such a write may have happened, or may still happen.
	answered bool
	// seen is the value that the key had just before the request.
	seen     string
	cluster  uint64
	revision int64
}

func (op operation) clusterID() string { return strconv.FormatUint(op.cluster, 16) }

func (op operation) isAcknowledgedWrite() bool { return op.answered && op.write != "" }

func (op operation) isLedgerEntry() bool { return strings.HasPrefix(op.key, ledgerPrefix) }

func (op operation) answeredBy(cluster string) bool { return op.answered && op.clusterID() == cluster }

func (op operation) answeredAfter(cluster string, revision int64) bool {
	return op.answeredBy(cluster) && op.revision > revision
}

// History is a record of requests and their answers.
type History []operation

// writeTimes returns when each write was acknowledged after the given moment, in order.
func (h History) writeTimes(since time.Time) []time.Time {
	var times []time.Time
	for _, op := range h {
		if op.isAcknowledgedWrite() && op.end.After(since) {
			times = append(times, op.end)
		}
	}

	slices.SortFunc(times, time.Time.Compare)

	return times
}

// Writes counts the writes that were acknowledged after the given moment.
func (h History) Writes(since time.Time) int { return len(h.writeTimes(since)) }

// LongestPause returns the longest time between from and to in which no write was acknowledged.
func (h History) LongestPause(from, to time.Time) time.Duration {
	var longest time.Duration

	previous := from

	for _, next := range h.writeTimes(from) {
		if next.Before(to) {
			longest = max(longest, next.Sub(previous))
			previous = next
		}
	}

	return max(longest, to.Sub(previous))
}

// Clusters returns the IDs, in hexadecimal, of the clusters that answered.
func (h History) Clusters() []string {
	ids := sets.New[string]()
	for _, op := range h {
		if op.answered {
			ids.Insert(op.clusterID())
		}
	}

	return sets.List(ids)
}

// Lost returns the acknowledged ledger keys that are missing from a ledger that was read afterwards.
func (h History) Lost(ledger []string) []string {
	present := sets.New(ledger...)

	var lost []string

	for _, op := range h {
		acknowledged := op.answered && op.isLedgerEntry()
		if acknowledged && !present.Has(op.key) {
			lost = append(lost, op.key)
		}
	}

	return lost
}

// Until returns the history without what a cluster answered after a revision. This is the history that must still
// hold after a recovery has gone back to that revision.
func (h History) Until(cluster string, revision int64) History {
	return slices.DeleteFunc(slices.Clone(h), func(op operation) bool {
		return op.answeredAfter(cluster, revision)
	})
}

// NotRolledBack returns the keys in a ledger that a cluster acknowledged after a revision. There must be none after
// a recovery has gone back to that revision.
func (h History) NotRolledBack(ledger []string, cluster string, revision int64) []string {
	var keys []string

	for _, op := range h {
		addedLater := op.isLedgerEntry() && op.answeredAfter(cluster, revision)
		if addedLater && slices.Contains(ledger, op.key) {
			keys = append(keys, op.key)
		}
	}

	return keys
}

// Revisions returns the lowest and the highest revision that a cluster has answered with.
func (h History) Revisions(cluster string) (lowest, highest int64) {
	lowest = math.MaxInt64

	for _, op := range h {
		if op.answeredBy(cluster) {
			lowest = min(lowest, op.revision)
			highest = max(highest, op.revision)
		}
	}

	return lowest, highest
}
