package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// HandOver makes a store's directory, and gives it and the backups in it to a user and that user's group.
// It leaves all else there alone, which may be other clusters' stores, and follows no link.
func HandOver(dir string, owner int) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}

	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		top, _, _ := strings.Cut(name, "/")
		if err == nil && !slices.Contains([]string{".", "v1", "v2", "quartet"}, top) {
			if entry.IsDir() {
				return fs.SkipDir
			}

			return nil
		}

		if err == nil {
			err = root.Lchown(name, owner, owner)
		}

		// The leader may be collecting old snapshots meanwhile.
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}

		return err
	})
}
