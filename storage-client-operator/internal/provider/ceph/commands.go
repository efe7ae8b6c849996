package ceph

import "context"

// Commands implements Cluster with Ceph's own programs. These find the cluster through /etc/ceph, CEPH_CONF and
// CEPH_ARGS.
type Commands struct {
	// Env is added to this process's environment.
	Env []string
}

// Inspect implements Cluster.
func (c Commands) Inspect(ctx context.Context, location Location) (Inspection, error) {
	if err := location.checkNames(); err != nil {
		return Inspection{}, err
	}

	users, err := c.listUsers(ctx, location)
	if err != nil {
		return Inspection{}, err
	}

	inspect := c.inspectGroup
	if location.IsBlock() {
		inspect = c.inspectNamespace
	}

	inspection, err := inspect(ctx, location)
	if err != nil {
		return Inspection{Users: users}, err
	}

	inspection.Users = users

	return inspection, nil
}

// Measure implements Cluster.
func (c Commands) Measure(ctx context.Context, location Location) (Usage, error) {
	if err := location.checkNames(); err != nil {
		return Usage{}, err
	}

	script := measureImagesScript
	args := []string{location.Pool, location.Name}

	if !location.IsBlock() {
		script = measureFilesScript
		args = []string{location.FileSystem, location.groupDirectory()}
	}

	var usage Usage
	if err := c.runScript(ctx, &usage, "the measurement", script, args...); err != nil {
		return Usage{}, err
	}

	return usage, nil
}

// Prepare implements Cluster.
func (c Commands) Prepare(ctx context.Context, location Location, limit int64) error {
	if err := location.checkNames(); err != nil {
		return err
	}

	if location.IsBlock() {
		return c.prepareNamespace(ctx, location)
	}

	return c.prepareGroup(ctx, location, limit)
}

// Purge implements Cluster.
func (c Commands) Purge(ctx context.Context, location Location) error {
	if err := location.checkNames(); err != nil {
		return err
	}

	if location.IsBlock() {
		return c.purgeNamespace(ctx, location)
	}

	return c.purgeGroup(ctx, location)
}

// eraseJournal erases ceph-csi's records of a location's volumes, which are in the given pool.
func (c Commands) eraseJournal(ctx context.Context, pool string, location Location) error {
	return c.runScript(ctx, nil, "the erasing of the journal", eraseJournalScript, pool, location.Name)
}
