package restore

import (
	"encoding/binary"
	"fmt"

	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/server/v3/lease/leasepb"
	"google.golang.org/protobuf/proto"
)

const (
	// noLease is the lease ID of a key that has none.
	noLease = 0
	// defaultLeaseTTL is the TTL, in seconds, for a lease whose own is not known. It gives the lease's holder
	// time to come back and renew it.
	defaultLeaseTTL = 3600
)

// leaseWriter adds the leases that were granted after the full snapshot. etcd would start without them, but
// their keys would never expire.
type leaseWriter struct {
	// defaulted has the IDs of the leases that were given defaultLeaseTTL.
	defaulted map[int64]bool
}

func newLeaseWriter() leaseWriter {
	return leaseWriter{defaulted: map[int64]bool{}}
}

// ensure makes sure that the database has the lease of an event. ttl is zero if the delta does not record it.
func (w leaseWriter) ensure(tx *bolt.Tx, id, ttl int64) error {
	if id == noLease {
		return nil
	}

	bucket, err := tx.CreateBucketIfNotExists(leaseBucket)
	if err != nil {
		return err
	}

	key := leaseKey(id)
	existing := bucket.Get(key)

	if ttl <= 0 {
		if existing != nil {
			return nil
		}

		w.defaulted[id] = true

		return putLease(bucket, key, id, defaultLeaseTTL)
	}

	delete(w.defaulted, id)

	// The TTL is compared because an ID can be granted again, with another TTL.
	if leaseTTL(existing) == ttl {
		return nil
	}

	return putLease(bucket, key, id, ttl)
}

func (w leaseWriter) warnings() []string {
	if len(w.defaulted) == 0 {
		return nil
	}

	warning := fmt.Sprintf("the deltas record no TTL for %d of the leases, which now last one hour", len(w.defaulted))

	return []string{warning}
}

func leaseKey(id int64) []byte {
	return binary.BigEndian.AppendUint64(nil, uint64(id))
}

func putLease(bucket *bolt.Bucket, key []byte, id, ttl int64) error {
	record, err := proto.Marshal(&leasepb.Lease{ID: id, TTL: ttl})
	if err != nil {
		return err
	}

	return bucket.Put(key, record)
}

// leaseTTL returns the TTL in a lease's record, or zero if the record is missing or cannot be read.
func leaseTTL(record []byte) int64 {
	var lease leasepb.Lease
	if err := proto.Unmarshal(record, &lease); err != nil {
		return 0
	}

	return lease.TTL
}

// grantedTTL returns the TTL of a lease in the database. It returns zero for noLease, and for a lease that
// has ended.
func grantedTTL(tx *bolt.Tx, id int64) int64 {
	bucket := tx.Bucket(leaseBucket)
	if id == noLease || bucket == nil {
		return 0
	}

	record := bucket.Get(leaseKey(id))

	return leaseTTL(record)
}
