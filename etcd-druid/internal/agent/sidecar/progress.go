package sidecar

import (
	"context"
	"fmt"
	"io"
	"time"
)

// withProgressTimeout returns a context that ends if progress is not called for the length of the timeout. The caller
// must call stop when it is done.
//
// A limit on the total time would be too short for a large database, or too long for a transfer that is stuck.
func withProgressTimeout(parent context.Context, timeout time.Duration) (ctx context.Context, progress, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)

	timer := time.AfterFunc(timeout, func() {
		cancel(fmt.Errorf("it has made no progress for spec.backup.etcdSnapshotTimeout, %s", timeout))
	})

	progress = func() {
		timer.Reset(timeout)
	}

	stop = func() {
		timer.Stop()
		cancel(nil)
	}

	return ctx, progress, stop
}

// progressReader calls progress after each read.
type progressReader struct {
	reader   io.Reader
	progress func()
}

func (r progressReader) Read(buffer []byte) (int, error) {
	defer r.progress()

	return r.reader.Read(buffer)
}

// progressReaderAt calls progress after each read.
type progressReaderAt struct {
	reader   io.ReaderAt
	progress func()
}

func (r progressReaderAt) ReadAt(buffer []byte, offset int64) (int, error) {
	defer r.progress()

	return r.reader.ReadAt(buffer, offset)
}

// progressSink calls progress for each write, and discards the data.
type progressSink struct {
	progress func()
}

func (w progressSink) Write(data []byte) (int, error) {
	w.progress()

	return len(data), nil
}
