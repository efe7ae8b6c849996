package restore

import (
	"context"
	"io"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// Progress is called with the number of bytes that have been read from the store, and the number that will be.
// The count starts again if the restore falls back to other files.
type Progress func(done, total int64)

// progressBucket reports the bytes that are read through it.
type progressBucket struct {
	store.Bucket
	// progress may be nil.
	progress Progress
	done     int64
	total    int64
}

func (b *progressBucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := b.Bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}

	return progressReader{ReadCloser: body, bucket: b}, nil
}

func (b *progressBucket) add(bytes int) {
	b.done += int64(bytes)

	if b.progress != nil {
		b.progress(min(b.done, b.total), b.total)
	}
}

// finish reports completion, unless that has been reported already.
func (b *progressBucket) finish() {
	if b.progress != nil && b.done < b.total {
		b.progress(b.total, b.total)
	}
}

type progressReader struct {
	io.ReadCloser
	bucket *progressBucket
}

func (r progressReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if n > 0 {
		r.bucket.add(n)
	}

	return n, err
}
