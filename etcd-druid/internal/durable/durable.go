// Package durable changes files so that a crash leaves either the old state or the new one. Once a function has
// returned without an error, its change survives a loss of power.
//
// The package belongs to the agent, which uses it for the files on a member's volume and for restored databases. It
// touches only the paths that it is given, and a temporary file beside them.
package durable

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with the content. Only one process may write a given path.
func Write(path string, content io.Reader, mode fs.FileMode) error {
	// A crash may have left the temporary file behind, perhaps with another mode.
	temporary := path + ".tmp"
	if err := os.RemoveAll(temporary); err != nil {
		return err
	}

	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}

	if err := writeAndClose(file, content); err != nil {
		// The incomplete file would take up space on a volume that may be full.
		removeErr := os.Remove(temporary)

		return errors.Join(err, removeErr)
	}

	return Rename(temporary, path)
}

// Rename moves a file or folder within its parent folder.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}

	return syncParent(to)
}

// Remove deletes a file. It is not an error if the file does not exist.
func Remove(path string) error {
	err := os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	return syncParent(path)
}

// writeAndClose copies the content to the file, and waits until it is on the disk. It always closes the file.
func writeAndClose(file *os.File, content io.Reader) error {
	if _, err := io.Copy(file, content); err != nil {
		_ = file.Close()

		return err
	}

	return syncAndClose(file)
}

// syncParent waits until the folder that contains path is on the disk. A new or removed name is not durable until then.
func syncParent(path string) error {
	parent, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}

	return syncAndClose(parent)
}

func syncAndClose(file *os.File) error {
	if err := file.Sync(); err != nil {
		_ = file.Close()

		return err
	}

	return file.Close()
}
