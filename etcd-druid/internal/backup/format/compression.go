package format

import (
	"compress/lzw"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// Compression is the algorithm that compresses a snapshot. It is applied to the content and its hash together.
type Compression string

// The compressions, as an Etcd's spec names them.
const (
	None Compression = ""
	Gzip Compression = "gzip"
	// LZW is Go's raw stream, which the Unix program compress cannot read.
	LZW  Compression = "lzw"
	Zlib Compression = "zlib"
)

const lzwLiteralBits = 8

// suffixes are what each compression adds to a snapshot's name.
var suffixes = map[Compression]string{
	None: "",
	Gzip: ".gz",
	LZW:  ".Z",
	Zlib: ".zlib",
}

func compressionWithSuffix(suffix string) Compression {
	for compression, candidate := range suffixes {
		if candidate == suffix {
			return compression
		}
	}

	return None
}

// Compress returns a writer that compresses into w. Closing it leaves w open. If the compression is unknown,
// Write and Close fail.
//
// It uses the fastest level, because the backup shares its processors with etcd.
func Compress(w io.Writer, compression Compression) io.WriteCloser {
	// The constructors fail only for a level that does not exist.
	switch compression {
	case None:
		return uncompressedWriter{Writer: w}
	case Gzip:
		compressor, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		return compressor
	case Zlib:
		compressor, _ := zlib.NewWriterLevel(w, zlib.BestSpeed)
		return compressor
	case LZW:
		return lzw.NewWriter(w, lzw.LSB, lzwLiteralBits)
	default:
		return failingWriter{err: unknownCompression(compression)}
	}
}

func decompress(r io.Reader, compression Compression) (io.Reader, error) {
	switch compression {
	case None:
		return r, nil
	case Gzip:
		return gzip.NewReader(r)
	case Zlib:
		return zlib.NewReader(r)
	case LZW:
		return lzw.NewReader(r, lzw.LSB, lzwLiteralBits), nil
	default:
		return nil, unknownCompression(compression)
	}
}

func unknownCompression(compression Compression) error {
	return fmt.Errorf("unknown compression %q; use %s, %s or %s", compression, Gzip, LZW, Zlib)
}

type uncompressedWriter struct {
	io.Writer
}

func (uncompressedWriter) Close() error {
	return nil
}

// failingWriter returns the same error from every call.
type failingWriter struct {
	err error
}

func (w failingWriter) Write([]byte) (int, error) {
	return 0, w.err
}

func (w failingWriter) Close() error {
	return w.err
}
