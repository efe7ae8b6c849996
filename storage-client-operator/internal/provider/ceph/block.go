package ceph

import (
	"context"
	"slices"
	"syscall"
)

// listEntry is an item in the JSON of Ceph's ls commands.
type listEntry struct {
	Name string
}

// rbd runs the program rbd in a location's pool and namespace.
func (c Commands) rbd(ctx context.Context, location Location, args ...string) error {
	args = append(args, "--pool="+location.Pool, "--namespace="+location.Name)

	return c.run(ctx, nil, "rbd", args...)
}

func (c Commands) inspectNamespace(ctx context.Context, location Location) (Inspection, error) {
	var namespaces []listEntry
	if err := c.run(ctx, &namespaces, "rbd", "namespace", "ls", "--pool="+location.Pool); err != nil {
		return Inspection{}, err
	}

	exists := slices.Contains(namespaces, listEntry{Name: location.Name})

	return Inspection{Exists: exists, Complete: exists}, nil
}

func (c Commands) prepareNamespace(ctx context.Context, location Location) error {
	err := c.rbd(ctx, location, "namespace", "create")

	return ignoreErrno(err, syscall.EEXIST)
}

// purgeNamespace removes the namespace last, because its existence tells a later call that work is left.
func (c Commands) purgeNamespace(ctx context.Context, location Location) error {
	var imagesLeft int
	err := c.runScript(ctx, &imagesLeft, "the erasing of images", eraseImagesScript, location.Pool, location.Name)
	if err != nil {
		return err
	}

	if imagesLeft > 0 {
		return ErrErasing
	}

	if err := c.eraseJournal(ctx, location.Pool, location); err != nil {
		return err
	}

	err = c.rbd(ctx, location, "namespace", "rm")

	return ignoreErrno(err, syscall.ENOENT)
}
