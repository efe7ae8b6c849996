package ceph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"syscall"
)

const cephFSClient = "the CephFS client"

func (p Location) dir() string { return "/volumes/" + p.Name }

func (c Commands) inspectGroup(ctx context.Context, place Location) (Inspection, error) {
	var group struct {
		Exists                  bool
		Namespace, MetadataPool string
		Limit                   int64
	}
	if err := c.runScript(ctx, &group, cephFSClient, layoutScript, "show", place.FileSystem, place.dir()); err != nil {
		return Inspection{}, err
	}

	if err := CheckNames(group.MetadataPool); err != nil {
		return Inspection{}, fmt.Errorf("the metadata pool: %w", err)
	}

	return Inspection{
		Exists:       group.Exists,
		Complete:     group.Namespace == place.Name,
		Limit:        group.Limit,
		MetadataPool: group.MetadataPool,
	}, nil
}

func (c Commands) prepareGroup(ctx context.Context, place Location, limit int64) error {
	create := []string{"fs", "subvolumegroup", "create", place.FileSystem, place.Name, "--pool_layout", place.Pool}
	if err := c.run(ctx, nil, "ceph", create...); err != nil {
		return err
	}

	set := []string{"set", place.FileSystem, place.dir(), place.Name, fmt.Sprint(limit)}

	return c.runScript(ctx, nil, cephFSClient, layoutScript, set...)
}

// purgeGroup removes the group last, because that is how a later call knows that work is left.
func (c Commands) purgeGroup(ctx context.Context, place Location) error {
	found, err := c.inspectGroup(ctx, place)
	if err != nil {
		return err
	}

	if err := c.eraseJournal(ctx, found.MetadataPool, place); err != nil {
		return err
	}

	subvolume := func(into any, verb string, names ...string) error {
		if err := CheckNames(names...); err != nil {
			return fmt.Errorf("a subvolume or snapshot has to be removed by hand: %w", err)
		}

		return unless(syscall.ENOENT, c.run(ctx, into, "ceph", slices.Concat([]string{"fs", "subvolume"}, strings.Fields(verb), []string{place.FileSystem}, names, []string{"--group_name", place.Name})...))
	}

	var subvolumes []named
	failures := []error{subvolume(&subvolumes, "ls")}
	for _, each := range subvolumes {
		var snapshots []named
		failures = append(failures, subvolume(&snapshots, "snapshot ls", each.Name))
		for _, snapshot := range snapshots {
			failures = append(failures, subvolume(nil, "snapshot rm", each.Name, snapshot.Name))
		}

		failures = append(failures, subvolume(nil, "rm", each.Name))
	}

	if err := unless(syscall.ENOENT, c.run(ctx, nil, "ceph", "fs", "subvolumegroup", "rm", place.FileSystem, place.Name)); err != nil {
		return cmp.Or(append(failures, err)...)
	}

	return nil
}
