package agentpods

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// Every pod uses the same ports, on its own address.
const (
	lockPort   = 21378
	clientPort = 21379
	peerPort   = 21380
	reportPort = 21395
	backupPort = 21808

	quota = 8 << 30
)

// Versions are the minor versions of etcd that members may run.
var Versions = []string{"3.5", "3.6", "3.7"}

// Program is the path of etcd-agent, once Main has built it.
var Program string

// Main builds etcd-agent and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	const agentPackage = "github.com/quartet-operators/quartet/etcd-druid/cmd/etcd-agent"

	dir, err := os.MkdirTemp("", "etcd-agent")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	Program = filepath.Join(dir, "etcd-agent")

	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", Program, agentPackage).CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("building etcd-agent: %v\n%s", err, output))
	}

	m.Run()
}

// Patient returns assertions whose Eventually waits long enough for a busy machine.
func Patient(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(500 * time.Millisecond)
	g.SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)

	return g
}

// Cluster holds the configuration that the operator would render. A test may change it at any time, and a pod picks
// the change up when it next starts.
type Cluster struct {
	t *testing.T
	// Etcd is the path of the etcd program.
	Etcd string
	// Shared holds the etcd settings that all members have in common.
	Shared map[string]any
	// Config is the agents' configuration.
	Config member.Config
	// Subnet is the start of the pods' addresses, such as "127.8.15.".
	Subnet string
}

// NewCluster returns a cluster with no pods. It skips the test if that version of etcd is not installed.
func NewCluster(t *testing.T, version string) *Cluster {
	t.Helper()

	etcd := testenv.Program(t, "etcd-"+version)
	subnet := reserveSubnet(t)

	return &Cluster{
		t:      t,
		Etcd:   etcd,
		Subnet: subnet,
		Config: member.Config{
			NamePrefix: "test",
			Client:     member.Listener{Port: clientPort},
			Peer:       member.Listener{Port: peerPort},
			ReportPort: reportPort,
		},
		Shared: map[string]any{
			"quota-backend-bytes":         quota,
			"snapshot-count":              10000,
			"metrics":                     "extensive",
			"enable-grpc-gateway":         false,
			"auto-compaction-mode":        "periodic",
			"auto-compaction-retention":   "30m",
			"backend-bbolt-freelist-type": "array",
		},
	}
}

// reserveSubnet picks a random loopback subnet that no other test uses. Tests of several packages run at once in
// different processes, so the lock is a listening port in that subnet, which stays open until the test ends.
func reserveSubnet(t *testing.T) string {
	t.Helper()

	var subnet string
	Patient(t).Eventually(func() error {
		subnet = fmt.Sprintf("127.%d.%d.", 1+rand.IntN(250), rand.IntN(256))

		lock, err := net.Listen("tcp", net.JoinHostPort(subnet+"254", strconv.Itoa(lockPort)))
		if err != nil {
			return err
		}

		t.Cleanup(func() { _ = lock.Close() })

		return nil
	}).Should(Succeed())

	return subnet
}

// Found starts a new cluster of this size, and waits until every member serves.
func (c *Cluster) Found(size int) []*Pod {
	c.t.Helper()

	var pods []*Pod
	for ordinal := range size {
		pod := c.Pod(ordinal)
		pod.Start()
		pods = append(pods, pod)
	}

	for _, pod := range pods {
		report := pod.Await(HaveField("Volume", member.VolumeEmpty))

		pod.Order(member.Order{
			Verb:           member.Found,
			Token:          report.Token,
			InitialCluster: InitialCluster(pods...),
			ClusterToken:   c.Subnet,
		})
	}

	for _, pod := range pods {
		pod.Await(HaveField("Serving()", true))
	}

	return pods
}

// InitialCluster returns etcd's initial-cluster setting for these pods.
func InitialCluster(pods ...*Pod) string {
	var entries []string
	for _, pod := range pods {
		entries = append(entries, pod.Name()+"="+pod.PeerURL())
	}

	return strings.Join(entries, ",")
}
