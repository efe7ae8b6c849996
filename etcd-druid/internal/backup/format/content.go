package format

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"hash"
	"io"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	blockSize = 128 << 10
	// sectorSize divides the length of every database.
	sectorSize = 512
)

// Check reads a snapshot back, and verifies its compression and its hash.
func Check(ctx context.Context, bucket store.Bucket, file File) error {
	return Unpack(ctx, bucket, file, io.Discard)
}

// Unpack writes a snapshot's content without its hash: for a full one, a bbolt database. What it has
// written counts only if it returns nil.
func Unpack(ctx context.Context, bucket store.Bucket, file File, dst io.Writer) error {
	content, err := open(ctx, bucket, file)
	if err != nil {
		return err
	}
	defer content.Close()

	block := make([]byte, blockSize)
	for {
		n, err := fill(content, block)
		if err != nil && !isEnd(err) {
			return err
		}

		if _, writeErr := dst.Write(block[:n]); writeErr != nil || err != nil {
			return writeErr
		}
	}
}

// CopyFull passes etcd's snapshot stream through, and fails unless it ends in its right SHA-256.
func CopyFull(dst io.Writer, etcdSnapshotStream io.Reader) error {
	_, err := io.Copy(io.Discard, unseal(io.TeeReader(etcdSnapshotStream, dst), Full))
	if errors.Is(err, errWrongHash) || errors.Is(err, errNotPages) {
		return Damaged("etcd's snapshot", err)
	}

	return err
}

// content is a snapshot without its compression and hash. Its errors tell damage from a failed transfer.
type content struct {
	*transfer
	unsealed io.Reader
}

func open(ctx context.Context, bucket store.Bucket, file File) (io.ReadCloser, error) {
	source, err := download(ctx, bucket, file.Object)
	if err != nil {
		return nil, err
	}

	unpacked, err := decompress(bufio.NewReaderSize(source, blockSize/2), file.Compression)
	if err != nil {
		_ = source.Close()
		return nil, source.blame(err)
	}

	return content{source, unseal(unpacked, file.Kind)}, nil
}

func (c content) Read(p []byte) (int, error) {
	n, err := c.unsealed.Read(p)
	if err != nil && !isEnd(err) {
		err = c.blame(err)
	}

	return n, err
}

// fill is io.ReadFull, except that io.ErrUnexpectedEOF can only have come from r.
func fill(r io.Reader, p []byte) (filled int, err error) {
	for filled < len(p) && err == nil {
		var n int
		n, err = r.Read(p[filled:])
		filled += n
	}

	return filled, err
}

// sealed reads all of a stream but the hash at its end, and gives io.EOF only if that is right.
type sealed struct {
	in     *bufio.Reader
	kind   Kind
	hash   hash.Hash
	length int64
	end    error
}

func unseal(r io.Reader, kind Kind) *sealed {
	return &sealed{in: bufio.NewReaderSize(r, blockSize/2), kind: kind, hash: sha256.New()}
}

func (s *sealed) Read(p []byte) (int, error) {
	if s.end != nil {
		return 0, s.end
	}

	if rest, err := s.in.Peek(sha256.Size + 1); err != nil {
		s.end = s.verdict(rest, err)
		return 0, s.end
	}

	n, err := s.in.Read(p[:min(len(p), s.in.Buffered()-sha256.Size)])
	s.hash.Write(p[:n])
	s.length += int64(n)

	return n, err
}

func (s *sealed) verdict(trailer []byte, end error) error {
	switch {
	case !isEnd(end):
		return end
	case !bytes.Equal(trailer, s.hash.Sum(nil)):
		return errWrongHash
	case s.kind == Full && (s.length == 0 || s.length%sectorSize != 0):
		return errNotPages
	}

	return io.EOF
}
