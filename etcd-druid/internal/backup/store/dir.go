package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Dir returns the Bucket that is this local directory, which must exist.
func Dir(path string) Bucket { return Folder(path, "") }

// Folder returns the Bucket at prefix below a local directory. The directory must exist, since it may
// be a disk that is not mounted. The prefix is made by the first Put.
func Folder(container, prefix string) Bucket { return directory{container, CleanPrefix(prefix)} }

type directory struct{ container, prefix string }

func (d directory) path(key string) string {
	return filepath.Join(d.container, filepath.FromSlash(d.prefix), filepath.FromSlash(key))
}

func (d directory) check(ctx context.Context, key string) error {
	if err := errors.Join(ctx.Err(), CheckKey(key)); err != nil {
		return err
	}

	return d.exists()
}

func (d directory) exists() error {
	info, err := os.Stat(d.container)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("the directory %s does not exist: check the path, and that its disk is mounted", d.container)
	case err == nil && !info.IsDir():
		return fmt.Errorf("%s is not a directory: name the folder that holds v2/", d.container)
	}

	return err
}

func (d directory) List(ctx context.Context, folder string) ([]Object, error) {
	objects, err := d.walk(ctx, CleanPrefix(folder))

	// Asked last, so that a disk which went away meanwhile is not taken for an empty one.
	if gone := d.exists(); gone != nil {
		return nil, gone
	}

	return objects, err
}

func (d directory) walk(ctx context.Context, folder string) ([]Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	entries, err := os.ReadDir(d.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.danglingLink(folder)
	}

	if err != nil {
		return nil, err
	}

	var objects []Object
	for _, entry := range entries {
		key := path.Join(folder, entry.Name())

		if strings.HasPrefix(entry.Name(), draftPrefix) || entry.Name() == "lost+found" {
			continue
		}

		info, err := os.Stat(d.path(key))
		switch {
		case errors.Is(err, fs.ErrNotExist) && entry.Type()&fs.ModeSymlink == 0:
			// Deleted since the folder was read.
		case err != nil:
			return nil, err
		case info.IsDir():
			below, err := d.walk(ctx, key)
			if err != nil {
				return nil, err
			}

			objects = append(objects, below...)
		case info.Mode().IsRegular():
			objects = append(objects, Object{Key: key, Size: info.Size()})
		}
	}

	return objects, nil
}

// danglingLink tells a folder that was never made from a link to a disk that is not there.
func (d directory) danglingLink(folder string) error {
	for at := path.Join(d.prefix, folder); at != "." && at != ""; at = path.Dir(at) {
		name := filepath.Join(d.container, filepath.FromSlash(at))
		if _, err := os.Stat(name); err == nil {
			break
		}

		if target, err := os.Readlink(name); err == nil {
			return fmt.Errorf("%s is a link to %s, which does not exist: check that its disk is mounted", name, target)
		}
	}

	return nil
}

func (d directory) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := d.check(ctx, key); err != nil {
		return nil, err
	}

	file, err := os.Open(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", key, ErrNotFound)
	}

	if err != nil {
		return nil, err
	}

	return file, nil
}

func (d directory) Delete(ctx context.Context, key string) error {
	if err := d.check(ctx, key); err != nil {
		return err
	}

	err := os.Remove(d.path(key))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	if err != nil {
		return err
	}

	return syncDir(filepath.Dir(d.path(key)))
}
