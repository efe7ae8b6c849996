package format

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"hash"
	"io"
)

// sectorSize divides the length of every bbolt database.
const sectorSize = 512

// verifyingReader reads a stream that ends in the SHA-256 of its content. It returns the content without the
// hash, and returns io.EOF only if the hash is correct.
type verifyingReader struct {
	in   *bufio.Reader
	kind Kind

	// hash and length are those of the content that has been returned.
	hash   hash.Hash
	length int64
	// finalErr is set once the stream has ended or failed.
	finalErr error
}

func newVerifyingReader(r io.Reader, kind Kind) *verifyingReader {
	return &verifyingReader{
		in:   bufio.NewReaderSize(r, bufferSize),
		kind: kind,
		hash: sha256.New(),
	}
}

func (v *verifyingReader) Read(p []byte) (int, error) {
	if v.finalErr != nil {
		return 0, v.finalErr
	}

	// A byte is known to be content only if at least the length of a hash follows it.
	rest, err := v.in.Peek(sha256.Size + 1)
	if err != nil {
		v.finalErr = v.verifyEnd(rest, err)
		return 0, v.finalErr
	}

	available := v.in.Buffered() - sha256.Size
	n, err := v.in.Read(p[:min(len(p), available)])

	v.hash.Write(p[:n])
	v.length += int64(n)

	return n, err
}

// verifyEnd returns io.EOF if the stream has ended normally, and its last bytes are the correct hash.
func (v *verifyingReader) verifyEnd(trailer []byte, readErr error) error {
	if !isEOF(readErr) {
		return readErr
	}

	if !bytes.Equal(trailer, v.hash.Sum(nil)) {
		return errWrongHash
	}

	hasLengthOfDatabase := v.length > 0 && v.length%sectorSize == 0
	if v.kind == Full && !hasLengthOfDatabase {
		return errWrongLength
	}

	return io.EOF
}
