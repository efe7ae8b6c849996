package format_test

import (
	"bytes"
	"compress/gzip"
	"compress/lzw"
	"compress/zlib"
	"context"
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

var compressions = []format.Compression{format.None, format.Gzip, format.LZW, format.Zlib}

func TestDamageAndFailedTransfersAreToldApart(t *testing.T) {
	h := backupdata.NewHistory().Until(6)
	for _, c := range compressions {
		t.Run("compression "+string(c), func(t *testing.T) {
			g := NewWithT(t)
			s := backupdata.NewStore(t, t.TempDir())
			for _, file := range []format.File{s.Full(h, 6, 6, c), s.Delta(h.Events, c)} {
				read := func(ctx context.Context, bucket store.Bucket, size int64) []error {
					file := format.File{Name: file.Name, Object: store.Object{Key: file.Key(), Size: size}}
					errs := []error{format.Check(ctx, bucket, file)}
					if file.Kind == format.Delta {
						errs = append(errs, format.ReadDelta(ctx, bucket, file, func(format.Event) error { return nil }))
					}

					return errs
				}

				named := MatchError(ContainSubstring(file.Key()))
				damaged := HaveEach(And(named, MatchError(format.ErrDamaged)))
				failed := HaveEach(And(named, Not(MatchError(format.ErrDamaged))))
				g.Expect(errors.Join(read(t.Context(), s, file.Size)...)).To(Succeed())

				whole := s.Read(file.Key())
				for _, at := range []int64{0, 1, 11, 31, file.Size / 3, file.Size / 2, file.Size - 33, file.Size - 9, file.Size - 2} {
					g.Expect(read(t.Context(), only{content: whole[:at]}, at)).To(damaged, "truncated at %d", at)
					altered := bytes.Clone(whole)
					altered[at] ^= 0x55
					g.Expect(read(t.Context(), only{content: altered}, file.Size)).To(damaged, "altered at %d", at)

					for _, end := range []error{io.ErrUnexpectedEOF, io.EOF, fmt.Errorf("connection: %w", io.EOF), errors.New("reset")} {
						g.Expect(read(t.Context(), backupdata.CutOff{
							Bucket: s,
							Key:    file.Key(),
							After:  at,
							Err:    end,
						}, file.Size)).To(failed, "%v at %d", end, at)
					}
				}

				g.Expect(read(t.Context(), store.Dir(t.TempDir()), file.Size)).To(And(failed, HaveEach(MatchError(store.ErrNotFound))))
				cancelled, cancel := context.WithCancel(t.Context())
				cancel()
				g.Expect(read(cancelled, only{content: whole}, file.Size)).To(And(failed, HaveEach(MatchError(context.Canceled))))
			}
		})
	}
}

func TestTheStandardLibraryReadsWhatWeCompress(t *testing.T) {
	g := NewWithT(t)
	content := backupdata.Encode(t, backupdata.NewHistory().Until(2000).Events)
	for c, unpack := range map[format.Compression]func(io.Reader) (io.Reader, error){
		format.Gzip: func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		format.Zlib: func(r io.Reader) (io.Reader, error) { return zlib.NewReader(r) },
		format.LZW:  func(r io.Reader) (io.Reader, error) { return lzw.NewReader(r, lzw.LSB, 8), nil }, //nolint:unparam // The others can fail.
	} {
		s := backupdata.NewStore(t, t.TempDir())
		file := s.Pack(format.Name{Kind: format.Delta, Compression: c}, content)
		g.Expect(file.Size).To(BeNumerically("<", len(content)/3))
		unpacked, err := unpack(bytes.NewReader(s.Read(file.Key())))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(io.ReadAll(unpacked)).To(Equal(content))
	}
}

func TestCopyFullPassesOnlyAWholeSnapshot(t *testing.T) {
	g := NewWithT(t)
	stream := backupdata.Seal(bytes.Repeat([]byte("page"), 50*1024))
	var copied bytes.Buffer
	g.Expect(format.CopyFull(&copied, iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(stream))))).To(Succeed())
	g.Expect(copied.Bytes()).To(Equal(stream))

	for _, wrong := range [][]byte{nil, stream[:len(stream)-32], stream[512:], backupdata.Seal(nil), backupdata.Seal([]byte("no pages"))} {
		g.Expect(format.CopyFull(io.Discard, bytes.NewReader(wrong))).To(MatchError(format.ErrDamaged))
	}

	broken := io.MultiReader(bytes.NewReader(stream[:999]), iotest.ErrReader(io.ErrUnexpectedEOF))
	g.Expect(format.CopyFull(io.Discard, broken)).To(BeIdenticalTo(io.ErrUnexpectedEOF))
	g.Expect(format.CopyFull(format.Compress(io.Discard, "bzip2"), bytes.NewReader(stream))).To(MatchError(ContainSubstring("unknown compression")))
}
