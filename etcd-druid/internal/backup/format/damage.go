package format

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// ErrDamaged means that a file's content is wrong, so reading it again will not help. A transfer that
// fails is another error.
var ErrDamaged = errors.New("damaged")

var (
	errEndsEarly = errors.New("it ends too early")
	errWrongHash = errors.New("it does not end in the SHA-256 of its content")
	errNotPages  = errors.New("it has not the length of a database")
	errNotItsEra = errors.New("it does not describe the era that it is named for")
)

// Damaged is the ErrDamaged for one file.
func Damaged(key string, fault error) error {
	if errors.Is(fault, io.ErrUnexpectedEOF) || errors.Is(fault, io.EOF) {
		fault = errEndsEarly
	}

	return fmt.Errorf("%s is %w: %w", key, ErrDamaged, fault)
}

// transfer remembers its own failure. To a decompressor, a broken connection and a truncated file
// look the same.
type transfer struct {
	io.Closer
	ctx      context.Context
	body     io.Reader
	object   store.Object
	received int64
	failure  error
}

func download(ctx context.Context, bucket store.Bucket, object store.Object) (*transfer, error) {
	body, err := bucket.Open(ctx, object.Key)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", object.Key, err)
	}

	return &transfer{Closer: body, ctx: ctx, body: body, object: object}, nil
}

func (t *transfer) Read(p []byte) (int, error) {
	if t.failure == nil {
		t.failure = t.ctx.Err()
	}

	if t.failure != nil {
		return 0, t.failure
	}

	n, err := t.body.Read(p)
	t.received += int64(n)
	if isEnd(err) && t.received < t.object.Size {
		err = fmt.Errorf("the transfer ended after %d of %d bytes", t.received, t.object.Size)
	}

	if !isEnd(err) {
		t.failure = err
	}

	return n, err
}

// blame explains why the bytes made no sense.
func (t *transfer) blame(fault error) error {
	if t.failure != nil {
		return fmt.Errorf("reading %s: %w", t.object.Key, t.failure)
	}

	return Damaged(t.object.Key, fault)
}

// isEnd tells the end of a stream from a failure that only wraps io.EOF, as a closed connection's does.
func isEnd(err error) bool {
	return err == io.EOF
} //nolint:errorlint // Wrapping is what it must not see through.
