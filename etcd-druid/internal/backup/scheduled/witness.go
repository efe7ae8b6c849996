package scheduled

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	bolt "go.etcd.io/bbolt"
)

// witnesses are digests of some of a database's changes, by their place in its history. etcd never rewrites
// a change: it only compacts some away. So they tell whether a later database continues this one, which
// a cluster ID cannot. That changes with a restore, and repeats when a cluster is founded anew.
type witnesses map[string]string

type kinship int

const (
	// unknown means that the database has none of the changes any more.
	unknown kinship = iota
	continues
	diverges
)

const (
	// The oldest changes are the likeliest to last. The rest are spread over the whole history.
	oldestWitnesses = 64
	spreadWitnesses = 256
	placeLength     = 17
)

// examine chooses a database's witnesses, and holds it against those of an earlier one.
func examine(database string, earlier witnesses) (own witnesses, verdict kinship, err error) {
	db, err := bolt.Open(database, 0o600, &bolt.Options{ReadOnly: true})
	if err != nil {
		return nil, unknown, err
	}

	own = witnesses{}
	err = db.View(func(tx *bolt.Tx) error {
		changes := tx.Bucket([]byte("key"))
		if changes == nil {
			return errors.New("the snapshot is not etcd's")
		}

		count := changes.Stats().KeyN
		index := 0
		stride := count/spreadWitnesses + 1

		return changes.ForEach(func(key, change []byte) error {
			place := hex.EncodeToString(key[:min(len(key), placeLength)])
			if index < oldestWitnesses || (count-1-index)%stride == 0 {
				own[place] = digest(change)
			}

			index++

			if earlier[place] != "" && earlier[place] == digest(change) {
				verdict = max(verdict, continues)
			} else if earlier[place] != "" {
				verdict = diverges
			}

			return nil
		})
	})

	return own, verdict, errors.Join(err, db.Close())
}

func digest(change []byte) string {
	sum := sha256.Sum256(change)
	return hex.EncodeToString(sum[:8])
}
