package connect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// driver is a client for a whole bucket at one provider, with one set of credentials. The names that it takes
// and returns include the location's prefix.
type driver interface {
	list(ctx context.Context, prefix string) ([]store.Object, error)
	open(ctx context.Context, name string) (io.ReadCloser, error)
	put(ctx context.Context, name string, content *io.SectionReader) error
	remove(ctx context.Context, name string) error
}

// remoteBucket is the store.Bucket of every cloud provider. It limits a driver to the location's prefix, and
// turns the driver's errors into messages for users.
type remoteBucket struct {
	location store.Location
	drivers  *driverCache
}

func (r *remoteBucket) List(ctx context.Context, folder string) ([]store.Object, error) {
	// Both end in a slash. Otherwise the prefix etcd would also match etcd-2.
	root := withTrailingSlash(r.location.Prefix)
	prefix := root + withTrailingSlash(store.CleanPrefix(folder))

	client, err := r.drivers.current(ctx)
	if err != nil {
		return nil, r.wrapError(ctx, err)
	}

	listed, err := client.list(ctx, prefix)
	if err != nil {
		return nil, r.wrapError(ctx, err)
	}

	var objects []store.Object

	for _, object := range listed {
		// A provider's web console creates an object that ends in a slash to show a folder.
		isFolder := strings.HasSuffix(object.Key, "/")
		if isFolder || !strings.HasPrefix(object.Key, prefix) {
			continue
		}

		object.Key = strings.TrimPrefix(object.Key, root)
		objects = append(objects, object)
	}

	return objects, nil
}

func (r *remoteBucket) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	client, name, err := r.resolve(ctx, key)
	if err != nil {
		return nil, err
	}

	body, err := client.open(ctx, name)
	if err != nil {
		return nil, r.wrapError(ctx, err)
	}

	return download{ReadCloser: body, ctx: ctx, bucket: r}, nil
}

func (r *remoteBucket) Put(ctx context.Context, key string, content *io.SectionReader) error {
	client, name, err := r.resolve(ctx, key)
	if err != nil {
		return err
	}

	if err := client.put(ctx, name, content); err != nil {
		return r.wrapError(ctx, err)
	}

	return nil
}

func (r *remoteBucket) Delete(ctx context.Context, key string) error {
	client, name, err := r.resolve(ctx, key)
	if err != nil {
		return err
	}

	err = client.remove(ctx, name)
	if err == nil {
		return nil
	}

	err = r.wrapError(ctx, err)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}

	return err
}

// resolve returns the driver for the current credentials, and the key's full name in the bucket.
func (r *remoteBucket) resolve(ctx context.Context, key string) (driver, string, error) {
	if err := store.CheckKey(key); err != nil {
		return nil, "", err
	}

	client, err := r.drivers.current(ctx)
	if err != nil {
		return nil, "", r.wrapError(ctx, err)
	}

	return client, path.Join(r.location.Prefix, key), nil
}

// wrapError names the bucket, and replaces err with a message that is safe to show. If the context has ended,
// that is reported as the cause.
func (r *remoteBucket) wrapError(ctx context.Context, err error) error {
	cause := ctx.Err()
	if cause == nil {
		cause = explain(err)
	}

	return fmt.Errorf("%s bucket %s: %w", r.location.Provider, r.location.Container, cause)
}

func withTrailingSlash(folder string) string {
	if folder == "" {
		return ""
	}

	return folder + "/"
}

// download replaces the errors of an object's body, so that a broken connection never looks like the end of
// the file.
type download struct {
	io.ReadCloser
	ctx    context.Context
	bucket *remoteBucket
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && err != io.EOF {
		return n, d.bucket.wrapError(d.ctx, err)
	}

	return n, err
}
