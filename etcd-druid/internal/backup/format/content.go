package format

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

const (
	// blockSize is how much of a snapshot's content is handled at a time.
	blockSize = 128 << 10
	// bufferSize is the size of the buffers before and after the decompressor.
	bufferSize = blockSize / 2
)

// Check reads a whole snapshot, and verifies its compression and its hash.
func Check(ctx context.Context, bucket store.Bucket, file File) error {
	return Unpack(ctx, bucket, file, io.Discard)
}

// Unpack writes a snapshot's content to dst, decompressed and without its hash. The content of a full snapshot
// is a bbolt database. The hash is verified last, so what dst has received is valid only if Unpack returns nil.
func Unpack(ctx context.Context, bucket store.Bucket, file File, dst io.Writer) error {
	content, err := openContent(ctx, bucket, file)
	if err != nil {
		return err
	}
	defer content.Close()

	block := make([]byte, blockSize)

	for {
		n, err := readFull(content, block)

		ended := isEOF(err)
		if err != nil && !ended {
			return err
		}

		if _, err := dst.Write(block[:n]); err != nil {
			return err
		}

		if ended {
			return nil
		}
	}
}

// CopyFull copies etcd's snapshot stream to dst unchanged, with its hash. It fails unless the stream ends in
// the SHA-256 of its content.
func CopyFull(dst io.Writer, etcdSnapshotStream io.Reader) error {
	copied := io.TeeReader(etcdSnapshotStream, dst)
	verified := newVerifyingReader(copied, Full)

	_, err := io.Copy(io.Discard, verified)
	if errors.Is(err, errWrongHash) || errors.Is(err, errWrongLength) {
		return Damaged("etcd's snapshot", err)
	}

	return err
}

// contentReader reads a snapshot, decompressed and without its hash. Its errors distinguish a damaged file
// from a failed download.
type contentReader struct {
	source   *download
	verified io.Reader
}

func openContent(ctx context.Context, bucket store.Bucket, file File) (io.ReadCloser, error) {
	source, err := startDownload(ctx, bucket, file.Object)
	if err != nil {
		return nil, err
	}

	decompressed, err := decompress(bufio.NewReaderSize(source, bufferSize), file.Compression)
	if err != nil {
		_ = source.Close()
		return nil, source.classify(err)
	}

	verified := newVerifyingReader(decompressed, file.Kind)

	return contentReader{source: source, verified: verified}, nil
}

func (c contentReader) Read(p []byte) (int, error) {
	n, err := c.verified.Read(p)
	if err != nil && !isEOF(err) {
		return n, c.source.classify(err)
	}

	return n, err
}

func (c contentReader) Close() error {
	return c.source.Close()
}

// readFull reads until p is full or r returns an error. Unlike io.ReadFull, it returns r's error unchanged,
// so io.ErrUnexpectedEOF always comes from r.
func readFull(r io.Reader, p []byte) (int, error) {
	filled := 0

	for filled < len(p) {
		n, err := r.Read(p[filled:])
		filled += n

		if err != nil {
			return filled, err
		}
	}

	return filled, nil
}
