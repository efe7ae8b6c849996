package volume

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	mebibyte = 1 << 20

	// reservedForEtcd is the free space that the agent never uses. It is enough for two of etcd's log segments.
	reservedForEtcd = 128 * mebibyte
	// evictionThreshold is the free space below which leftovers are deleted. A fetch from the store stops at
	// member.SpareRoom, which is well above it, so a fetch never causes an eviction.
	evictionThreshold = 160 * mebibyte
)

// ErrNoRoom means that the volume does not have enough free space for an operation.
var ErrNoRoom = errors.New("the volume has too little room")

// FreeBytes returns the free space on the volume.
func (v Volume) FreeBytes() (int64, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(string(v), &disk); err != nil {
		return 0, err
	}

	return int64(disk.Bavail * uint64(disk.Bsize)), nil
}

// CheckReserve returns ErrNoRoom if less space is free than is reserved for etcd.
func (v Volume) CheckReserve() error {
	return v.requireFree(reservedForEtcd)
}

// CheckFits returns ErrNoRoom unless a file of this size fits without causing an eviction. It deletes nothing.
func (v Volume) CheckFits(size int64) error {
	return v.requireFree(size + member.SpareRoom)
}

// MakeRoom frees space for a file of this size that the running member needs, or returns ErrNoRoom. It deletes
// leftovers only if that will free enough.
func (v Volume) MakeRoom(size int64) error {
	needed := size + reservedForEtcd

	free, err := v.FreeBytes()
	if err != nil {
		return err
	}

	if free+v.LeftoverBytes() >= needed {
		if _, err := v.evictUntilFree(needed); err != nil {
			return err
		}
	}

	return v.requireFree(needed)
}

// EvictIfNearlyFull deletes leftovers for as long as the volume is nearly full. It returns the paths that it
// deleted, even with an error.
func (v Volume) EvictIfNearlyFull() ([]string, error) {
	return v.evictUntilFree(evictionThreshold)
}

// evictUntilFree deletes one leftover at a time and then measures again, so that it deletes no more than it must.
func (v Volume) evictUntilFree(needed int64) ([]string, error) {
	var deleted []string

	for {
		free, err := v.FreeBytes()
		if err != nil {
			return deleted, err
		}

		if free >= needed {
			return deleted, nil
		}

		leftovers, err := v.Leftovers()
		if err != nil {
			return deleted, err
		}

		if len(leftovers) == 0 {
			return deleted, nil
		}

		path := leftovers[0].Path
		if err := os.RemoveAll(path); err != nil {
			return deleted, err
		}

		deleted = append(deleted, path)
	}
}

func (v Volume) requireFree(needed int64) error {
	free, err := v.FreeBytes()
	if err != nil {
		return err
	}

	if free >= needed {
		return nil
	}

	remedy := "raise spec.storageCapacity"
	if leftover := v.LeftoverBytes(); leftover > 0 {
		remedy = fmt.Sprintf(
			"%d MiB hold data that was set aside, which is deleted once a backup covers it; wait for that, or %s",
			leftover/mebibyte, remedy)
	}

	return fmt.Errorf("%w: it needs %d MiB free on the volume, and %s has %d; %s",
		ErrNoRoom, needed/mebibyte, v, free/mebibyte, remedy)
}
