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

// transfer copies one snapshot through a local file. The snapshot is verified before it is written, because an
// immutable target would keep a bad one. It is then read back.
func (c Copy) transfer(ctx context.Context, file format.File) error {
	local, err := os.CreateTemp(c.ScratchDir, "snapshot")
	if err != nil {
		return err
	}
	defer local.Close()

	// The file stays usable while it is open. Without a name, it leaves no data behind even if the process is killed.
	if err := os.Remove(local.Name()); err != nil {
		return err
	}

	hash, err := c.downloadAndVerify(ctx, file, local)
	if err != nil {
		return err
	}

	key := targetKey(file)

	if err := c.Target.Put(ctx, key, io.NewSectionReader(local, 0, file.Size)); err != nil {
		return fmt.Errorf("the target: writing %s: %w", key, err)
	}

	storedHash, err := hashObject(ctx, c.Target, key)
	if err != nil {
		return fmt.Errorf("the target: reading %s back: %w", key, err)
	}

	if !bytes.Equal(storedHash, hash) {
		deleteErr := c.Target.Delete(ctx, key)
		return errors.Join(fmt.Errorf("the target has changed %s while storing it", key), deleteErr)
	}

	c.Logf("copied %s (%d bytes)", key, file.Size)

	return nil
}

// downloadAndVerify writes a snapshot of the source to an empty local file, as it is stored. It checks the
// snapshot's content and size, and returns the SHA-256 of the stored bytes.
func (c Copy) downloadAndVerify(ctx context.Context, file format.File, local *os.File) ([]byte, error) {
	hash := sha256.New()
	source := teeBucket{Bucket: c.Source, copyTo: io.MultiWriter(local, hash)}

	if err := format.Check(ctx, source, file); err != nil {
		return nil, storeError(theSource, err)
	}

	size, err := local.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}

	if size != file.Size {
		cause := fmt.Errorf("its content takes %d bytes, and not the %d that are listed", size, file.Size)
		return nil, storeError(theSource, format.Damaged(file.Key(), cause))
	}

	return hash.Sum(nil), nil
}

// verifyExisting checks a snapshot that an earlier run has written. That run may have ended before it read the
// snapshot back.
func (c Copy) verifyExisting(ctx context.Context, file format.File) error {
	if err := format.Check(ctx, c.Target, file); err != nil {
		return storeError(theTarget, err)
	}

	c.Logf("found %s", file.Key())

	return nil
}

// hashObject returns the SHA-256 of an object's bytes.
func hashObject(ctx context.Context, bucket store.Bucket, key string) ([]byte, error) {
	body, err := bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}
	defer body.Close()

	hash := sha256.New()
	if _, err := io.Copy(hash, body); err != nil {
		return nil, err
	}

	return hash.Sum(nil), nil
}

// teeBucket writes everything that is read from a bucket to copyTo.
type teeBucket struct {
	store.Bucket
	copyTo io.Writer
}

func (b teeBucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	body, err := b.Bucket.Open(ctx, key)
	if err != nil {
		return nil, err
	}

	return readCloser{Reader: io.TeeReader(body, b.copyTo), Closer: body}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}
