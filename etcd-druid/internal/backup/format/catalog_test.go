package format_test

import (
	"io"
	"math"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestListReadsBothLayoutsInOrder(t *testing.T) {
	g := NewWithT(t)
	bucket := backupdata.NewStore(t, t.TempDir())

	files := []string{
		"v1/Backup-5/Full-00000000-00000009-5",
		"v1/Backup-5/Incr-00000010-00000020-6",
		"v2/Incr-00000021-99999999-7.gz",
		"v2/Full-00000000-99999999-7.gz",
		"v2/Full-00000000-99999999-10.gz",
		"v2/Incr-100000000-100000001-9.gz",
	}
	chunks := []string{
		"v2/Full-00000000-00000030-8.gz/0000000001",
		"v2/Full-00000000-00000031-8.gz.chunk/0000000001",
		"v1/Backup-4/Full-00000000-00000003-4/0000000002",
	}
	unrelated := []string{
		"v2/notes.txt",
		"v1/Full-0-1-1",
		"v2/old/Full-0-1-1",
		"dev1/v2/Full-0-1-1",
		"quartet/eras/README",
	}

	for _, key := range slices.Concat(files, chunks, unrelated) {
		bucket.Write(key, []byte("content"))
	}

	catalog := listCatalog(t, bucket)

	var listedFiles []string
	for _, file := range catalog.Files {
		listedFiles = append(listedFiles, file.Key())
	}

	var listedChunks []string
	for _, chunk := range catalog.Chunks {
		listedChunks = append(listedChunks, chunk.Key)
	}

	g.Expect(listedFiles).To(Equal(files))
	g.Expect(listedChunks).To(ConsistOf(chunks))
	g.Expect(catalog.Eras).To(BeEmpty())
}

func TestErasReadBackOrFailTheListing(t *testing.T) {
	g := NewWithT(t)
	bucket := backupdata.NewStore(t, t.TempDir())
	began := time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC)

	eras := []format.Era{
		{Number: 1, Cluster: math.MaxUint64, Etcd: "ours/main", Began: began},
		{Number: 2, Cluster: 0xb, Kept: 5, First: 1e9, Began: began},
		{Number: 2, Cluster: 0xa, Kept: 6, First: 1e9, Began: began.Add(time.Second)},
	}
	for _, era := range eras {
		bucket.WriteEra(era)
	}

	g.Expect(format.ListEras(t.Context(), bucket)).To(Equal(eras))

	key := eras[1].Key()
	g.Expect(key).To(Equal("quartet/eras/000002-b.json"))
	g.Expect(bucket.Read(key)).To(MatchJSON(`{
		"format": 1,
		"number": 2,
		"cluster": "b",
		"kept": 5,
		"first": 1000000000,
		"began": "2020-01-02T03:04:05.000000006Z"
	}`))

	// A failed download is not damage.
	cutOff := backupdata.CutOff{Bucket: bucket, Key: key, After: 9, Err: io.ErrUnexpectedEOF}
	_, err := format.List(t.Context(), cutOff)
	g.Expect(err).To(HaveOccurred())
	g.Expect(err).NotTo(MatchError(format.ErrDamaged))

	truncated := bucket.Read(key)[:30]
	anotherEra := bucket.Read(eras[0].Key())

	for _, content := range [][]byte{nil, []byte("{}"), truncated, anotherEra} {
		bucket.Write(key, content)

		_, err = format.List(t.Context(), bucket)
		g.Expect(err).To(MatchError(format.ErrDamaged))
		g.Expect(err).To(MatchError(ContainSubstring(key)))
	}

	bucket.Write(key, []byte(`{"format":2}`))

	_, err = format.List(t.Context(), bucket)
	g.Expect(err).To(MatchError(ContainSubstring("use a newer one")))
}

func full(last int64) format.File {
	return format.File{Name: format.Name{Kind: format.Full, Last: last}}
}

func delta(first, last int64) format.File {
	return format.File{Name: format.Name{Kind: format.Delta, First: first, Last: last}}
}

func TestLatestFollowsTheLineage(t *testing.T) {
	excluded := delta(21, 30)
	excluded.Excluded = true

	notRestored := format.Era{}
	restored := format.Era{Kept: 15, First: 1000}

	tests := map[string]struct {
		current   []format.File
		abandoned []format.File
		eras      []format.Era
		latest    int64
		highest   int64
	}{
		"empty": {},
		"only an era": {
			eras:    []format.Era{notRestored, restored},
			highest: 1000,
		},
		"only deltas": {
			current: []format.File{delta(11, 20)},
			latest:  20,
			highest: 20,
		},
		"a first era": {
			current: []format.File{full(10), delta(11, 20)},
			eras:    []format.Era{notRestored},
			latest:  20,
			highest: 20,
		},
		"an excluded delta": {
			current: []format.File{full(10), delta(11, 20), excluded},
			latest:  20,
			highest: 30,
		},
		"just restored": {
			current:   []format.File{full(10), delta(11, 20)},
			abandoned: []format.File{full(20), delta(21, 30)},
			eras:      []format.Era{notRestored, restored},
			latest:    15,
			highest:   1000,
		},
		"a surviving member was ahead of the store": {
			current: []format.File{full(10), delta(11, 12)},
			eras:    []format.Era{notRestored, restored},
			latest:  12,
			highest: 1000,
		},
		"the new era has deltas and no full snapshot": {
			current: []format.File{full(10), delta(11, 20), delta(1001, 1005)},
			eras:    []format.Era{notRestored, restored},
			latest:  15,
			highest: 1005,
		},
		"the new era has a full snapshot": {
			current:   []format.File{full(10), full(1000), delta(1001, 1005)},
			abandoned: []format.File{delta(31, 40)},
			eras:      []format.Era{notRestored, restored},
			latest:    1005,
			highest:   1005,
		},
		"a new owner without a restore": {
			current:   []format.File{full(10), delta(11, 20)},
			abandoned: []format.File{full(20)},
			eras:      []format.Era{notRestored, restored, notRestored},
			latest:    15,
			highest:   1000,
		},
		"the restore is undone": {
			current:   []format.File{full(10), delta(11, 20), delta(21, 30)},
			abandoned: []format.File{full(1000)},
			eras:      []format.Era{notRestored, restored, {Kept: 30, First: 2000}},
			latest:    30,
			highest:   2000,
		},
		"restored within the new era": {
			current:   []format.File{full(10), full(1000), delta(1001, 1005)},
			abandoned: []format.File{delta(21, 30)},
			eras:      []format.Era{notRestored, restored, {Kept: 1002, First: 2000}},
			latest:    1002,
			highest:   2000,
		},
		"two eras begin at the same revision": {
			current:   []format.File{full(10), delta(11, 20)},
			abandoned: []format.File{full(20)},
			eras:      []format.Era{notRestored, restored, {Kept: 17, First: 1000}},
			latest:    17,
			highest:   1000,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			catalog := format.Catalog{
				Files: slices.Concat(test.current, test.abandoned),
				Eras:  test.eras,
			}

			g.Expect(catalog.Latest()).To(Equal(test.latest))
			g.Expect(catalog.Highest()).To(Equal(test.highest))

			for _, file := range test.current {
				g.Expect(catalog.Abandoned(file)).To(BeFalse(), file.String())
			}

			for _, file := range test.abandoned {
				g.Expect(catalog.Abandoned(file)).To(BeTrue(), file.String())
			}
		})
	}
}
