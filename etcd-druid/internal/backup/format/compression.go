package format

import (
	"compress/lzw"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
)

// Compression is applied to a snapshot's content and hash together.
type Compression string

// The compressions, as an Etcd's spec names them.
const (
	None Compression = ""
	Gzip Compression = "gzip"
	// LZW is Go's raw stream, which the Unix program compress cannot read.
	LZW  Compression = "lzw"
	Zlib Compression = "zlib"
)

var suffixes = map[Compression]string{None: "", Gzip: ".gz", LZW: ".Z", Zlib: ".zlib"}

const lzwLiteralBits = 8

// Compress favours speed, because it shares its processors with etcd. Close leaves w open.
func Compress(w io.Writer, c Compression) io.WriteCloser {
	// The constructors fail only for a level that does not exist.
	switch c {
	case None:
		return uncompressed{w}
	case Gzip:
		packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		return packer
	case Zlib:
		packer, _ := zlib.NewWriterLevel(w, zlib.BestSpeed)
		return packer
	case LZW:
		return lzw.NewWriter(w, lzw.LSB, lzwLiteralBits)
	}

	return unknownCompression(c)
}

func decompress(r io.Reader, c Compression) (io.Reader, error) {
	switch c {
	case None:
		return r, nil
	case Gzip:
		return gzip.NewReader(r)
	case Zlib:
		return zlib.NewReader(r)
	case LZW:
		return lzw.NewReader(r, lzw.LSB, lzwLiteralBits), nil
	}

	return nil, unknownCompression(c).Close()
}

type uncompressed struct{ io.Writer }

func (uncompressed) Close() error { return nil }

type unknownCompression Compression

func (c unknownCompression) Write([]byte) (int, error) { return 0, c.Close() }

func (c unknownCompression) Close() error {
	return fmt.Errorf("unknown compression %q; use %s, %s or %s", string(c), Gzip, LZW, Zlib)
}
