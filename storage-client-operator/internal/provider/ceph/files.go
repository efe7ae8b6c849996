package ceph

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"syscall"
)

// layoutDescription is what errors call layout.py.
const layoutDescription = "the CephFS client"

// groupDirectory returns the path of a subvolume group in its file system.
func (l Location) groupDirectory() string {
	return "/volumes/" + l.Name
}

func (c Commands) inspectGroup(ctx context.Context, location Location) (Inspection, error) {
	var layout struct {
		Exists       bool
		Namespace    string
		MetadataPool string
		Limit        int64
	}

	show := []string{"show", location.FileSystem, location.groupDirectory()}
	if err := c.runScript(ctx, &layout, layoutDescription, layoutScript, show...); err != nil {
		return Inspection{}, err
	}

	// The pool's name goes into caps.
	if err := CheckNames(layout.MetadataPool); err != nil {
		return Inspection{}, fmt.Errorf("the metadata pool: %w", err)
	}

	return Inspection{
		Exists: layout.Exists,
		// The RADOS namespace is the last thing that prepareGroup sets.
		Complete:     layout.Namespace == location.Name,
		Limit:        layout.Limit,
		MetadataPool: layout.MetadataPool,
	}, nil
}

func (c Commands) prepareGroup(ctx context.Context, location Location, limit int64) error {
	err := c.run(ctx, nil, "ceph",
		"fs", "subvolumegroup", "create", location.FileSystem, location.Name, "--pool_layout", location.Pool)
	if err != nil {
		return err
	}

	set := []string{"set", location.FileSystem, location.groupDirectory(), location.Name, strconv.FormatInt(limit, 10)}

	return c.runScript(ctx, nil, layoutDescription, layoutScript, set...)
}

// purgeGroup removes the group last, because its existence tells a later call that work is left.
func (c Commands) purgeGroup(ctx context.Context, location Location) error {
	inspection, err := c.inspectGroup(ctx, location)
	if err != nil {
		return err
	}

	if err := c.eraseJournal(ctx, inspection.MetadataPool, location); err != nil {
		return err
	}

	// A failure here matters only if the group then cannot be removed. It is then the better explanation.
	failures := c.removeSubvolumes(ctx, location)

	err = c.run(ctx, nil, "ceph", "fs", "subvolumegroup", "rm", location.FileSystem, location.Name)
	if ignoreErrno(err, syscall.ENOENT) == nil {
		return nil
	}

	if len(failures) > 0 {
		return failures[0]
	}

	return err
}

// removeSubvolumes removes as many of a group's subvolumes and snapshots as it can, and returns the failures. It
// goes on after a failure, because one subvolume may be removable only once another, such as its clone, is gone.
func (c Commands) removeSubvolumes(ctx context.Context, location Location) []error {
	var failures []error

	attempt := func(into any, verb string, names ...string) {
		if err := c.subvolumeCommand(ctx, into, location, verb, names); err != nil {
			failures = append(failures, err)
		}
	}

	var subvolumes []listEntry
	attempt(&subvolumes, "ls")

	for _, subvolume := range subvolumes {
		var snapshots []listEntry
		attempt(&snapshots, "snapshot ls", subvolume.Name)

		for _, snapshot := range snapshots {
			attempt(nil, "snapshot rm", subvolume.Name, snapshot.Name)
		}

		attempt(nil, "rm", subvolume.Name)
	}

	return failures
}

// subvolumeCommand runs `ceph fs subvolume VERB` in a group. It is no error if the named object does not exist.
func (c Commands) subvolumeCommand(
	ctx context.Context, into any, location Location, verb string, names []string,
) error {
	// A tenant has chosen these names.
	if err := CheckNames(names...); err != nil {
		return fmt.Errorf("a subvolume or snapshot has to be removed by hand: %w", err)
	}

	args := []string{"fs", "subvolume"}
	args = append(args, strings.Fields(verb)...)
	args = append(args, location.FileSystem)
	args = append(args, names...)
	args = append(args, "--group_name", location.Name)

	err := c.run(ctx, into, "ceph", args...)

	return ignoreErrno(err, syscall.ENOENT)
}
