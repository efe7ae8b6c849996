package format_test

import (
	"io"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestListReadsBothLayoutsInOrder(t *testing.T) {
	g := NewWithT(t)
	s := backupdata.NewStore(t, t.TempDir())

	files := []string{
		"v1/Backup-5/Full-00000000-00000009-5", "v1/Backup-5/Incr-00000010-00000020-6", "v2/Incr-00000021-99999999-7.gz",
		"v2/Full-00000000-99999999-7.gz", "v2/Full-00000000-99999999-10.gz", "v2/Incr-100000000-100000001-9.gz",
	}

	chunks := []string{"v2/Full-00000000-00000030-8.gz/0000000001", "v2/Full-00000000-00000031-8.gz.chunk/0000000001", "v1/Backup-4/Full-00000000-00000003-4/0000000002"}
	for _, keys := range [][]string{files, chunks, {"v2/notes.txt", "v1/Full-0-1-1", "v2/old/Full-0-1-1", "dev1/v2/Full-0-1-1", "quartet/eras/README"}} {
		for _, key := range keys {
			s.Write(key, []byte("content"))
		}
	}

	catalog, err := format.List(t.Context(), s)
	g.Expect(err).NotTo(HaveOccurred())

	var listed, parts []string
	for _, file := range catalog.Files {
		listed = append(listed, file.Key())
	}

	for _, chunk := range catalog.Chunks {
		parts = append(parts, chunk.Key)
	}

	g.Expect(listed).To(Equal(files))
	g.Expect(parts).To(ConsistOf(chunks))
	g.Expect(catalog.Eras).To(BeEmpty())
}

func TestErasReadBackOrFailTheListing(t *testing.T) {
	g := NewWithT(t)
	s := backupdata.NewStore(t, t.TempDir())
	began := time.Date(2020, 1, 2, 3, 4, 5, 6, time.UTC)
	eras := []format.Era{
		{Number: 1, Cluster: 1<<64 - 1, Etcd: "ours/main", Began: began},
		{Number: 2, Cluster: 0xb, Kept: 5, First: 1e9, Began: began},
		{Number: 2, Cluster: 0xa, Kept: 6, First: 1e9, Began: began.Add(time.Second)},
	}

	for _, era := range eras {
		s.Era(era)
	}

	g.Expect(format.ListEras(t.Context(), s)).To(Equal(eras))
	key := eras[1].Key()
	g.Expect(key).To(Equal("quartet/eras/000002-b.json"))
	g.Expect(s.Read(key)).To(MatchJSON(`{"format":1,"number":2,"cluster":"b","kept":5,"first":1000000000,"began":"2020-01-02T03:04:05.000000006Z"}`))

	_, err := format.List(t.Context(), backupdata.CutOff{Bucket: s, Key: key, After: 9, Err: io.ErrUnexpectedEOF})
	g.Expect(err).To(And(HaveOccurred(), Not(MatchError(format.ErrDamaged))))

	for _, content := range []string{"", "{}", string(s.Read(key)[:30]), string(s.Read(eras[0].Key()))} {
		s.Write(key, []byte(content))
		_, err = format.List(t.Context(), s)
		g.Expect(err).To(And(MatchError(format.ErrDamaged), MatchError(ContainSubstring(key))))
	}

	s.Write(key, []byte(`{"format":2}`))
	_, err = format.List(t.Context(), s)
	g.Expect(err).To(MatchError(ContainSubstring("use a newer one")))
}

func TestLatestFollowsTheLineage(t *testing.T) {
	full := func(last int64) format.File {
		return format.File{Name: format.Name{Kind: format.Full, Last: last}}
	}
	delta := func(first, last int64) format.File {
		return format.File{Name: format.Name{Kind: format.Delta, First: first, Last: last}}
	}
	excluded := delta(21, 30)
	excluded.Excluded = true
	type files = []format.File
	type eras = []format.Era
	restored := eras{{}, {Kept: 15, First: 1000}}

	for name, c := range map[string]struct {
		live, abandoned files
		eras            eras
		latest, highest int64
	}{
		"empty":             {},
		"only an era":       {eras: restored, highest: 1000},
		"only deltas":       {live: files{delta(11, 20)}, latest: 20, highest: 20},
		"a first era":       {live: files{full(10), delta(11, 20)}, eras: eras{{}}, latest: 20, highest: 20},
		"an excluded delta": {live: files{full(10), delta(11, 20), excluded}, latest: 20, highest: 30},
		"just restored": {
			files{full(10), delta(11, 20)},
			files{full(20), delta(21, 30)},
			restored,
			15,
			1000,
		},
		"a survivor was ahead": {
			live:    files{full(10), delta(11, 12)},
			eras:    restored,
			latest:  12,
			highest: 1000,
		},
		"deltas before the snapshot": {
			live:    files{full(10), delta(11, 20), delta(1001, 1005)},
			eras:    restored,
			latest:  15,
			highest: 1005,
		},
		"the new era has a snapshot": {
			files{full(10), full(1000), delta(1001, 1005)},
			files{delta(31, 40)},
			restored,
			1005,
			1005,
		},
		"a new owner without restore": {
			files{full(10), delta(11, 20)},
			files{full(20)},
			append(restored, format.Era{}),
			15,
			1000,
		},
		"the restore is undone": {
			files{full(10), delta(11, 20), delta(21, 30)},
			files{full(1000)},
			append(restored, format.Era{Kept: 30, First: 2000}),
			30,
			2000,
		},
		"restored within the new era": {
			files{full(10), full(1000), delta(1001, 1005)},
			files{delta(21, 30)},
			append(restored, format.Era{Kept: 1002, First: 2000}),
			1002,
			2000,
		},
		"two claimants": {
			files{full(10), delta(11, 20)},
			files{full(20)},
			append(restored, format.Era{Kept: 17, First: 1000}),
			17,
			1000,
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			catalog := format.Catalog{Files: append(c.live, c.abandoned...), Eras: c.eras}
			g.Expect(catalog.Latest()).To(Equal(c.latest))
			g.Expect(catalog.Highest()).To(Equal(c.highest))

			for i, file := range catalog.Files {
				g.Expect(catalog.Abandoned(file)).To(Equal(i >= len(c.live)), file.String())
			}
		})
	}
}
