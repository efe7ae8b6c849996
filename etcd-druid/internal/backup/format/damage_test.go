package format_test

import (
	"bytes"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"testing"
	"testing/iotest"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/backupdata"
)

func TestDamageIsDistinguishedFromAFailedDownload(t *testing.T) {
	history := backupdata.NewHistory().WriteUntil(6)

	for _, compression := range []format.Compression{format.None, format.Gzip, format.LZW, format.Zlib} {
		t.Run("compression "+string(compression), func(t *testing.T) {
			g := NewWithT(t)
			bucket := backupdata.NewStore(t, t.TempDir())
			files := []format.File{
				bucket.WriteFull(history, 6, 6, compression),
				bucket.WriteDelta(history.Events, compression),
			}

			for _, file := range files {
				g.Expect(readErrors(t.Context(), bucket, file)).To(HaveEach(Succeed()))

				expectDamageIsReported(t, file, bucket.Read(file.Key()))
				expectFailedDownloadsAreNotDamage(t, bucket, file)
			}
		})
	}
}

// readErrors reads a file with each function that can read it, and returns the result of each.
func readErrors(ctx context.Context, bucket store.Bucket, file format.File) []error {
	checkErr := format.Check(ctx, bucket, file)
	if file.Kind == format.Full {
		return []error{checkErr}
	}

	deltaErr := format.ReadDelta(ctx, bucket, file, func(format.Event) error { return nil })

	return []error{checkErr, deltaErr}
}

// faultOffsets returns offsets in the header, the content and the trailer of a file.
func faultOffsets(file format.File) []int64 {
	return []int64{0, 1, 11, 31, file.Size / 3, file.Size / 2, file.Size - 33, file.Size - 9, file.Size - 2}
}

func expectDamageIsReported(t *testing.T, file format.File, content []byte) {
	g := NewWithT(t)
	damaged := HaveEach(And(
		MatchError(ContainSubstring(file.Key())),
		MatchError(format.ErrDamaged),
	))

	for _, offset := range faultOffsets(file) {
		truncated := file
		truncated.Size = offset

		errs := readErrors(t.Context(), fixedBucket{content: content[:offset]}, truncated)
		g.Expect(errs).To(damaged, "truncated at %d", offset)

		altered := bytes.Clone(content)
		altered[offset] ^= 0x55

		errs = readErrors(t.Context(), fixedBucket{content: altered}, file)
		g.Expect(errs).To(damaged, "altered at %d", offset)
	}
}

func expectFailedDownloadsAreNotDamage(t *testing.T, bucket backupdata.Store, file format.File) {
	g := NewWithT(t)
	failed := HaveEach(And(
		MatchError(ContainSubstring(file.Key())),
		Not(MatchError(format.ErrDamaged)),
	))

	causes := []error{
		io.ErrUnexpectedEOF,
		io.EOF,
		fmt.Errorf("connection: %w", io.EOF),
		errors.New("reset"),
	}

	for _, offset := range faultOffsets(file) {
		for _, cause := range causes {
			cutOff := backupdata.CutOff{Bucket: bucket, Key: file.Key(), After: offset, Err: cause}
			g.Expect(readErrors(t.Context(), cutOff, file)).To(failed, "%v at %d", cause, offset)
		}
	}

	errs := readErrors(t.Context(), store.Dir(t.TempDir()), file)
	g.Expect(errs).To(failed)
	g.Expect(errs).To(HaveEach(MatchError(store.ErrNotFound)))

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()

	errs = readErrors(cancelled, fixedBucket{content: bucket.Read(file.Key())}, file)
	g.Expect(errs).To(failed)
	g.Expect(errs).To(HaveEach(MatchError(context.Canceled)))
}

func TestTheStandardLibraryReadsWhatWeCompress(t *testing.T) {
	g := NewWithT(t)
	history := backupdata.NewHistory().WriteUntil(2000)
	content := backupdata.EncodeDelta(t, history.Events)

	for _, compression := range []format.Compression{format.Gzip, format.Zlib, format.LZW} {
		bucket := backupdata.NewStore(t, t.TempDir())

		file := bucket.WriteSnapshot(format.Name{Kind: format.Delta, Compression: compression}, content)
		g.Expect(file.Size).To(BeNumerically("<", len(content)/3))

		decompressed, err := standardDecompressor(compression, bucket.Read(file.Key()))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(io.ReadAll(decompressed)).To(Equal(content))
	}
}

func standardDecompressor(compression format.Compression, compressed []byte) (io.Reader, error) {
	reader := bytes.NewReader(compressed)

	switch compression {
	case format.Gzip:
		return gzip.NewReader(reader)
	case format.Zlib:
		return zlib.NewReader(reader)
	default:
		return lzw.NewReader(reader, lzw.LSB, 8), nil
	}
}

func TestCopyFullAcceptsOnlyAWholeSnapshot(t *testing.T) {
	g := NewWithT(t)
	stream := backupdata.WithHash(bytes.Repeat([]byte("page"), 50*1024))

	// This reader returns short reads, and its last bytes together with io.EOF.
	irregular := iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(stream)))

	var copied bytes.Buffer
	g.Expect(format.CopyFull(&copied, irregular)).To(Succeed())
	g.Expect(copied.Bytes()).To(Equal(stream))

	damagedStreams := map[string][]byte{
		"empty":                nil,
		"without its hash":     stream[:len(stream)-sha256.Size],
		"without its start":    stream[512:],
		"only a hash":          backupdata.WithHash(nil),
		"not of whole sectors": backupdata.WithHash([]byte("no pages")),
	}
	for name, damaged := range damagedStreams {
		err := format.CopyFull(io.Discard, bytes.NewReader(damaged))
		g.Expect(err).To(MatchError(format.ErrDamaged), name)
	}

	interrupted := io.MultiReader(bytes.NewReader(stream[:999]), iotest.ErrReader(io.ErrUnexpectedEOF))
	err := format.CopyFull(io.Discard, interrupted)
	g.Expect(err).To(BeIdenticalTo(io.ErrUnexpectedEOF))

	err = format.CopyFull(format.Compress(io.Discard, "bzip2"), bytes.NewReader(stream))
	g.Expect(err).To(MatchError(ContainSubstring("unknown compression")))
}
