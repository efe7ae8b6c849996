package restore_test

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// writeLargeStore holds little in memory, and returns the last revision.
func writeLargeStore(t *testing.T, s backupdata.Store, scale int) int64 {
	g := NewWithT(t)
	keys := int64(47_350 * scale)
	revisions := int64(100_000 * scale)
	deltas := int64(22 * scale)
	random := rand.New(rand.NewPCG(1, 1))
	versions := make([]int64, keys)
	put := func(key, revision int64) *mvccpb.KeyValue {
		versions[key]++
		name := fmt.Appendf(nil, "/registry/pods/namespace-%03d/pod-%07d", key%200, key)

		return &mvccpb.KeyValue{
			Key:            name,
			Value:          manifest(random),
			CreateRevision: key + 2,
			ModRevision:    revision,
			Version:        versions[key],
		}
	}

	write := func(name format.Name, content func(io.Writer)) {
		name.Taken = time.Now()
		name.Compression = format.Gzip
		s.Write(name.Key(), nil)
		file, err := os.Create(s.Path(name.Key()))
		g.Expect(err).NotTo(HaveOccurred())
		packer := format.Compress(file, format.Gzip)
		content(packer)
		g.Expect(cmp.Or(packer.Close(), file.Sync(), file.Close())).To(Succeed())
	}

	database := filepath.Join(t.TempDir(), "db")
	defer os.Remove(database)

	fillDatabase(t, database, keys, func(key int64) (string, []byte) {
		record, err := proto.Marshal(put(key, key+2))
		g.Expect(err).NotTo(HaveOccurred())

		return backupdata.RevisionKey(key+2, 0), record
	})

	head := keys + 1
	write(format.Name{Kind: format.Full, Last: head}, func(w io.Writer) {
		file, err := os.Open(database)
		g.Expect(err).NotTo(HaveOccurred())
		defer file.Close()

		hash := sha256.New()
		g.Expect(io.Copy(io.MultiWriter(w, hash), file)).To(BeNumerically("~", scale*100e6, scale*5e6))
		g.Expect(w.Write(hash.Sum(nil))).To(Equal(sha256.Size))
	})

	for i := range deltas {
		first := head + 1 + revisions*i/deltas
		last := head + revisions*(i+1)/deltas
		write(format.Name{Kind: format.Delta, First: first, Last: last}, func(w io.Writer) {
			delta := format.NewDeltaWriter(w)
			for revision := first; revision <= last; revision++ {
				g.Expect(delta.Add(format.Event{
					KV:   put(random.Int64N(keys), revision),
					Time: time.Now(),
				})).To(Succeed())
			}

			g.Expect(delta.Close()).To(Succeed())
		})
	}

	return head + revisions
}

func fillDatabase(t *testing.T, path string, count int64, record func(int64) (key string, value []byte)) {
	g := NewWithT(t)
	backupdata.Edit(t, path, map[string]map[string]string{"key": nil, "meta": nil})
	db, err := bolt.Open(path, 0, &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true})
	g.Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	for done := int64(0); done < count; {
		g.Expect(db.Update(func(tx *bolt.Tx) (err error) {
			keys := tx.Bucket([]byte("key"))
			keys.FillPercent = 0.9
			for end := min(count, done+2000); done < end && err == nil; done++ {
				key, value := record(done)
				err = keys.Put([]byte(key), value)
			}

			return err
		})).To(Succeed())
	}
}

var fields = strings.Fields(`"apiVersion":"v1","kind":"Pod","metadata":{"namespace":"default","labels":{"app.kubernetes.io/name":"web"}},
	"containers":[{"name":"web","image":"example/web:1.2.3","imagePullPolicy":"IfNotPresent","terminationMessagePolicy":"File"}],
	"resources":{"limits":{"cpu":"500m","memory":"512Mi"},"requests":{"cpu":"100m","memory":"128Mi"}},"restartPolicy":"Always",
	"conditions":[{"type":"Ready","status":"True","lastProbeTime":null},{"type":"PodScheduled","status":"True"}],"phase":"Running",
	"tolerations":[{"key":"node.kubernetes.io/not-ready","operator":"Exists","effect":"NoExecute","tolerationSeconds":300}],`)

// manifest has 1 to 2 KiB, and compresses about as well as a Kubernetes object.
func manifest(random *rand.Rand) (value []byte) {
	size := 1024 + random.IntN(1024)
	for len(value) < size {
		value = fmt.Appendf(value, `%s"uid":"%016x%016x",`, fields[random.IntN(len(fields))], random.Uint64(), random.Uint64())
	}

	return value[:size]
}
