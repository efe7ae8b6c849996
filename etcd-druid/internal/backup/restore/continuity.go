package restore

import (
	"bytes"
	"context"
	"errors"
	"hash/maphash"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// keyState is the revision that created a key, and its version. The zero value is a key that does not exist.
//
// An event says what state its key had before. If a full snapshot or an earlier event shows another state, the
// files come from different clusters.
type keyState struct {
	createRevision int64
	version        int64
}

// anyExistingKey is the state that a deletion requires. A deletion records neither revision nor version.
var anyExistingKey = keyState{createRevision: -1}

// stateBefore returns the state that an event requires of its key.
func stateBefore(event format.Event) keyState {
	if event.Deleted {
		return anyExistingKey
	}

	createsKey := event.KV.Version <= 1
	if createsKey {
		return keyState{}
	}

	return keyState{createRevision: event.KV.CreateRevision, version: event.KV.Version - 1}
}

// stateAfter returns the state in which an event leaves its key.
func stateAfter(event format.Event) keyState {
	if event.Deleted {
		return keyState{}
	}

	return keyState{createRevision: event.KV.CreateRevision, version: event.KV.Version}
}

func (s keyState) satisfies(required keyState) bool {
	if required == anyExistingKey {
		return s != keyState{}
	}

	return s == required
}

// keyHash replaces a key in memory, because keys can be long. It has 128 bits, so that keys do not collide.
type keyHash [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func hashKey(key []byte) keyHash {
	return keyHash{maphash.Bytes(keySeeds[0], key), maphash.Bytes(keySeeds[1], key)}
}

// continuityCheck checks that deltas continue a full snapshot. Its memory grows with the number of keys that
// the deltas change, not with the size of the database.
type continuityCheck map[keyHash]keyChanges

// keyChanges sums up the events of one key.
type keyChanges struct {
	// firstRevision is that of the key's first event, and required is the state that this event requires of
	// the full snapshot.
	firstRevision int64
	required      keyState
	// current is the state after the last event.
	current keyState
}

// add records an event. It returns false, and records nothing, if the event contradicts its key's previous one.
func (c continuityCheck) add(event format.Event) bool {
	hash := hashKey(event.KV.Key)
	required := stateBefore(event)

	changes, seen := c[hash]
	if seen && !changes.current.satisfies(required) {
		return false
	}

	if !seen {
		changes = keyChanges{firstRevision: event.KV.ModRevision, required: required}
	}

	changes.current = stateAfter(event)
	c[hash] = changes

	return true
}

// firstConflictWithBase returns the first revision whose event contradicts the records up to baseRevision, or
// zero if there is none. It removes entries from c, so it can be called only once.
func (c continuityCheck) firstConflictWithBase(records *bolt.Bucket, baseRevision int64) int64 {
	var conflict int64

	// The cursor goes backwards from the base, so the first record that it finds for a key is that key's latest.
	cursor := records.Cursor()
	cursor.Seek(revisionKey(baseRevision + 1))

	for len(c) > 0 {
		position, record := cursor.Prev()
		if position == nil {
			break
		}

		key, state := parseRecordState(record)
		hash := hashKey(key)

		changes, changed := c[hash]
		if !changed {
			continue
		}

		if !state.satisfies(changes.required) {
			conflict = earliestRevision(conflict, changes.firstRevision)
		}

		delete(c, hash)
	}

	// The remaining keys are not in the full snapshot.
	var absent keyState

	for _, changes := range c {
		if !absent.satisfies(changes.required) {
			conflict = earliestRevision(conflict, changes.firstRevision)
		}
	}

	return conflict
}

// earliestRevision returns the lower of two revisions, where zero means none.
func earliestRevision(a, b int64) int64 {
	switch {
	case a == 0:
		return b
	case b == 0:
		return a
	default:
		return min(a, b)
	}
}

// parseRecordState reads the first fields of an encoded mvccpb.KeyValue. It stops before the value, and copies
// nothing. The record of a deletion has only the key, so its state is zero.
func parseRecordState(record []byte) ([]byte, keyState) {
	// These are the protobuf field numbers of mvccpb.KeyValue.
	const (
		keyField            = 1
		createRevisionField = 2
		versionField        = 4
	)

	var (
		key   []byte
		state keyState
	)

	for len(record) > 0 {
		// protowire reports malformed input as a negative length.
		field, wireType, tagLength := protowire.ConsumeTag(record)
		if tagLength < 0 || field > versionField {
			break
		}

		record = record[tagLength:]

		switch field {
		case keyField:
			key, _ = protowire.ConsumeBytes(record)
		case createRevisionField:
			number, _ := protowire.ConsumeVarint(record)
			state.createRevision = int64(number)
		case versionField:
			number, _ := protowire.ConsumeVarint(record)
			state.version = int64(number)
		}

		valueLength := protowire.ConsumeFieldValue(field, wireType, record)
		if valueLength < 0 {
			break
		}

		record = record[valueLength:]
	}

	return key, state
}

// compareWithPrecedingDelta checks that the full snapshot holds the events of a delta that comes before it. That
// detects a snapshot from another cluster even if the deltas after it change only new keys, or there are none.
func (a *appender) compareWithPrecedingDelta(ctx context.Context, bucket store.Bucket, base, delta format.File) error {
	compacted := compactedRevision(a.tx)

	var conflict int64

	compare := func(event format.Event, subRevision int64) error {
		revision := event.KV.ModRevision

		position := appendRevisionKey(nil, revision, subRevision)
		if event.Deleted {
			position = append(position, tombstoneMark)
		}

		record := a.keys.Get(position)

		wasCompacted := record == nil && revision <= compacted
		if wasCompacted {
			return nil
		}

		key, state := parseRecordState(record)

		agrees := bytes.Equal(key, event.KV.Key) && state == stateAfter(event)
		if !agrees && conflict == 0 {
			conflict = revision
		}

		return nil
	}

	err := readDeltaRange(ctx, bucket, delta, delta.First-1, min(delta.Last, a.head), compare)
	if errors.Is(err, format.ErrDamaged) {
		// A damaged delta proves nothing, and the restore does not need this one.
		return nil
	}
	if err != nil {
		return err
	}

	if conflict > 0 {
		return conflictError{base: base, delta: delta, revision: conflict}
	}

	return nil
}
