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
	// tempPrefix starts the name of a file that is still being written. No reader mistakes it for a snapshot.
	tempPrefix = ".draft."
	// tempFileMaxAge is how long a temporary file may stay unchanged before its writer is assumed to have died.
	tempFileMaxAge = time.Hour
	// copyStep is how much is written between two checks of the context.
	copyStep = 4 << 20

	folderMode = 0o750
	objectMode = 0o640
)

func (d directory) Put(ctx context.Context, key string, content *io.SectionReader) error {
	if err := d.checkRequest(ctx, key); err != nil {
		return err
	}

	folder := path.Dir(path.Join(d.prefix, key))
	if err := d.makeFolders(folder); err != nil {
		return err
	}

	target := d.path(key)
	removeStaleTempFiles(filepath.Dir(target))

	if err := writeAtomically(ctx, target, content); err != nil {
		return fmt.Errorf("writing to %s: %w", filepath.Dir(target), withoutFileName(err))
	}

	return nil
}

// withoutFileName removes the file name from an error. A temporary file's name is random, so the same failure
// would otherwise have a different message each time.
func withoutFileName(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}

	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}

	return err
}

// makeFolders creates a folder and its parents below the container. It never creates the container itself.
func (d directory) makeFolders(folder string) error {
	parent := d.container

	for name := range strings.SplitSeq(folder, "/") {
		child := filepath.Join(parent, name)
		if err := makeFolder(parent, child); err != nil {
			return err
		}

		parent = child
	}

	return nil
}

func makeFolder(parent, child string) error {
	err := os.Mkdir(child, folderMode)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}

	return syncDir(parent)
}

// writeAtomically writes a temporary file, and renames it to target.
func writeAtomically(ctx context.Context, target string, content *io.SectionReader) error {
	dir := filepath.Dir(target)

	temp, err := os.CreateTemp(dir, tempPrefix)
	if err != nil {
		return err
	}

	if err := writeAndSync(ctx, temp, content); err != nil {
		discard(temp)
		return err
	}

	if err := temp.Close(); err != nil {
		discard(temp)
		return err
	}

	if err := os.Rename(temp.Name(), target); err != nil {
		discard(temp)
		return err
	}

	return syncDir(dir)
}

// discard removes a temporary file, which may be open or closed.
func discard(temp *os.File) {
	_ = temp.Close()
	_ = os.Remove(temp.Name())
}

func writeAndSync(ctx context.Context, file *os.File, content *io.SectionReader) error {
	// A new reader starts at the beginning, even if the caller has read from content.
	source := io.NewSectionReader(content, 0, content.Size())

	for remaining := content.Size(); remaining > 0; remaining -= copyStep {
		if err := ctx.Err(); err != nil {
			return err
		}

		_, err := io.CopyN(file, source, min(remaining, copyStep))
		if errors.Is(err, io.EOF) {
			return io.ErrUnexpectedEOF
		}
		if err != nil {
			return err
		}
	}

	// Some network file systems have no modes, and that is no reason to lose a backup.
	_ = file.Chmod(objectMode)

	return file.Sync()
}

// removeStaleTempFiles removes what dead writers have left. It ignores errors, because the next Put tries again.
func removeStaleTempFiles(dir string) {
	entries, _ := os.ReadDir(dir)

	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), tempPrefix) {
			continue
		}

		info, err := entry.Info()
		if err != nil {
			continue
		}

		if time.Since(info.ModTime()) > tempFileMaxAge {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

func syncDir(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}

	if err := dir.Sync(); err != nil {
		_ = dir.Close()
		return err
	}

	return dir.Close()
}
