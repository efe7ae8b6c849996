package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
)

// Install copies the running program into a directory. An init container may run twice, so it replaces.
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
	if err := os.WriteFile(target+".new", program, 0o755); err != nil {
		return err
	}

	return os.Rename(target+".new", target)
}

// readOptional is nil for a file that does not exist. One that cannot be read is not taken for that.
func readOptional(path string) (*string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}

	return new(string(content)), err
}

// setAside keeps the metadata on its volume, and returns where. RoleFile moves last, so that a start after a
// crash halfway comes to the same decision.
func setAside(metaDir string) (aside string, err error) {
	for _, name := range []string{"bdb", filepath.Dir(RoleFile)} {
		if _, err := os.Lstat(filepath.Join(metaDir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}

		if aside == "" {
			aside, err = os.MkdirTemp(metaDir, "set-aside-"+time.Now().UTC().Format("20060102T150405")+"-")
			if err != nil {
				return "", err
			}
		}

		if err := os.Rename(filepath.Join(metaDir, name), filepath.Join(aside, name)); err != nil {
			return "", err
		}
	}

	return aside, nil
}

// linkRoleFile shows the metadata to an entry point that ignores meta_dir. That would otherwise take the FE for
// empty, and wait for a master, which cannot be elected while the followers wait.
func linkRoleFile(metaDir, defaultDir string) error {
	link := filepath.Join(defaultDir, RoleFile)
	if _, err := os.Stat(link); !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	// What is there, if anything, is a link that leads nowhere.
	if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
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
