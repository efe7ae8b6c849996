package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// workDirSuffix ends the name of the directory in which a restore builds its result.
const workDirSuffix = ".restoring"

// Destination is a data directory that appears completely or not at all. It is built in a work directory on
// the same file system, and then renamed.
type Destination struct {
	dataDir string
	// workDir is locked for as long as it is open.
	workDir *os.File
}

// Reserve locks a data directory that is absent or empty, and removes what an interrupted restore has left.
// The caller must call Close.
func Reserve(dir string) (*Destination, error) {
	dataDir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}

	workPath, err := makeWorkDir(dataDir)
	if err != nil {
		return nil, err
	}

	workDir, err := lockDir(workPath)
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("another restore is writing %s; wait for it to end", dataDir)
	}
	if err != nil {
		return nil, err
	}

	destination := &Destination{dataDir: dataDir, workDir: workDir}

	for _, leftover := range []string{destination.Database(), destination.stagedDataDir()} {
		if err := os.RemoveAll(leftover); err != nil {
			closeErr := destination.Close()
			return nil, errors.Join(err, closeErr)
		}
	}

	return destination, nil
}

// makeWorkDir creates the work directory beside the data directory. If the data directory exists, it may be a
// mount point, so the work directory goes inside it.
func makeWorkDir(dataDir string) (string, error) {
	exists, err := checkAbsentOrEmpty(dataDir)
	if err != nil {
		return "", err
	}

	workPath := filepath.Join(filepath.Dir(dataDir), "."+filepath.Base(dataDir)+workDirSuffix)
	if exists {
		workPath = filepath.Join(dataDir, workDirSuffix)
	}

	// The parents get the usual mode. Only the work directory holds data.
	if err := os.MkdirAll(filepath.Dir(workPath), 0o755); err != nil {
		return "", fmt.Errorf("cannot write to %s: %w", dataDir, err)
	}

	if err := os.MkdirAll(workPath, dirMode); err != nil {
		return "", fmt.Errorf("cannot write to %s: %w", dataDir, err)
	}

	return workPath, nil
}

// Database returns the path at which the caller must put the database, before it calls Publish.
func (d *Destination) Database() string {
	return filepath.Join(d.workDir.Name(), "db")
}

func (d *Destination) stagedDataDir() string {
	return filepath.Join(d.workDir.Name(), "data")
}

// Publish turns the database into the data directory of a new cluster of one member, and moves that into place.
// If revision is above zero, the database's revision is raised to it and marked as compacted.
func (d *Destination) Publish(founder Member, revision int64) error {
	if err := CreateDataDir(d.Database(), d.stagedDataDir(), founder, revision); err != nil {
		return err
	}

	// Somebody may have created or filled the directory during the replay.
	exists, err := checkAbsentOrEmpty(d.dataDir)
	if err != nil {
		return err
	}

	from := d.stagedDataDir()
	to := d.dataDir

	// A rename cannot replace a mount point. Everything that etcd needs is in the folder member.
	if exists {
		from = filepath.Join(from, "member")
		to = filepath.Join(to, "member")
	}

	if err := os.Rename(from, to); err != nil {
		return err
	}

	return syncDir(filepath.Dir(to))
}

// Close removes everything that has not been published, and releases the lock.
func (d *Destination) Close() error {
	// The directory is removed while it is still locked.
	removeErr := os.RemoveAll(d.workDir.Name())
	closeErr := d.workDir.Close()

	return errors.Join(removeErr, closeErr)
}

// checkAbsentOrEmpty returns an error if a directory holds anything that a restore must not overwrite.
func checkAbsentOrEmpty(dir string) (exists bool, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if target, err := os.Readlink(dir); err == nil {
			return false, fmt.Errorf("%s is a link to %s, which does not exist; create that first", dir, target)
		}

		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("%s cannot be a data directory: %w", dir, err)
	}

	for _, entry := range entries {
		name := entry.Name()
		if name != "lost+found" && name != workDirSuffix {
			return true, fmt.Errorf(
				"%s is not empty (it holds %s), and is never overwritten; move it aside, or name another directory",
				dir, name)
		}
	}

	return true, nil
}

// lockDir opens and locks a directory, without waiting. It returns syscall.EWOULDBLOCK if another process has
// the lock, and fs.ErrNotExist if the previous holder has removed the directory in the meantime.
func lockDir(path string) (*os.File, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}

	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = dir.Close()
		return nil, err
	}

	if !isStillAt(dir, path) {
		_ = dir.Close()
		return nil, fs.ErrNotExist
	}

	return dir, nil
}

// isStillAt reports whether a path still leads to an open file.
func isStillAt(file *os.File, path string) bool {
	opened, err := file.Stat()
	if err != nil {
		return false
	}

	atPath, err := os.Stat(path)
	if err != nil {
		return false
	}

	return os.SameFile(opened, atPath)
}
