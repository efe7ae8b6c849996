package volume

import (
	"errors"
	"io/fs"
	"path/filepath"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Volume is the directory at which a member's persistent volume is mounted.
type Volume string

// DataDir returns the path of etcd's data directory.
func (v Volume) DataDir() string {
	return v.path(member.DataDir)
}

// CatchUpFile returns the path at which the backup container keeps a copy of the database while it catches up.
func (v Volume) CatchUpFile() string {
	return v.path("catch-up.db")
}

func (v Volume) path(name string) string {
	return filepath.Join(string(v), name)
}

func (v Volume) walDir() string {
	return filepath.Join(v.DataDir(), "member", "wal")
}

func (v Volume) databaseFile() string {
	return databaseIn(v.DataDir())
}

func databaseIn(dataDir string) string {
	return filepath.Join(dataDir, "member", "snap", "db")
}

// ignoreNotExist returns nil if err says that a file does not exist, and otherwise err.
func ignoreNotExist(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}

	return err
}
