package backupdata

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"slices"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	bolt "go.etcd.io/bbolt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// RevisionKey is how etcd's database spells a revision.
func RevisionKey(main, sub int64) string {
	return string(binary.BigEndian.AppendUint64(append(binary.BigEndian.AppendUint64(nil, uint64(main)), '_'), uint64(sub)))
}

// Full stores a full snapshot that is named for one revision and holds another.
func (s Store) Full(h *History, named, held int64, c format.Compression) format.File {
	s.t.Helper()
	name := format.Name{Kind: format.Full, Last: named, Taken: h.Time(held), Compression: c}

	return s.Pack(name, Seal(s.Database(map[string]map[string]string{"key": h.Records(held), "meta": nil})))
}

// Database returns a bbolt file with these buckets. Like etcd's, it does not record its free pages.
func (s Store) Database(buckets map[string]map[string]string) []byte {
	s.t.Helper()
	defer os.Remove(s.Path("db"))

	Edit(s.t, s.Path("db"), buckets)

	return s.Read("db")
}

// Edit puts records into a bbolt file.
func Edit(t types.GomegaTestingT, path string, buckets map[string]map[string]string) {
	t.Helper()
	db, err := bolt.Open(path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	NewWithT(t).Expect(db.Update(func(tx *bolt.Tx) error {
		for _, name := range slices.Sorted(maps.Keys(buckets)) {
			bucket, err := tx.CreateBucketIfNotExists([]byte(name))
			if err != nil {
				return err
			}

			bucket.FillPercent = 0.9
			for _, key := range slices.Sorted(maps.Keys(buckets[name])) {
				err = errors.Join(err, bucket.Put([]byte(key), []byte(buckets[name][key])))
			}

			if err != nil {
				return err
			}
		}

		return nil
	})).To(Succeed())
}

// Dump returns one bucket of a bbolt file.
func Dump(t types.GomegaTestingT, path, name string) map[string]string {
	t.Helper()
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	records := map[string]string{}
	NewWithT(t).Expect(db.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(name)).ForEach(func(key, value []byte) error {
			records[string(key)] = string(value)
			return nil
		})
	})).To(Succeed())

	return records
}
