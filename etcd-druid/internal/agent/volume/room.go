package volume

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// reserve is what is always left to etcd: two of its log files.
	reserve = 128 << 20
	// pressure is the free space below which data that was set aside gives way. A restore stops well above it.
	pressure = 160 << 20
)

// ErrNoRoom means that a volume is too full for something.
var ErrNoRoom = errors.New("the volume has too little room")

// Leftover is data that no member runs on.
type Leftover struct {
	Path string
	// Database is the file in a former data directory. It is empty for a saved snapshot.
	Database string
	Size     int64
	Since    time.Time
}

// CatchUpFile is where the backup container keeps a copy of the database while it catches up.
func (v Volume) CatchUpFile() string {
	return filepath.Join(string(v), "catch-up.db")
}

// SetAside lists the leftovers in the order in which they give way: the oldest first, and the snapshot from
// before an upgrade last.
func (v Volume) SetAside() ([]Leftover, error) {
	entries, err := os.ReadDir(string(v))
	if err != nil {
		return nil, err
	}

	var leftovers, saved []Leftover
	for _, entry := range entries {
		name := entry.Name()
		leftover := Leftover{Path: filepath.Join(string(v), name)}

		switch {
		case name == member.SavedFile:
			saved = append(saved, leftover.measured())
		case strings.HasPrefix(name, member.SetAsideDir("")), name == member.DataDir+discardedSuffix, name == member.DataDir+unstartedSuffix:
			leftover.Database = filepath.Join(leftover.Path, "member", "snap", "db")
			leftovers = append(leftovers, leftover.measured())
		}
	}

	slices.SortFunc(leftovers, func(a, b Leftover) int { return a.Since.Compare(b.Since) })

	return append(leftovers, saved...), nil
}

// measured counts what it can see, since the other container may be deleting the files.
func (l Leftover) measured() Leftover {
	_ = filepath.Walk(l.Path, func(_ string, info fs.FileInfo, _ error) error {
		if info == nil {
			return nil
		}

		if info.Mode().IsRegular() {
			l.Size += info.Size()
		}

		if info.ModTime().After(l.Since) {
			l.Since = info.ModTime()
		}

		return nil
	})

	return l
}

// Free is the room that is left, in bytes.
func (v Volume) Free() (int64, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(string(v), &disk); err != nil {
		return 0, err
	}

	return int64(disk.Bavail * uint64(disk.Bsize)), nil
}

// SetAsideSize is the room that all leftovers take.
func (v Volume) SetAsideSize() int64 {
	leftovers, _ := v.SetAside()

	var size int64
	for _, leftover := range leftovers {
		size += leftover.Size
	}

	return size
}

// CheckReserve fails if all the room that is left is etcd's.
func (v Volume) CheckReserve() error {
	return v.require(reserve)
}

// Spare fails unless a file of that size fits with nothing having to give way.
func (v Volume) Spare(size int64) error {
	return v.require(size + member.SpareRoom)
}

// MakeRoom is for a file that the running member needs. Leftovers give way to it, if that is enough.
func (v Volume) MakeRoom(size int64) error {
	free, err := v.Free()
	if err != nil {
		return err
	}

	if free+v.SetAsideSize() >= size+reserve {
		if _, err := v.evict(size + reserve); err != nil {
			return err
		}
	}

	return v.require(size + reserve)
}

// Relieve deletes leftovers for as long as the volume is nearly full, and returns their paths.
func (v Volume) Relieve() ([]string, error) {
	return v.evict(pressure)
}

func (v Volume) evict(needed int64) (deleted []string, err error) {
	for {
		free, err := v.Free()
		if err != nil || free >= needed {
			return deleted, err
		}

		leftovers, err := v.SetAside()
		if err != nil || len(leftovers) == 0 {
			return deleted, err
		}

		if err := os.RemoveAll(leftovers[0].Path); err != nil {
			return deleted, err
		}

		deleted = append(deleted, leftovers[0].Path)
	}
}

func (v Volume) require(needed int64) error {
	free, err := v.Free()
	if err != nil || free >= needed {
		return err
	}

	remedy := "raise spec.storageCapacity"
	if setAside := v.SetAsideSize(); setAside > 0 {
		remedy = fmt.Sprintf(
			"%d MiB hold data that was set aside, which goes once a backup covers it; wait for that, or %s",
			setAside>>20, remedy)
	}

	return fmt.Errorf(
		"%w: it needs %d MiB free on the volume, and %s has %d; %s", ErrNoRoom, needed>>20, v, free>>20, remedy)
}
