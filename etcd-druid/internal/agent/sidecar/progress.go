package sidecar

import (
	"context"
	"fmt"
	"io"
	"time"
)

// watchProgress returns a context that ends once progress has not been called for so long. A limit on the
// whole would be too short for a large database, or too long for one that is stuck.
func watchProgress(ctx context.Context, patience time.Duration) (_ context.Context, progress, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)

	watchdog := time.AfterFunc(patience, func() {
		cancel(fmt.Errorf("it has made no progress for spec.backup.etcdSnapshotTimeout, %s", patience))
	})

	progress = func() { watchdog.Reset(patience) }

	stop = func() {
		watchdog.Stop()
		cancel(nil)
	}

	return ctx, progress, stop
}

type progressReader struct {
	io.Reader
	progress func()
}

func (r progressReader) Read(p []byte) (int, error) {
	defer r.progress()

	return r.Reader.Read(p)
}

type progressReaderAt struct {
	io.ReaderAt
	progress func()
}

func (r progressReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	defer r.progress()

	return r.ReaderAt.ReadAt(p, offset)
}

type progressWriter func()

func (w progressWriter) Write(p []byte) (int, error) {
	w()

	return len(p), nil
}
