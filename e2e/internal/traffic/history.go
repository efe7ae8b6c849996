package traffic

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"
	"k8s.io/apimachinery/pkg/util/sets"
)

// request reads a key. With write it then sets the key, and with expect too, only if it held that.
// No value is written twice.
type request struct{ key, write, expect string }

func (r request) apply(value string) string {
	if r.write != "" && (r.expect == "" || r.expect == value) {
		return r.write
	}

	return value
}

type operation struct {
	request
	client     int
	start, end time.Time
	// A write that was not answered may have happened, or may yet.
	answered bool
	seen     string
	cluster  uint64
	revision int64
}

// History is a record of requests and their answers.
type History []operation

// writes returns when each write was acknowledged after the given moment, in order.
func (h History) writes(since time.Time) []time.Time {
	var times []time.Time
	for _, op := range h {
		if op.answered && op.write != "" && op.end.After(since) {
			times = append(times, op.end)
		}
	}

	slices.SortFunc(times, time.Time.Compare)

	return times
}

// Writes counts the writes that were acknowledged after the given moment.
func (h History) Writes(since time.Time) int { return len(h.writes(since)) }

// LongestPause is the longest time, between two moments, in which no write was acknowledged.
func (h History) LongestPause(from, to time.Time) time.Duration {
	var longest time.Duration
	for _, next := range h.writes(from) {
		if next.Before(to) {
			longest = max(longest, next.Sub(from))
			from = next
		}
	}

	return max(longest, to.Sub(from))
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

// Lost returns the acknowledged keys that are missing from a Ledger that was read afterwards.
func (h History) Lost(ledger []string) []string {
	present := sets.New(ledger...)
	var lost []string
	for _, op := range h {
		if op.answered && strings.HasPrefix(op.key, ledgerPrefix) && !present.Has(op.key) {
			lost = append(lost, op.key)
		}
	}

	return lost
}

// Until leaves out what a cluster has answered after a revision. It is the history that has to hold, once
// a recovery has kept that revision.
func (h History) Until(cluster string, revision int64) History {
	return slices.DeleteFunc(slices.Clone(h), func(op operation) bool {
		return op.answered && op.clusterID() == cluster && op.revision > revision
	})
}

// Resurrected returns the keys in a Ledger that a cluster had acknowledged only after the revision.
func (h History) Resurrected(ledger []string, cluster string, revision int64) (keys []string) {
	for _, op := range h {
		if op.answered && op.clusterID() == cluster && op.revision > revision && strings.HasPrefix(op.key, ledgerPrefix) && slices.Contains(ledger, op.key) {
			keys = append(keys, op.key)
		}
	}

	return keys
}

// Revisions returns the lowest and the highest that a cluster has answered with.
func (h History) Revisions(cluster string) (lowest, highest int64) {
	lowest = math.MaxInt64
	for _, op := range h {
		if op.answered && op.clusterID() == cluster {
			lowest = min(lowest, op.revision)
			highest = max(highest, op.revision)
		}
	}

	return lowest, highest
}

func (op operation) clusterID() string { return strconv.FormatUint(op.cluster, 16) }

var registerModel = porcupine.Model{
	Init: func() any { return "" },
	Step: func(value, input, _ any) (bool, any) {
		op := input.(operation)
		return !op.answered || op.seen == value, op.apply(value.(string))
	},
	DescribeOperation: func(input, _ any) string {
		op := input.(operation)
		return fmt.Sprintf("%+v saw %q (answered: %t)", op.request, op.seen, op.answered)
	},
}

// Linearizable returns an error unless the history of every register is linearizable. It then also
// draws the offending history in an HTML file at the given path.
func (h History) Linearizable(drawing string) error {
	byKey := h.registers()
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		result, info := porcupine.CheckOperationsVerbose(registerModel, byKey[key], time.Minute)
		if result != porcupine.Ok {
			if err := porcupine.VisualizePath(registerModel, info, drawing); err != nil {
				return fmt.Errorf("the history of %s is %s, and drawing it failed: %w", key, result, err)
			}

			return fmt.Errorf("the history of %s is %s: see %s", key, result, drawing)
		}
	}

	return nil
}

// registers leaves out unanswered requests whose value nobody saw. Every answer shows the value
// before it, so these had no effect that matters, and each would double the search.
func (h History) registers() map[string][]porcupine.Operation {
	seen := sets.New[string]()
	for _, op := range h {
		if op.seen != "" {
			seen.Insert(op.seen)
		}
	}

	byKey := map[string][]porcupine.Operation{}
	for _, op := range h {
		if !strings.HasPrefix(op.key, registerPrefix) || !op.answered && !seen.Has(op.write) {
			continue
		}

		// Differences use the monotonic clock.
		call := op.start.Sub(h[0].start)

		end := op.end.Sub(h[0].start)
		if !op.answered {
			end = math.MaxInt64
		}

		byKey[op.key] = append(byKey[op.key], porcupine.Operation{
			ClientId: op.client,
			Input:    op,
			Call:     int64(call),
			Return:   int64(end),
		})
	}

	return byKey
}
