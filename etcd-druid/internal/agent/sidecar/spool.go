package sidecar

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// spool holds a snapshot on its way to the store, so that etcd never waits for an upload. Its file has
// no name, and so cannot be left behind.
type spool struct {
	io.WriteCloser
	buffer  *bufio.Writer
	file    *os.File
	dir     string
	written int64
	sum     uint32
	// progress is called as the content is uploaded and read back.
	progress func()
}

func (k *keeper) newSpool(dir string) (*spool, error) {
	file, err := os.CreateTemp(dir, "snapshot")
	if err != nil {
		return nil, err
	}

	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}

	s := &spool{file: file, dir: dir, progress: func() {}}
	s.buffer = bufio.NewWriterSize(writerFunc(s.store), 256<<10)
	s.WriteCloser = format.Compress(s.buffer, format.Compression(k.config.Compression))

	return s, nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (s *spool) store(data []byte) (int, error) {
	if err := volume.Volume(s.dir).CheckReserve(); err != nil {
		return 0, err
	}

	n, err := s.file.Write(data)
	s.written = s.written + int64(n)
	s.sum = crc32.Update(s.sum, crc32.IEEETable, data[:n])

	return n, err
}

func (s *spool) discard() { _ = s.file.Close() }

// upload returns nil only for a snapshot that has been read back whole.
func (s *session) upload(ctx context.Context, content *spool, name format.Name) error {
	if err := errors.Join(content.Close(), content.buffer.Flush()); err != nil {
		return err
	}

	file := format.File{Name: name, Object: store.Object{Key: s.keyOf(name), Size: content.written}}
	const attempts = 3
	for attempt := 1; ; attempt++ {
		err := s.stillOwner(ctx)
		if err == nil {
			err = s.putAndCheck(ctx, content, file)
		}

		if err == nil {
			s.metrics.stored(name)
			s.Log.Debug("stored a snapshot", "name", name.String(), "bytes", content.written)
			s.sizes.Store(file.Key(), file.Size)
			s.advance(name.Last)

			return s.beat(ctx)
		}

		s.metrics.failures.WithLabelValues(string(name.Kind)).Inc()

		if attempt == attempts || errors.Is(err, errRefused) || errors.Is(err, errOvertaken) || !pause(ctx, time.Duration(attempt)*firstRetry, nil) {
			return err
		}
	}
}

func (s *session) putAndCheck(ctx context.Context, content *spool, file format.File) error {
	// An immutable bucket refuses the second try of an upload whose reply was lost.
	if err := s.bucket.Put(ctx, file.Key(), io.NewSectionReader(progressReaderAt{content.file, content.progress}, 0, content.written)); err != nil && !errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("uploading a snapshot: %w", err)
	}

	err := s.readBack(ctx, content, file)
	if errors.Is(err, format.ErrDamaged) {
		err = errors.Join(err, s.bucket.Delete(ctx, file.Key()))
	}

	if err != nil {
		return fmt.Errorf("reading a snapshot back: %w", err)
	}

	return nil
}

// readBack compares a delta with what was sent. To unpack and hash it again would nearly double what
// each of etcd's writes costs.
func (s *session) readBack(ctx context.Context, content *spool, file format.File) error {
	if file.Kind == format.Full {
		return format.Unpack(ctx, s.bucket, file, progressWriter(content.progress))
	}

	stored, err := s.bucket.Open(ctx, file.Key())
	if err != nil {
		return err
	}
	defer stored.Close()

	sum := crc32.NewIEEE()
	if size, err := io.Copy(sum, stored); err != nil {
		return err
	} else if size != content.written || sum.Sum32() != content.sum {
		return format.Damaged(file.Key(), errors.New("it is not what was uploaded"))
	}

	return nil
}

// advance notes that the store has a revision. A full snapshot can arrive after later deltas.
func (s *session) advance(revision int64) {
	for stored := s.stored.Load(); revision > stored; stored = s.stored.Load() {
		s.stored.CompareAndSwap(stored, revision)
	}
}
