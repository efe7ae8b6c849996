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

// driver is a whole bucket at one provider, with one set of credentials. Its names include the prefix.
type driver interface {
	list(ctx context.Context, prefix string) ([]store.Object, error)
	open(ctx context.Context, name string) (io.ReadCloser, error)
	put(ctx context.Context, name string, content *io.SectionReader) error
	remove(ctx context.Context, name string) error
}

// remote confines a driver to one folder, and words its errors.
type remote struct{ *sessions }

func (r *remote) List(ctx context.Context, folder string) (objects []store.Object, err error) {
	// Each ends in a slash, or the prefix etcd would match etcd-2 too.
	root := asFolder(r.location.Prefix)
	below := asFolder(store.CleanPrefix(folder))

	client, err := r.current(ctx)
	if err != nil {
		return nil, r.failed(ctx, err)
	}

	listed, err := client.list(ctx, root+below)
	if err != nil {
		return nil, r.failed(ctx, err)
	}

	for _, object := range listed {
		// A name that ends in a slash is how a console draws a folder.
		if strings.HasPrefix(object.Key, root+below) && !strings.HasSuffix(object.Key, "/") {
			object.Key = strings.TrimPrefix(object.Key, root)
			objects = append(objects, object)
		}
	}

	return objects, nil
}

func (r *remote) Open(ctx context.Context, key string) (body io.ReadCloser, err error) {
	err = r.on(ctx, key, func(client driver, name string) (err error) {
		body, err = client.open(ctx, name)
		return err
	})
	if err != nil {
		return nil, err
	}

	return download{ReadCloser: body, failed: func(err error) error { return r.failed(ctx, err) }}, nil
}

func (r *remote) Put(ctx context.Context, key string, content *io.SectionReader) error {
	return r.on(ctx, key, func(client driver, name string) error { return client.put(ctx, name, content) })
}

func (r *remote) Delete(ctx context.Context, key string) error {
	err := r.on(ctx, key, func(client driver, name string) error { return client.remove(ctx, name) })
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}

	return err
}

func (r *remote) on(ctx context.Context, key string, operation func(client driver, name string) error) error {
	if err := store.CheckKey(key); err != nil {
		return err
	}

	client, err := r.current(ctx)
	if err == nil {
		err = operation(client, path.Join(r.location.Prefix, key))
	}

	if err != nil {
		return r.failed(ctx, err)
	}

	return nil
}

func (r *remote) failed(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		err = ctx.Err()
	} else {
		err = explain(err)
	}

	return fmt.Errorf("%s bucket %s: %w", r.location.Provider, r.location.Container, err)
}

func asFolder(folder string) string {
	if folder == "" {
		return ""
	}

	return folder + "/"
}

// download keeps a broken connection from looking like the end of a file.
type download struct {
	io.ReadCloser
	failed func(error) error
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // An error that only wraps io.EOF is a failure.
		err = d.failed(err)
	}

	return n, err
}
