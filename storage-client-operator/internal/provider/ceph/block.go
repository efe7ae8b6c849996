package ceph

import (
	"context"
	"slices"
	"syscall"
)

type named struct{ Name string }

func (c Commands) rbd(ctx context.Context, place Location, args ...string) error {
	return c.run(ctx, nil, "rbd", append(args, "--pool="+place.Pool, "--namespace="+place.Name)...)
}

func (c Commands) inspectImages(ctx context.Context, place Location) (Inspection, error) {
	var namespaces []named
	if err := c.run(ctx, &namespaces, "rbd", "namespace", "ls", "--pool="+place.Pool); err != nil {
		return Inspection{}, err
	}

	exists := slices.Contains(namespaces, named{place.Name})

	return Inspection{Exists: exists, Complete: exists}, nil
}

// purgeImages removes the namespace last, because that is how a later call knows that work is left.
func (c Commands) purgeImages(ctx context.Context, place Location) error {
	var left int
	if err := c.runScript(ctx, &left, "the erasing of images", eraseImagesScript, place.Pool, place.Name); err != nil {
		return err
	}

	if left > 0 {
		return ErrErasing
	}

	if err := c.eraseJournal(ctx, place.Pool, place); err != nil {
		return err
	}

	return unless(syscall.ENOENT, c.rbd(ctx, place, "namespace", "rm"))
}

func (c Commands) eraseJournal(ctx context.Context, pool string, place Location) error {
	return c.runScript(ctx, nil, "the erasing of the journal", eraseJournalScript, pool, place.Name)
}
