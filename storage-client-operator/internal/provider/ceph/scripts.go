package ceph

import (
	"context"
	_ "embed"
)

// The scripts do what Ceph 16 has no command for, or only a slow one.
var (
	//go:embed connection.py
	connectionModule string
	//go:embed query.py
	queryScript string
	//go:embed layout.py
	layoutScript string
	//go:embed measure_files.py
	measureFilesScript string
	//go:embed measure_images.py
	measureImagesScript string
	//go:embed list_connections.py
	listConnectionsScript string
	//go:embed disconnect.py
	disconnectScript string
	//go:embed erase_images.py
	eraseImagesScript string
	//go:embed erase_journal.py
	eraseJournalScript string
)

// python is the system's, which is the one with Ceph's bindings.
const python = "/usr/bin/python3"

// loader takes a module and a script as its first arguments, since the provider has no file system to put them in.
// They inherit its future import, without which the Python 3.9 of Ceph's own images could not load their annotations.
const loader = `
from __future__ import annotations
import sys, types
connection = sys.modules["connection"] = types.ModuleType("connection")
exec(sys.argv.pop(1), vars(connection))
exec(sys.argv.pop(1), {})
`

// runScript decodes the script's JSON, if there is somewhere to put it. Errors name it by its purpose.
func (c Commands) runScript(ctx context.Context, into any, purpose, script string, args ...string) error {
	return c.execute(ctx, into, purpose, python, append([]string{"-c", loader, connectionModule, script}, args...))
}

func (c Commands) askMonitors(ctx context.Context, into any, command string) error {
	return c.runScript(ctx, into, "ceph "+command, queryScript, command)
}
