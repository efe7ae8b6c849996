package copier

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// transfer verifies a snapshot before it writes it, because an immutable target would keep a bad one.
func (c Copy) transfer(ctx context.Context, file format.File) error {
	staged, err := os.CreateTemp(c.Scratch, "snapshot")
	if err != nil {
		return err
	}
	defer staged.Close()

	// It lasts as long as it is open, so that not even a kill leaves a cluster's data lying there.
	if err := os.Remove(staged.Name()); err != nil {
		return err
	}

	sent := sha256.New()
	if err := format.Check(ctx, tapped{c.Source, io.MultiWriter(staged, sent)}, file); err != nil {
		return blame("the source", err)
	}

	size, err := staged.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	if size != file.Size {
		return blame("the source", format.Damaged(file.Key(), fmt.Errorf(
			"its content takes %d bytes, and not the %d that are listed", size, file.Size)))
	}

	key := copyKey(file)
	if err := c.Target.Put(ctx, key, io.NewSectionReader(staged, 0, size)); err != nil {
		return fmt.Errorf("the target: writing %s: %w", key, err)
	}

	if stored, err := digest(ctx, c.Target, key); err != nil {
		return fmt.Errorf("the target: reading %s back: %w", key, err)
	} else if !bytes.Equal(stored, sent.Sum(nil)) {
		return errors.Join(fmt.Errorf("the target has changed %s while storing it", key), c.Target.Delete(ctx, key))
	}

	c.Say("copied %s (%d bytes)", key, size)

	return nil
}

// recheck reads what an earlier run has written, since that may have ended before it read it back.
func (c Copy) recheck(ctx context.Context, file format.File) error {
	if err := format.Check(ctx, c.Target, file); err != nil {
		return blame("the target", err)
	}

	c.Say("found %s", file.Key())

	return nil
}

func digest(ctx context.Context, bucket store.Bucket, key string) ([]byte, error) {
	body, err := bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer body.Close()

	hash := sha256.New()
	_, err = io.Copy(hash, body)

	return hash.Sum(nil), err
}

// tapped keeps what is read from a bucket.
type tapped struct {
	store.Bucket
	tap io.Writer
}

func (t tapped) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := t.Bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}

	return struct {
		io.Reader
		io.Closer
	}{io.TeeReader(body, t.tap), body}, nil
}
