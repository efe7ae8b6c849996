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

// Dir returns a Bucket for a local directory, which must exist.
func Dir(path string) Bucket {
	return Folder(path, "")
}

// Folder returns a Bucket for a prefix below a local directory. The first Put creates the prefix. The directory
// itself is never created, because it may be on a disk that is not mounted.
func Folder(container, prefix string) Bucket {
	return directory{container: container, prefix: CleanPrefix(prefix)}
}

// directory is the Bucket of the Local provider.
type directory struct {
	container string
	prefix    string
}

// path returns the file name of a key.
func (d directory) path(key string) string {
	return filepath.Join(d.container, filepath.FromSlash(d.prefix), filepath.FromSlash(key))
}

// checkRequest makes the checks that come before each operation on one key.
func (d directory) checkRequest(ctx context.Context, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}

	if err := CheckKey(key); err != nil {
		return err
	}

	return d.checkContainer()
}

func (d directory) checkContainer() error {
	info, err := os.Stat(d.container)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("the directory %s does not exist: check the path, and that its disk is mounted", d.container)
	}
	if err != nil {
		return err
	}

	if !info.IsDir() {
		return fmt.Errorf("%s is not a directory: name the folder that holds v2/", d.container)
	}

	return nil
}

func (d directory) List(ctx context.Context, folder string) ([]Object, error) {
	objects, walkErr := d.walk(ctx, CleanPrefix(folder))

	// The container is checked last, so that a disk which was unmounted during the walk does not look empty.
	if err := d.checkContainer(); err != nil {
		return nil, err
	}

	return objects, walkErr
}

// walk returns the objects in a folder and below it. It follows symbolic links.
func (d directory) walk(ctx context.Context, folder string) ([]Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	entries, err := os.ReadDir(d.path(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, d.checkNoBrokenLink(folder)
	}
	if err != nil {
		return nil, err
	}

	var objects []Object

	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), tempPrefix) || entry.Name() == "lost+found" {
			continue
		}

		key := path.Join(folder, entry.Name())
		isLink := entry.Type()&fs.ModeSymlink != 0

		info, err := os.Stat(d.path(key))
		if errors.Is(err, fs.ErrNotExist) && !isLink {
			// The file was deleted after the folder was read.
			continue
		}
		if err != nil {
			return nil, err
		}

		switch {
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

// checkNoBrokenLink is for a folder that does not exist. It returns an error if the cause is a symbolic link
// to something missing, such as a disk that is not mounted. It returns nil if the folder was never created.
func (d directory) checkNoBrokenLink(folder string) error {
	// Go up from the folder until something exists.
	current := path.Join(d.prefix, folder)

	for current != "." && current != "" {
		name := filepath.Join(d.container, filepath.FromSlash(current))
		if _, err := os.Stat(name); err == nil {
			return nil
		}

		if target, err := os.Readlink(name); err == nil {
			return fmt.Errorf("%s is a link to %s, which does not exist: check that its disk is mounted", name, target)
		}

		current = path.Dir(current)
	}

	return nil
}

func (d directory) Open(ctx context.Context, key string) (io.ReadCloser, error) {
	if err := d.checkRequest(ctx, key); err != nil {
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
	if err := d.checkRequest(ctx, key); err != nil {
		return err
	}

	name := d.path(key)

	err := os.Remove(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}

	return syncDir(filepath.Dir(name))
}
