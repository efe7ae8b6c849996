package scheduled

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	bolt "go.etcd.io/bbolt"
)

// fingerprint is a sample of a database's changes. It maps a change's position in the history to a digest of that
// change, both in hexadecimal.
//
// etcd never rewrites a change, and only removes some by compaction. A fingerprint therefore shows whether a later
// database continues this one. A cluster ID cannot show that: it changes with a restore, and it is the same again
// when a cluster is wiped and created with the same members.
//
// Fingerprints are stored, so the way in which positions and digests are computed must not change.
type fingerprint map[string]string

const (
	// A fingerprint has the oldest changes, which are the most likely to stay, and samples from the whole history.
	oldestSamples = 64
	spreadSamples = 256

	// positionLength is the length of a change's key in etcd's database, without the mark of a deletion.
	positionLength = 17
	digestLength   = 8
)

// relation is how a database relates to the fingerprint of an earlier one.
type relation int

const (
	// relationUnknown means that the database has none of the sampled changes.
	relationUnknown relation = iota
	// relationContinues means that it has some of them, and that they are all the same.
	relationContinues
	// relationDiverges means that it has another change at the position of at least one.
	relationDiverges
)

// fingerprintDatabase returns a database's fingerprint, and its relation to an earlier one. earlier may be nil.
func fingerprintDatabase(path string, earlier fingerprint) (fingerprint, relation, error) {
	db, err := bolt.Open(path, 0o600, &bolt.Options{ReadOnly: true})
	if err != nil {
		return nil, relationUnknown, err
	}
	defer db.Close()

	var (
		own       fingerprint
		toEarlier relation
	)

	err = db.View(func(tx *bolt.Tx) error {
		changes := tx.Bucket([]byte("key"))
		if changes == nil {
			return errors.New("the snapshot is not etcd's")
		}

		own, toEarlier = sampleAndCompare(changes, earlier)

		return nil
	})
	if err != nil {
		return nil, relationUnknown, err
	}

	return own, toEarlier, nil
}

// sampleAndCompare does both in one pass over the changes.
func sampleAndCompare(changes *bolt.Bucket, earlier fingerprint) (fingerprint, relation) {
	count := changes.Stats().KeyN
	stride := count/spreadSamples + 1

	own := fingerprint{}
	toEarlier := relationUnknown

	index := 0
	cursor := changes.Cursor()

	for key, change := cursor.First(); key != nil; key, change = cursor.Next() {
		position := hex.EncodeToString(key[:min(len(key), positionLength)])

		// The samples are counted from the end, so the newest change is always one of them.
		distanceFromEnd := count - 1 - index
		if index < oldestSamples || distanceFromEnd%stride == 0 {
			own[position] = digest(change)
		}

		index++

		// One difference is final, whatever else is the same.
		earlierDigest := earlier[position]
		if earlierDigest == "" || toEarlier == relationDiverges {
			continue
		}

		if earlierDigest == digest(change) {
			toEarlier = relationContinues
		} else {
			toEarlier = relationDiverges
		}
	}

	return own, toEarlier
}

func digest(change []byte) string {
	sum := sha256.Sum256(change)

	return hex.EncodeToString(sum[:digestLength])
}
