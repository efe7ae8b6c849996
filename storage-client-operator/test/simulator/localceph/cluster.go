package localceph

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
)

// The pools and the file system that hack/ceph-up creates.
const (
	BlockPool    = "rbd"
	FileSystem   = "cephfs"
	DataPool     = "cephfs-data"
	MetadataPool = "cephfs-metadata"
)

// Cluster is a running Ceph. It implements ceph.Cluster.
type Cluster struct {
	ceph.Commands
	dir string
}

// Start runs a Ceph until the test ends. It skips the test if Ceph is not installed. One test process can run only
// one at a time.
func Start(t *testing.T) Cluster {
	t.Helper()

	program := testenv.Program(t, "ceph-up")
	cluster := Cluster{dir: filepath.Join(t.TempDir(), "ceph")}
	cluster.Env = []string{"CEPH_CONF=" + cluster.ConfigFile()}

	t.Cleanup(func() { _ = exec.Command(program, "stop", cluster.dir).Run() })

	start := exec.CommandContext(t.Context(), program, "start", cluster.dir)
	start.Env = append(os.Environ(), fmt.Sprint("CEPH_UP_PORT=", monitorPort()))

	if output, err := start.CombinedOutput(); err != nil {
		t.Fatalf("starting Ceph: %v\n%s", err, output)
	}

	return cluster
}

// monitorPort returns the first of the monitor's two ports. They depend on the process, so that test processes do
// not collide, and lie below the ports that the kernel and package testenv hand out.
func monitorPort() int {
	const (
		lowestPort = 12000
		portPairs  = 4000
	)

	return lowestPort + 2*(os.Getpid()%portPairs)
}

// ConfigFile returns the path of the cluster's ceph.conf.
func (c Cluster) ConfigFile() string {
	return filepath.Join(c.dir, "ceph.conf")
}

// RestartMonitor restarts the monitor, and returns once it answers again.
func (c Cluster) RestartMonitor(t *testing.T) {
	t.Helper()

	restart := exec.CommandContext(t.Context(), testenv.Program(t, "ceph-up"), "restart-monitor", c.dir)
	if output, err := restart.CombinedOutput(); err != nil {
		t.Fatalf("restarting Ceph's monitor: %v\n%s", err, output)
	}
}

// Admin returns a client with the administrator's key.
func (c Cluster) Admin(t *testing.T) Client {
	// The test's own environment may name another user in CEPH_ARGS.
	env := append([]string{"CEPH_ARGS="}, c.Env...)

	return Client{ctx: t.Context(), user: "admin", env: env}
}
