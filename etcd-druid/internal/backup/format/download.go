package format

import (
	"context"
	"fmt"
	"io"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// download reads an object, and remembers whether the transfer failed. That is needed because a broken
// connection and a truncated file look the same to a decompressor.
type download struct {
	ctx    context.Context
	body   io.ReadCloser
	object store.Object

	received    int64
	transferErr error
}

func startDownload(ctx context.Context, bucket store.Bucket, object store.Object) (*download, error) {
	body, err := bucket.Open(ctx, object.Key)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", object.Key, err)
	}

	return &download{ctx: ctx, body: body, object: object}, nil
}

func (d *download) Read(p []byte) (int, error) {
	if d.transferErr != nil {
		return 0, d.transferErr
	}

	if err := d.ctx.Err(); err != nil {
		d.transferErr = err
		return 0, err
	}

	n, err := d.body.Read(p)
	d.received += int64(n)

	if isEOF(err) && d.received < d.object.Size {
		err = fmt.Errorf("the transfer ended after %d of %d bytes", d.received, d.object.Size)
	}

	if err != nil && !isEOF(err) {
		d.transferErr = err
	}

	return n, err
}

func (d *download) Close() error {
	return d.body.Close()
}

// classify explains an error that arose while the downloaded bytes were decoded. If the transfer failed,
// that is the cause. Otherwise the file is damaged.
func (d *download) classify(decodeErr error) error {
	if d.transferErr != nil {
		return fmt.Errorf("reading %s: %w", d.object.Key, d.transferErr)
	}

	return Damaged(d.object.Key, decodeErr)
}

// isEOF reports whether err is the normal end of a stream. An error that only wraps io.EOF, such as that of
// a closed connection, is a failure.
func isEOF(err error) bool {
	return err == io.EOF //nolint:errorlint // A wrapped io.EOF must not match.
}
