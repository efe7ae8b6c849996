package backupdata

import (
	"context"
	"io"
	"testing/iotest"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// CutOff is a Bucket in which every download of one object fails part of the way.
type CutOff struct {
	store.Bucket
	Key string
	// After is the number of bytes that arrive before Err.
	After int64
	Err   error
}

// Open reads an object from the underlying Bucket, and cuts it off if it has the key.
func (c CutOff) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := c.Bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}

	if key != c.Key {
		return body, nil
	}

	failing := io.MultiReader(io.LimitReader(body, c.After), iotest.ErrReader(c.Err))

	return readCloser{Reader: failing, Closer: body}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}
