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
	"time"
)

const (
	// draftPrefix starts the name of a file that is still being written. No reader takes it for a snapshot.
	draftPrefix = ".draft."
	// draftLife is how long a draft may go unwritten before its writer counts as dead.
	draftLife = time.Hour
)

func (d directory) Put(ctx context.Context, key string, content *io.SectionReader) error {
	if err := d.check(ctx, key); err != nil {
		return err
	}

	if err := d.makeFolders(path.Dir(path.Join(d.prefix, key))); err != nil {
		return err
	}

	target := d.path(key)
	removeStaleDrafts(filepath.Dir(target))

	if err := replace(ctx, target, content); err != nil {
		// The draft's random name would make the same failure read differently each time.
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathError.Err
		} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
			err = linkError.Err
		}

		return fmt.Errorf("writing to %s: %w", filepath.Dir(target), err)
	}

	return nil
}

// makeFolders never makes the container itself.
func (d directory) makeFolders(folder string) error {
	parent := d.container
	for name := range strings.SplitSeq(folder, "/") {
		child := filepath.Join(parent, name)
		err := os.Mkdir(child, 0o750)
		if err == nil {
			err = syncDir(parent)
		}

		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}

		parent = child
	}

	return nil
}

func replace(ctx context.Context, target string, content *io.SectionReader) error {
	draft, err := os.CreateTemp(filepath.Dir(target), draftPrefix)
	if err != nil {
		return err
	}

	err = fill(ctx, draft, content)
	if closeErr := draft.Close(); err == nil {
		err = closeErr
	}

	if err == nil {
		err = os.Rename(draft.Name(), target)
	}

	if err != nil {
		_ = os.Remove(draft.Name())
		return err
	}

	return syncDir(filepath.Dir(target))
}

func fill(ctx context.Context, draft *os.File, content *io.SectionReader) error {
	const step = 4 << 20
	source := io.NewSectionReader(content, 0, content.Size())
	for left := content.Size(); left > 0; left -= step {
		if err := ctx.Err(); err != nil {
			return err
		}

		_, err := io.CopyN(draft, source, min(left, step))
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}

		if err != nil {
			return err
		}
	}

	// Some network file systems have no modes, and that is no reason to lose a backup.
	_ = draft.Chmod(0o640)

	return draft.Sync()
}

// removeStaleDrafts is housekeeping: what it cannot remove is tried again by the next Put.
func removeStaleDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) {
			continue
		}

		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > draftLife {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func syncDir(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}

	return errors.Join(dir.Sync(), dir.Close())
}
