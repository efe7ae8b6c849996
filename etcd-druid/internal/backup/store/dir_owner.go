package store

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// ChangeOwner creates a store's directory, and changes the owner and group of that directory and of the backups
// in it. It changes nothing else there, because the directory may hold other clusters' stores. It follows no link.
func ChangeOwner(dir string, owner int) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	// A file may disappear at any point, because the leader may be deleting old snapshots.
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ignoreNotExist(err)
		}

		if belongsToStore(name) {
			err := root.Lchown(name, owner, owner)
			return ignoreNotExist(err)
		}

		if entry.IsDir() {
			return fs.SkipDir
		}

		return nil
	})
}

// belongsToStore reports whether a relative path is the store's directory, or is in a folder of the backup format.
func belongsToStore(name string) bool {
	topFolder, _, _ := strings.Cut(name, "/")

	switch topFolder {
	case ".", "v1", "v2", "quartet":
		return true
	default:
		return false
	}
}

func ignoreNotExist(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	return err
}
