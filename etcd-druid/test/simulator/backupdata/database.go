package backupdata

import (
	"encoding/binary"
	"maps"
	"os"
	"slices"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	bolt "go.etcd.io/bbolt"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// etcdFillPercent is how full etcd makes the pages of its database.
const etcdFillPercent = 0.9

// Buckets is the content of a bbolt database: the keys and values of each bucket, by the bucket's name.
type Buckets map[string]map[string]string

// RevisionKey returns the key under which etcd's database stores one change of a revision.
func RevisionKey(revision, subRevision int64) string {
	key := binary.BigEndian.AppendUint64(nil, uint64(revision))
	key = append(key, '_')
	key = binary.BigEndian.AppendUint64(key, uint64(subRevision))

	return string(key)
}

// WriteFull stores a full snapshot of a history. Its name has the revision named, and its content the revision held.
func (s Store) WriteFull(history *History, named, held int64, compression format.Compression) format.File {
	s.t.Helper()

	name := format.Name{Kind: format.Full, Last: named, Taken: history.Time(held), Compression: compression}
	database := s.Database(Buckets{"key": history.Records(held), "meta": nil})

	return s.WriteSnapshot(name, WithHash(database))
}

// Database returns the bytes of a bbolt file with these buckets. Like etcd's, it does not store its freelist.
func (s Store) Database(buckets Buckets) []byte {
	s.t.Helper()

	const tempKey = "db"
	defer os.Remove(s.Path(tempKey))

	PutRecords(s.t, s.Path(tempKey), buckets)

	return s.Read(tempKey)
}

// PutRecords puts records into a bbolt file. It creates the file and the buckets if they are missing.
func PutRecords(t types.GomegaTestingT, path string, buckets Buckets) {
	t.Helper()
	g := NewWithT(t)

	db, err := bolt.Open(path, 0o600, &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true})
	g.Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	err = db.Update(func(tx *bolt.Tx) error {
		for _, name := range slices.Sorted(maps.Keys(buckets)) {
			if err := fillBucket(tx, name, buckets[name]); err != nil {
				return err
			}
		}

		return nil
	})
	g.Expect(err).NotTo(HaveOccurred())
}

func fillBucket(tx *bolt.Tx, name string, records map[string]string) error {
	bucket, err := tx.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return err
	}

	bucket.FillPercent = etcdFillPercent

	for _, key := range slices.Sorted(maps.Keys(records)) {
		if err := bucket.Put([]byte(key), []byte(records[key])); err != nil {
			return err
		}
	}

	return nil
}

// ReadBucket returns the keys and values of one bucket of a bbolt file.
func ReadBucket(t types.GomegaTestingT, path, bucket string) map[string]string {
	t.Helper()
	g := NewWithT(t)

	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true})
	g.Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	records := map[string]string{}

	err = db.View(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte(bucket)).ForEach(func(key, value []byte) error {
			records[string(key)] = string(value)
			return nil
		})
	})
	g.Expect(err).NotTo(HaveOccurred())

	return records
}
