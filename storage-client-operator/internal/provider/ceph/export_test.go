package ceph

import "context"

// RunScript runs a test's own script as the provider's are run.
func (c Commands) RunScript(ctx context.Context, into any, script string, args ...string) error {
	return c.runScript(ctx, into, "the test's script", script, args...)
}
