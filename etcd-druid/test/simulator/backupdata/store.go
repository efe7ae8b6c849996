// Package backupdata makes backup stores, and the histories in them, for tests only.
package backupdata

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Store is a backup store in a directory. It does not sync, so tests can make thousands.
type Store struct {
	store.Bucket
	Dir string
	t   types.GomegaTestingT
}

func NewStore(t types.GomegaTestingT, dir string) Store { return Store{store.Dir(dir), dir, t} }

// Path is where a key is on disk.
func (s Store) Path(key string) string { return filepath.Join(s.Dir, key) }

// Write stores any bytes.
func (s Store) Write(key string, content []byte) {
	s.t.Helper()
	NewWithT(s.t).Expect(os.MkdirAll(filepath.Dir(s.Path(key)), 0o755)).To(Succeed())
	NewWithT(s.t).Expect(os.WriteFile(s.Path(key), content, 0o644)).To(Succeed())
}

func (s Store) Read(key string) []byte {
	s.t.Helper()
	content, err := os.ReadFile(s.Path(key))
	NewWithT(s.t).Expect(err).NotTo(HaveOccurred())

	return content
}

// Pack compresses content, which has its hash already, and stores it.
func (s Store) Pack(name format.Name, sealed []byte) format.File {
	s.t.Helper()
	var packed bytes.Buffer
	packer := format.Compress(&packed, name.Compression)
	NewWithT(s.t).Expect(packer.Write(sealed)).To(Equal(len(sealed)))
	NewWithT(s.t).Expect(packer.Close()).To(Succeed())
	s.Write(name.Key(), packed.Bytes())

	return format.File{Name: name, Object: store.Object{Key: name.Key(), Size: int64(packed.Len())}}
}

// Delta stores events, and names the file after them.
func (s Store) Delta(events []format.Event, c format.Compression) format.File {
	s.t.Helper()
	first := events[0]
	last := events[len(events)-1]
	name := format.Name{
		Kind:        format.Delta,
		First:       first.KV.ModRevision,
		Last:        last.KV.ModRevision,
		Taken:       last.Time,
		Compression: c,
	}

	return s.Pack(name, Encode(s.t, events))
}

// Era stores an era.
func (s Store) Era(era format.Era) {
	s.t.Helper()
	NewWithT(s.t).Expect(format.WriteEra(context.Background(), s, era)).To(Succeed())
}

// Truncate loses the second half of a file.
func (s Store) Truncate(file format.File) {
	s.Write(file.Key(), s.Read(file.Key())[:file.Size/2])
}

// Alter changes one byte in the middle of a file.
func (s Store) Alter(file format.File) {
	content := s.Read(file.Key())
	content[len(content)/2] ^= 1
	s.Write(file.Key(), content)
}

// Encode is a delta's content and hash.
func Encode(t types.GomegaTestingT, events []format.Event) []byte {
	t.Helper()
	var content bytes.Buffer
	delta := format.NewDeltaWriter(&content)
	for _, event := range events {
		NewWithT(t).Expect(delta.Add(event)).To(Succeed())
	}

	NewWithT(t).Expect(delta.Close()).To(Succeed())

	return content.Bytes()
}

// Seal appends the hash.
func Seal(content []byte) []byte {
	hash := sha256.Sum256(content)
	return append(bytes.Clone(content), hash[:]...)
}

// CutOff ends every transfer of one object with Err, after some bytes.
type CutOff struct {
	store.Bucket
	Key   string
	After int64
	Err   error
}

func (c CutOff) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := c.Bucket.Open(ctx, key)
	if err != nil || key != c.Key {
		return body, err
	}

	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(io.LimitReader(body, c.After), iotest.ErrReader(c.Err)), body}, nil
}

// FixSeed has every run try the same cases, unless -rapid.seed asks for others.
func FixSeed(t *testing.T) {
	if option := flag.Lookup("rapid.seed"); option.Value.String() == option.DefValue {
		NewWithT(t).Expect(option.Value.Set("1")).To(Succeed())
	}
}

// Note stores a note.
func (s Store) Note(note format.Note) {
	s.Write(note.Key(), nil)
}
