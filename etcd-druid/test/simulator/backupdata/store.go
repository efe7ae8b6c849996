package backupdata

import (
	"bytes"
	"context"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Store is a backup store in a directory. Its own methods fail the test on any error. They do not sync
// snapshots, so a test can write thousands.
type Store struct {
	store.Bucket
	Dir string
	t   types.GomegaTestingT
}

// NewStore returns the store in a directory.
func NewStore(t types.GomegaTestingT, dir string) Store {
	return Store{Bucket: store.Dir(dir), Dir: dir, t: t}
}

// Path returns the file name of a key.
func (s Store) Path(key string) string {
	return filepath.Join(s.Dir, key)
}

// Write stores any bytes under a key.
func (s Store) Write(key string, content []byte) {
	s.t.Helper()
	g := NewWithT(s.t)

	path := s.Path(key)
	g.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
	g.Expect(os.WriteFile(path, content, 0o644)).To(Succeed())
}

// Read returns the bytes that are stored under a key.
func (s Store) Read(key string) []byte {
	s.t.Helper()

	content, err := os.ReadFile(s.Path(key))
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())

	return content
}

// WriteSnapshot compresses content as the name says, and stores it. The content must already end in its hash.
func (s Store) WriteSnapshot(name format.Name, content []byte) format.File {
	s.t.Helper()
	g := NewWithT(s.t)

	var compressed bytes.Buffer

	compressor := format.Compress(&compressed, name.Compression)
	g.Expect(compressor.Write(content)).To(Equal(len(content)))
	g.Expect(compressor.Close()).To(Succeed())

	s.Write(name.Key(), compressed.Bytes())

	return format.File{
		Name:   name,
		Object: store.Object{Key: name.Key(), Size: int64(compressed.Len())},
	}
}

// WriteDelta stores events as a delta, which is named for their revisions.
func (s Store) WriteDelta(events []format.Event, compression format.Compression) format.File {
	s.t.Helper()

	first := events[0]
	last := events[len(events)-1]

	name := format.Name{
		Kind:        format.Delta,
		First:       first.KV.ModRevision,
		Last:        last.KV.ModRevision,
		Taken:       last.Time,
		Compression: compression,
	}

	return s.WriteSnapshot(name, EncodeDelta(s.t, events))
}

// WriteEra stores an era.
func (s Store) WriteEra(era format.Era) {
	s.t.Helper()

	err := format.WriteEra(context.Background(), s, era)
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())
}

// WriteNote stores a note.
func (s Store) WriteNote(note format.Note) {
	s.Write(note.Key(), nil)
}

// Truncate removes the second half of a file.
func (s Store) Truncate(file format.File) {
	content := s.Read(file.Key())
	s.Write(file.Key(), content[:file.Size/2])
}

// Alter flips one bit in the middle of a file.
func (s Store) Alter(file format.File) {
	content := s.Read(file.Key())
	content[len(content)/2] ^= 1
	s.Write(file.Key(), content)
}

// EncodeDelta returns the content of a delta with these events, followed by its hash.
func EncodeDelta(t types.GomegaTestingT, events []format.Event) []byte {
	t.Helper()
	g := NewWithT(t)

	var content bytes.Buffer

	delta := format.NewDeltaWriter(&content)
	for _, event := range events {
		g.Expect(delta.Add(event)).To(Succeed())
	}

	g.Expect(delta.Close()).To(Succeed())

	return content.Bytes()
}

// WithHash returns a copy of content, followed by its SHA-256.
func WithHash(content []byte) []byte {
	hash := sha256.Sum256(content)

	return slices.Concat(content, hash[:])
}
