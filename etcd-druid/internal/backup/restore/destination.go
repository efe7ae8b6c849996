package restore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const workSuffix = ".restoring"

// Destination is a data directory that is to appear whole or not at all.
type Destination struct {
	dir string
	// work is locked for as long as it is open.
	work *os.File
}

// Reserve claims a directory that is absent or empty, and clears away what a killed restore left.
func Reserve(dir string) (*Destination, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}

	d := &Destination{dir: dir}

	exists, err := checkVacant(dir)
	if err != nil {
		return nil, err
	}

	work := filepath.Join(filepath.Dir(dir), "."+filepath.Base(dir)+workSuffix)
	if exists {
		work = filepath.Join(dir, workSuffix)
	}

	if err := errors.Join(os.MkdirAll(filepath.Dir(work), 0o755), os.MkdirAll(work, dirMode)); err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
	}

	d.work, err = lock(work)
	if errors.Is(err, syscall.EWOULDBLOCK) || errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("another restore is writing %s; wait for it to end", dir)
	}

	if err != nil {
		return nil, err
	}

	if err := errors.Join(os.RemoveAll(d.Database()), os.RemoveAll(d.draft())); err != nil {
		return nil, errors.Join(err, d.Close())
	}

	return d, nil
}

// Database is where to put the database.
func (d *Destination) Database() string { return filepath.Join(d.work.Name(), "db") }

func (d *Destination) draft() string { return filepath.Join(d.work.Name(), "data") }

// Publish founds a cluster on the database, and makes the directory appear.
func (d *Destination) Publish(m Member, revision int64) error {
	if err := Found(d.Database(), d.draft(), m, revision); err != nil {
		return err
	}

	// The replay took time, in which somebody may have made or filled the directory.
	exists, err := checkVacant(d.dir)
	if err != nil {
		return err
	}

	from := d.draft()
	to := d.dir
	if exists {
		// No rename can replace a mount point. All that etcd needs is in this one folder.
		from = filepath.Join(from, "member")
		to = filepath.Join(to, "member")
	}

	if err := os.Rename(from, to); err != nil {
		return err
	}

	return syncDir(filepath.Dir(to))
}

// Close removes all that is not published.
func (d *Destination) Close() error {
	return errors.Join(os.RemoveAll(d.work.Name()), d.work.Close())
}

func checkVacant(dir string) (exists bool, err error) {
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
		if name := entry.Name(); name != "lost+found" && name != workSuffix {
			return true, fmt.Errorf(
				"%s is not empty (it holds %s), and is never overwritten; move it aside, or name another directory",
				dir, name)
		}
	}

	return true, nil
}

// lock fails with fs.ErrNotExist if the last holder has removed the directory meanwhile.
func lock(path string) (*os.File, error) {
	dir, err := os.Open(path)
	if err != nil {
		return nil, err
	}

	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, dir.Close())
	}

	locked, lockedErr := dir.Stat()
	named, namedErr := os.Stat(path)
	if lockedErr != nil || namedErr != nil || !os.SameFile(locked, named) {
		return nil, errors.Join(fs.ErrNotExist, dir.Close())
	}

	return dir, nil
}
