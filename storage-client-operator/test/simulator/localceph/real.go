// Package localceph gives tests a real Ceph, and a model of one.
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

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// The pools and the file system of hack/ceph-up.
const (
	BlockPool    = "rbd"
	FileSystem   = "cephfs"
	DataPool     = "cephfs-data"
	MetadataPool = "cephfs-metadata"
)

// Real is a one-node Ceph on loopback.
type Real struct {
	ceph.Commands
	dir string
}

// Start skips the test if Ceph is not installed. One process can run one at a time.
func Start(t *testing.T) Real {
	t.Helper()
	program := testenv.Program(t, "ceph-up")
	dir := filepath.Join(t.TempDir(), "ceph")

	// The monitor takes two ports, which are chosen below those that the kernel and package testenv hand out.
	t.Cleanup(func() { _ = exec.Command(program, "stop", dir).Run() })
	start := exec.CommandContext(t.Context(), program, "start", dir)
	start.Env = append(os.Environ(), fmt.Sprint("CEPH_UP_PORT=", 12000+2*(os.Getpid()%4000)))
	if output, err := start.CombinedOutput(); err != nil {
		t.Fatalf("starting Ceph: %v\n%s", err, output)
	}

	return Real{ceph.Commands{Env: []string{"CEPH_CONF=" + filepath.Join(dir, "ceph.conf")}}, dir}
}

// RestartMonitor returns once the monitor answers again.
func (r Real) RestartMonitor(t *testing.T) {
	t.Helper()

	restart := exec.CommandContext(t.Context(), testenv.Program(t, "ceph-up"), "restart-monitor", r.dir)
	if output, err := restart.CombinedOutput(); err != nil {
		t.Fatalf("restarting Ceph's monitor: %v\n%s", err, output)
	}
}

// Client runs Ceph's own programs.
type Client struct {
	ctx  context.Context
	user string
	env  []string
}

// Admin has the administrator's key.
func (r Real) Admin(t *testing.T) Client {
	return Client{t.Context(), "admin", append([]string{"CEPH_ARGS="}, r.Env...)}
}

// As has nothing but the monitors' addresses and one key. Ceph's libraries may only log that a key is refused, and then time out.
func As(t *testing.T, monitors []string, user, key string) Client {
	conf := filepath.Join(t.TempDir(), "ceph.conf")
	text := fmt.Sprintf(
		"[global]\nmon_host = %s\nkey = %s\nkeyring = /dev/null\nclient_mount_timeout = 10\nerr_to_stderr = true\n",
		strings.Join(monitors, ","), key)
	if err := os.WriteFile(conf, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}

	return Client{t.Context(), user, []string{"CEPH_CONF=" + conf, "CEPH_ARGS=--id " + user}}
}

// Command is one that has not been started.
func (c Client) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(c.ctx, program, args...)
	command.Env = append(os.Environ(), c.env...)

	return command
}

// Feed runs a program with that input, and returns its output.
func (c Client) Feed(input, program string, args ...string) (string, error) {
	var complaint bytes.Buffer
	command := c.Command(program, args...)
	command.Stdin = strings.NewReader(input)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", program, err, &complaint)
	}

	return strings.TrimSpace(string(output)), err
}

// Run takes a command line whose words have no spaces.
func (c Client) Run(format string, args ...any) (string, error) {
	words := strings.Fields(fmt.Sprintf(format, args...))
	return c.Feed("", words[0], words[1:]...)
}

// Files runs Python statements, in which fs is the file system, mounted at root by Ceph's own library.
func (c Client) Files(root, statements string) (string, error) {
	const mount = "import cephfs, rados\nr = rados.Rados(conffile='', rados_id=%q)\nr.connect()\nfs = cephfs.LibCephFS(rados_inst=r)\nfs.mount(b%q, filesystem_name=%q)\n%s\nfs.shutdown()\nr.shutdown()"
	return c.Feed("", "/usr/bin/python3", "-c", fmt.Sprintf(mount, c.user, root, FileSystem, statements))
}
