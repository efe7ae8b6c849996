package ceph

import (
	"context"
	_ "embed"
)

// The scripts do the jobs for which Ceph 16 has no command, or only a slow one. Each begins with its own description.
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

// python is the system's interpreter, which has Ceph's bindings.
const python = "/usr/bin/python3"

// loader is a Python program whose first two arguments are the text of connection.py and the text of a script. They
// are passed as arguments because the provider has no writable file system.
//
// Both inherit the loader's future import. Without it, the Python 3.9 of Ceph's own images could not load their type
// annotations.
const loader = `
from __future__ import annotations
import sys, types
connection = sys.modules["connection"] = types.ModuleType("connection")
exec(sys.argv.pop(1), vars(connection))
exec(sys.argv.pop(1), {})
`

// runScript runs a script, which errors call by the description. Unless into is nil, it decodes the script's JSON.
func (c Commands) runScript(ctx context.Context, into any, description, script string, args ...string) error {
	pythonArgs := append([]string{"-c", loader, connectionModule, script}, args...)

	return c.execute(ctx, into, description, python, pythonArgs)
}

// askMonitors sends the monitors a command without arguments, and decodes their answer.
func (c Commands) askMonitors(ctx context.Context, into any, command string) error {
	return c.runScript(ctx, into, "ceph "+command, queryScript, command)
}
