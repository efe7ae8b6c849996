package restore_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	bolt "go.etcd.io/bbolt"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

// The size of the large store at scale 1. This many keys make a database of 100 MB.
const (
	largeStoreKeys      = 47_350
	largeStoreRevisions = 100_000
	largeStoreDeltas    = 22
)

// writeLargeStore writes a full snapshot and the deltas after it, and returns the last revision. It streams the
// files, so that the test's own memory stays small.
func writeLargeStore(t *testing.T, bucket backupdata.Store, scale int) int64 {
	g := NewWithT(t)
	keys := int64(largeStoreKeys * scale)
	revisions := int64(largeStoreRevisions * scale)
	deltas := int64(largeStoreDeltas * scale)

	pods := &podGenerator{random: rand.New(rand.NewPCG(1, 1)), versions: make([]int64, keys)}

	database := filepath.Join(t.TempDir(), "db")
	defer os.Remove(database)

	fillDatabase(t, database, pods, keys)
	head := creationRevision(keys - 1)

	writeSnapshot(t, bucket, format.Name{Kind: format.Full, Last: head}, func(out io.Writer) {
		file, err := os.Open(database)
		g.Expect(err).NotTo(HaveOccurred())
		defer file.Close()

		hash := sha256.New()
		g.Expect(io.Copy(io.MultiWriter(out, hash), file)).To(BeNumerically("~", scale*100e6, scale*5e6))
		g.Expect(out.Write(hash.Sum(nil))).To(Equal(sha256.Size))
	})

	for i := range deltas {
		first := head + 1 + revisions*i/deltas
		last := head + revisions*(i+1)/deltas

		writeSnapshot(t, bucket, format.Name{Kind: format.Delta, First: first, Last: last}, func(out io.Writer) {
			delta := format.NewDeltaWriter(out)

			for revision := first; revision <= last; revision++ {
				pod := pods.put(pods.random.Int64N(keys), revision)
				g.Expect(delta.Add(format.Event{KV: pod, Time: time.Now()})).To(Succeed())
			}

			g.Expect(delta.Close()).To(Succeed())
		})
	}

	return head + revisions
}

// writeSnapshot stores what writeContent writes, compressed with gzip.
func writeSnapshot(t *testing.T, bucket backupdata.Store, name format.Name, writeContent func(io.Writer)) {
	g := NewWithT(t)
	name.Taken = time.Now()
	name.Compression = format.Gzip

	// This creates the folder.
	bucket.Write(name.Key(), nil)

	file, err := os.Create(bucket.Path(name.Key()))
	g.Expect(err).NotTo(HaveOccurred())

	compressor := format.Compress(file, format.Gzip)
	writeContent(compressor)

	g.Expect(compressor.Close()).To(Succeed())
	g.Expect(file.Sync()).To(Succeed())
	g.Expect(file.Close()).To(Succeed())
}

// fillDatabase creates a database that has the first version of each pod.
func fillDatabase(t *testing.T, path string, pods *podGenerator, count int64) {
	const podsPerTransaction = 2000

	g := NewWithT(t)
	backupdata.PutRecords(t, path, backupdata.Buckets{"key": nil, "meta": nil})

	db, err := bolt.Open(path, 0, &bolt.Options{NoSync: true, NoGrowSync: true, NoFreelistSync: true})
	g.Expect(err).NotTo(HaveOccurred())
	defer db.Close()

	for start := int64(0); start < count; start += podsPerTransaction {
		end := min(count, start+podsPerTransaction)

		err := db.Update(func(tx *bolt.Tx) error {
			return createPods(tx, pods, start, end)
		})
		g.Expect(err).NotTo(HaveOccurred())
	}
}

// createPods writes the records of the pods from start up to, but not including, end.
func createPods(tx *bolt.Tx, pods *podGenerator, start, end int64) error {
	records := tx.Bucket([]byte("key"))
	records.FillPercent = 0.9

	for pod := start; pod < end; pod++ {
		revision := creationRevision(pod)

		record, err := proto.Marshal(pods.put(pod, revision))
		if err != nil {
			return err
		}

		if err := records.Put([]byte(backupdata.RevisionKey(revision, 0)), record); err != nil {
			return err
		}
	}

	return nil
}

// creationRevision returns the revision that creates a pod. Pods count from 0, and etcd's first write is revision 2.
func creationRevision(pod int64) int64 {
	return pod + 2
}

// podGenerator makes keys and values that resemble Kubernetes pods.
type podGenerator struct {
	random *rand.Rand
	// versions has the current version of each pod.
	versions []int64
}

// put returns the next version of a pod.
func (p *podGenerator) put(pod, revision int64) *mvccpb.KeyValue {
	p.versions[pod]++

	return &mvccpb.KeyValue{
		Key:            fmt.Appendf(nil, "/registry/pods/namespace-%03d/pod-%07d", pod%200, pod),
		Value:          p.manifest(),
		CreateRevision: creationRevision(pod),
		ModRevision:    revision,
		Version:        p.versions[pod],
	}
}

var manifestFragments = []string{
	`"apiVersion":"v1","kind":"Pod",` +
		`"metadata":{"namespace":"default","labels":{"app.kubernetes.io/name":"web"}},`,
	`"containers":[{"name":"web","image":"example/web:1.2.3",` +
		`"imagePullPolicy":"IfNotPresent","terminationMessagePolicy":"File"}],`,
	`"resources":{"limits":{"cpu":"500m","memory":"512Mi"},"requests":{"cpu":"100m","memory":"128Mi"}},` +
		`"restartPolicy":"Always",`,
	`"conditions":[{"type":"Ready","status":"True","lastProbeTime":null},{"type":"PodScheduled","status":"True"}],` +
		`"phase":"Running",`,
	`"tolerations":[{"key":"node.kubernetes.io/not-ready","operator":"Exists",` +
		`"effect":"NoExecute","tolerationSeconds":300}],`,
}

// manifest returns 1 to 2 KiB that compress about as well as a Kubernetes object.
func (p *podGenerator) manifest() []byte {
	size := kibibyte + p.random.IntN(kibibyte)

	var value []byte

	for len(value) < size {
		fragment := manifestFragments[p.random.IntN(len(manifestFragments))]
		value = fmt.Appendf(value, `%s"uid":"%016x%016x",`, fragment, p.random.Uint64(), p.random.Uint64())
	}

	return value[:size]
}
