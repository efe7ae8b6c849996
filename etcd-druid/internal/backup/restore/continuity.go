package restore

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"

	bolt "go.etcd.io/bbolt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// conflictError means that two files do not belong to one history.
type conflictError struct {
	base, delta format.File
	revision    int64
}

func (e conflictError) Error() string {
	return fmt.Sprintf(
		"%s and %s are not of the same cluster: they disagree at revision %d",
		e.base.Key(), e.delta.Key(), e.revision)
}

// life is how a key stands: the revision that created it, and how often it has been written since. The zero
// value is a key that does not exist.
type life struct{ created, version int64 }

// anyLife is what a deletion needs.
var anyLife = life{created: -1}

func lifeBefore(event format.Event) life {
	switch {
	case event.Deleted:
		return anyLife
	case event.KV.Version <= 1:
		return life{}
	}

	return life{created: event.KV.CreateRevision, version: event.KV.Version - 1}
}

func lifeAfter(event format.Event) life {
	if event.Deleted {
		return life{}
	}

	return life{created: event.KV.CreateRevision, version: event.KV.Version}
}

func (needed life) isMetBy(found life) bool {
	if needed == anyLife {
		return found != life{}
	}

	return needed == found
}

// keyHash stands for a key, which can be long.
type keyHash [2]uint64

var keySeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func hashKey(key []byte) keyHash {
	return keyHash{maphash.Bytes(keySeeds[0], key), maphash.Bytes(keySeeds[1], key)}
}

// continuity checks that deltas continue a database. Its memory grows with the keys that they touch, and not
// with the database.
type continuity map[keyHash]trail

// trail is what the deltas have done to one key.
type trail struct {
	// needs is how the database must have had the key for its first change, which came at revision first.
	needs life
	first int64
	now   life
}

// follow reports whether an event continues the key's earlier events.
func (c continuity) follow(event format.Event) bool {
	hash := hashKey(event.KV.Key)

	known, touched := c[hash]
	if !touched {
		known = trail{needs: lifeBefore(event), first: event.KV.ModRevision}
	}

	if touched && !lifeBefore(event).isMetBy(known.now) {
		return false
	}

	known.now = lifeAfter(event)
	c[hash] = known

	return true
}

// firstConflict is the first revision that does not continue the records up to base, or zero. It uses c up.
func (c continuity) firstConflict(records *bolt.Bucket, base int64) int64 {
	var conflict int64
	judge := func(known trail, found life) {
		if !known.needs.isMetBy(found) && (conflict == 0 || known.first < conflict) {
			conflict = known.first
		}
	}

	// Going backwards, a key's first record is the one that counts.
	cursor := records.Cursor()
	cursor.Seek(appendRevision(nil, base+1, 0))

	for revision, record := cursor.Prev(); revision != nil && len(c) > 0; revision, record = cursor.Prev() {
		key, found := skimRecord(record)

		hash := hashKey(key)
		if known, touched := c[hash]; touched {
			judge(known, found)
			delete(c, hash)
		}
	}

	for _, known := range c {
		judge(known, life{})
	}

	return conflict
}

// skimRecord reads an mvccpb.KeyValue without touching its value. A deletion's record has only the key.
func skimRecord(record []byte) (key []byte, found life) {
	const (
		keyField     = 1
		createdField = 2
		versionField = 4
	)

	for len(record) > 0 {
		field, kind, tagLength := protowire.ConsumeTag(record)
		if tagLength < 0 || field > versionField {
			break
		}

		record = record[tagLength:]

		number, _ := protowire.ConsumeVarint(record)
		switch field {
		case keyField:
			key, _ = protowire.ConsumeBytes(record)
		case createdField:
			found.created = int64(number)
		case versionField:
			found.version = int64(number)
		}

		length := protowire.ConsumeFieldValue(field, kind, record)
		if length < 0 {
			break
		}

		record = record[length:]
	}

	return key, found
}

// checkWitness holds a full snapshot against a delta that comes before it. That finds another cluster's
// snapshot even if the deltas after it touch only new keys, or there are none.
func (h *history) checkWitness(ctx context.Context, bucket store.Bucket, base, witness format.File) error {
	compacted := compaction(h.tx)

	var conflict int64
	until := min(witness.Last, h.head)
	err := readRevisions(ctx, bucket, witness, witness.First-1, until, func(event format.Event, sub int64) error {
		revision := event.KV.ModRevision

		place := appendRevision(nil, revision, sub)
		if event.Deleted {
			place = append(place, tombstoneMark)
		}

		record := h.keys.Get(place)
		key, found := skimRecord(record)
		agrees := bytes.Equal(key, event.KV.Key) && found == lifeAfter(event)
		forgotten := record == nil && revision <= compacted

		if !agrees && !forgotten && conflict == 0 {
			conflict = revision
		}

		return nil
	})

	switch {
	case errors.Is(err, format.ErrDamaged):
		// It proves nothing, and the restore does not need it.
		return nil
	case err != nil:
		return err
	case conflict > 0:
		return conflictError{base: base, delta: witness, revision: conflict}
	}

	return nil
}
