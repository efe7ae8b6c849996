package localceph

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// python is the system's interpreter, which has Ceph's bindings.
const python = "/usr/bin/python3"

// clientConfig takes the monitors and the key. Ceph's libraries may only log that a key is refused and then time
// out, so the timeout is short, and the log goes to stderr.
const clientConfig = `[global]
mon_host = %s
key = %s
keyring = /dev/null
client_mount_timeout = 10
err_to_stderr = true
`

// mountScript takes the user, the directory to mount, the file system, and the statements to run.
const mountScript = `import cephfs, rados
r = rados.Rados(conffile='', rados_id=%q)
r.connect()
fs = cephfs.LibCephFS(rados_inst=r)
fs.mount(b%q, filesystem_name=%q)
%s
fs.shutdown()
r.shutdown()`

// Client runs Ceph's own programs as one user.
type Client struct {
	ctx  context.Context
	user string
	env  []string
}

// NewClient returns a client that knows nothing but the monitors' addresses and one key, like a tenant.
func NewClient(t *testing.T, monitors []string, user, key string) Client {
	configFile := filepath.Join(t.TempDir(), "ceph.conf")
	config := fmt.Sprintf(clientConfig, strings.Join(monitors, ","), key)

	if err := os.WriteFile(configFile, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}

	return Client{
		ctx:  t.Context(),
		user: user,
		env:  []string{"CEPH_CONF=" + configFile, "CEPH_ARGS=--id " + user},
	}
}

func (c Client) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(c.ctx, program, args...)
	command.Env = append(os.Environ(), c.env...)

	return command
}

// Run formats a command line, runs it, and returns its output. The line is split at every space.
func (c Client) Run(format string, args ...any) (string, error) {
	words := strings.Fields(fmt.Sprintf(format, args...))

	return c.RunWithInput("", words[0], words[1:]...)
}

// RunWithInput runs a program with the given standard input, and returns its output.
func (c Client) RunWithInput(input, program string, args ...string) (string, error) {
	var stderr bytes.Buffer

	command := c.command(program, args...)
	command.Stdin = strings.NewReader(input)
	command.Stderr = &stderr

	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", program, err, &stderr)
	}

	return strings.TrimSpace(string(stdout)), nil
}

// RunInMount mounts a directory with Ceph's own library, and runs Python statements. In those, fs is the mount.
func (c Client) RunInMount(directory, statements string) (string, error) {
	script := fmt.Sprintf(mountScript, c.user, directory, FileSystem, statements)

	return c.RunWithInput("", python, "-c", script)
}
