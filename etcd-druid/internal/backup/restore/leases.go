package restore

import (
	"encoding/binary"
	"fmt"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/lease/leasepb"
	"google.golang.org/protobuf/proto"
)

// inventedTTL, in seconds, gives a lease's holder time to come back and renew it.
const inventedTTL = 3600

// leases adds those that were granted after the full snapshot. etcd would start without them, and
// then never expire their keys.
type leases struct{ invented map[int64]bool }

// grant makes sure of the lease that a key is put with. ttl is zero if the delta does not record it.
func (l leases) grant(tx *bolt.Tx, id, ttl int64) error {
	if id == 0 {
		return nil
	}

	bucket, err := tx.CreateBucketIfNotExists(leaseBucket)
	if err != nil {
		return err
	}

	key := binary.BigEndian.AppendUint64(nil, uint64(id))
	record := bucket.Get(key)
	switch {
	case ttl > 0:
		delete(l.invented, id)

		// An ID can be granted again, for another time.
		if known := (&leasepb.Lease{}); proto.Unmarshal(record, known) == nil && known.TTL == ttl {
			return nil
		}
	case record != nil:
		return nil
	default:
		l.invented[id] = true
		ttl = inventedTTL
	}

	record, err = proto.Marshal(&leasepb.Lease{ID: id, TTL: ttl})
	if err != nil {
		return err
	}

	return bucket.Put(key, record)
}

func (l leases) warnings() []string {
	if len(l.invented) == 0 {
		return nil
	}

	return []string{fmt.Sprintf(
		"the deltas record no TTL for %d of the leases, which now last one hour", len(l.invented))}
}
