package volume

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// The names that a data directory gets when it is set aside. member.SetAsideDir gives the name after a recovery.
const (
	discardedDir = member.DataDir + ".discarded"
	unstartedDir = member.DataDir + ".unstarted"
)

// Discard sets the data directory aside, and replaces the directory that was discarded before it.
//
// If the volume is frozen, frozenFor is the recovery's ID. The data then gets a directory of its own, and the volume
// is thawed afterwards, so that etcd cannot start on the old data after a crash between the two steps.
func (v Volume) Discard(frozenFor string) error {
	if frozenFor == "" {
		return v.setAsideAs(discardedDir)
	}

	// The ID comes from a file, so it must not be able to name a path outside the volume.
	recovery := filepath.Base(frozenFor)
	if err := v.setAsideAs(member.SetAsideDir(recovery)); err != nil {
		return err
	}

	return v.Thaw()
}

// SetAsideFailedStart sets aside the files that a failed first start left. It does not replace discarded data.
func (v Volume) SetAsideFailedStart() error {
	return v.setAsideAs(unstartedDir)
}

// setAsideAs renames the data directory, if there is one. The data moves in a single rename, so a crash leaves it
// complete under the old name or the new one.
func (v Volume) setAsideAs(name string) error {
	// This check comes first, so that a repeated call does not delete what the first call set aside.
	if _, err := os.Lstat(v.DataDir()); err != nil {
		return ignoreNotExist(err)
	}

	if err := os.RemoveAll(v.path(name)); err != nil {
		return err
	}

	return durable.Rename(v.DataDir(), v.path(name))
}

// SaveSnapshot stores the snapshot from before an upgrade. It replaces the previous one only after it has read the
// new one to the end without an error.
func (v Volume) SaveSnapshot(snapshot io.Reader) error {
	return durable.Write(v.path(member.SavedFile), snapshot, 0o640)
}

// Leftover is data that no member runs on: a data directory that was set aside, or the saved snapshot.
type Leftover struct {
	Path string
	// Database is the database file of a data directory. It is empty for the saved snapshot.
	Database string
	// Size is the sum of the files' sizes, in bytes.
	Size int64
	// Modified is when any of the files last changed.
	Modified time.Time
}

// Leftovers lists the leftovers in the order in which they are deleted when space runs out: data directories from
// the oldest to the newest, and then the saved snapshot.
func (v Volume) Leftovers() ([]Leftover, error) {
	entries, err := os.ReadDir(string(v))
	if err != nil {
		return nil, err
	}

	var dataDirs, snapshots []Leftover
	for _, entry := range entries {
		name := entry.Name()

		switch {
		case name == member.SavedFile:
			snapshots = append(snapshots, measureLeftover(v.path(name)))
		case isSetAsideDir(name):
			dataDir := measureLeftover(v.path(name))
			dataDir.Database = databaseIn(dataDir.Path)
			dataDirs = append(dataDirs, dataDir)
		}
	}

	slices.SortFunc(dataDirs, func(a, b Leftover) int { return a.Modified.Compare(b.Modified) })

	return append(dataDirs, snapshots...), nil
}

// LeftoverBytes returns the size of all leftovers together, or zero if they cannot be listed.
func (v Volume) LeftoverBytes() int64 {
	leftovers, _ := v.Leftovers()

	var size int64
	for _, leftover := range leftovers {
		size += leftover.Size
	}

	return size
}

func isSetAsideDir(name string) bool {
	isFromRecovery := strings.HasPrefix(name, member.SetAsideDir(""))

	return isFromRecovery || name == discardedDir || name == unstartedDir
}

// measureLeftover skips files that it cannot read, because the pod's other container may be deleting them.
func measureLeftover(path string) Leftover {
	leftover := Leftover{Path: path}

	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, _ error) error {
		if info == nil {
			return nil
		}

		if info.Mode().IsRegular() {
			leftover.Size += info.Size()
		}

		if info.ModTime().After(leftover.Modified) {
			leftover.Modified = info.ModTime()
		}

		return nil
	})

	return leftover
}
