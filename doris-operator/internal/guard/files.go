package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// Install copies the running program into a directory. It replaces an earlier copy, because an init container may
// run twice.
func Install(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}

	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}

	target := filepath.Join(dir, filepath.Base(guardcontract.Program))
	temporary := target + ".new"

	if err := os.WriteFile(temporary, program, 0o755); err != nil {
		return err
	}

	return os.Rename(temporary, target)
}

// readOptional returns the contents of a file, or nil if the file does not exist. A file that exists but cannot be
// read is an error: unreadable metadata must never be mistaken for no metadata.
func readOptional(path string) (*string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}

	if err != nil {
		return nil, err
	}

	text := string(content)

	return &text, nil
}

// setMetadataAside moves an FE's metadata into a new subdirectory of meta_dir, so that it stays on its volume. It
// returns that subdirectory, or "" if there was no metadata.
func setMetadataAside(metaDir string) (string, error) {
	// The directory with RoleFile moves last. After a crash halfway, the next start then makes the same Plan.
	names := existingEntries(metaDir, "bdb", filepath.Dir(RoleFile))
	if len(names) == 0 {
		return "", nil
	}

	timestamp := time.Now().UTC().Format("20060102T150405")

	asideDir, err := os.MkdirTemp(metaDir, "set-aside-"+timestamp+"-")
	if err != nil {
		return "", err
	}

	for _, name := range names {
		if err := os.Rename(filepath.Join(metaDir, name), filepath.Join(asideDir, name)); err != nil {
			return "", err
		}
	}

	return asideDir, nil
}

// existingEntries returns the names in their order, without those that are known not to exist in the directory.
func existingEntries(dir string, names ...string) []string {
	var existing []string

	for _, name := range names {
		_, err := os.Lstat(filepath.Join(dir, name))
		if !errors.Is(err, fs.ErrNotExist) {
			existing = append(existing, name)
		}
	}

	return existing
}

// linkRoleFile links to an FE's RoleFile from the default meta_dir, for an entry point that ignores the setting
// meta_dir. Without the link, that entry point would take the FE for an empty one and wait for a master, and no
// master can be elected while the followers wait.
func linkRoleFile(metaDir, defaultDir string) error {
	link := filepath.Join(defaultDir, RoleFile)

	_, err := os.Stat(link)
	if err == nil {
		// This is real metadata, or a link that works. Neither is replaced.
		return nil
	}

	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// Stat follows links, so there may still be a link whose target does not exist.
	err = os.Remove(link)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	if metaDir == defaultDir {
		return nil
	}

	if err := os.MkdirAll(filepath.Dir(link), 0o755); err != nil {
		return err
	}

	return os.Symlink(filepath.Join(metaDir, RoleFile), link)
}
