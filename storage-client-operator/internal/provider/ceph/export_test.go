package ceph

import "context"

// RunScript runs a test's own script in the same way as the provider's scripts.
func (c Commands) RunScript(ctx context.Context, into any, script string, args ...string) error {
	return c.runScript(ctx, into, "the test's script", script, args...)
}
