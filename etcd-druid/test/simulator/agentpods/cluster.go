// Package agentpods runs the real etcd-agent and stock etcd on loopback addresses, as pods would, for
// tests only.
package agentpods

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// Versions are those of etcd that members may run.
var Versions = []string{"3.5", "3.6", "3.7"}

// Program is the path of etcd-agent, once Main has built it.
var Program string

// Main builds etcd-agent and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	dir, err := os.MkdirTemp("", "etcd-agent")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)

	Program = filepath.Join(dir, "etcd-agent")
	const source = "github.com/quartet-operators/quartet/etcd-druid/cmd/etcd-agent"
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", Program, source).CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building etcd-agent: %v\n%s", err, output))
	}

	m.Run()
}

// Patient returns assertions that wait long enough for a busy machine.
func Patient(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(500 * time.Millisecond)
	g.SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)

	return g
}

// Cluster is what the operator would render. Each pod has a loopback address of its own.
type Cluster struct {
	t *testing.T
	// Etcd is the program, and Shared its settings. Like Config, they count from a pod's next start.
	Etcd   string
	Shared map[string]any
	Config member.Config
	// Subnet is the pods' addresses without their last number.
	Subnet string
}

// NewCluster skips the test if that version of etcd is not installed.
func NewCluster(t *testing.T, version string) *Cluster {
	t.Helper()
	return &Cluster{
		t:      t,
		Etcd:   testenv.Program(t, "etcd-"+version),
		Subnet: reserveSubnet(t),
		Config: member.Config{
			NamePrefix: "test",
			Client:     member.Listener{Port: 21379},
			Peer:       member.Listener{Port: 21380},
			ReportPort: 21395,
		},
		Shared: map[string]any{
			"quota-backend-bytes":         8 << 30,
			"snapshot-count":              10000,
			"metrics":                     "extensive",
			"enable-grpc-gateway":         false,
			"auto-compaction-mode":        "periodic",
			"auto-compaction-retention":   "30m",
			"backend-bbolt-freelist-type": "array",
		},
	}
}

// reserveSubnet holds a port as a lock, because the tests of several packages run at once.
func reserveSubnet(t *testing.T) (subnet string) {
	t.Helper()

	Patient(t).Eventually(func() error {
		subnet = fmt.Sprintf("127.%d.%d.", 1+rand.IntN(250), rand.IntN(256))
		lock, err := net.Listen("tcp", subnet+"254:21378")
		if err == nil {
			t.Cleanup(func() { _ = lock.Close() })
		}

		return err
	}).Should(Succeed())

	return subnet
}

// Found starts a new cluster and waits until every member serves.
func (c *Cluster) Found(size int) []*Pod {
	c.t.Helper()

	var pods []*Pod
	for i := range size {
		pods = append(pods, c.Pod(i))
		pods[i].Start()
	}

	for _, p := range pods {
		p.Order(member.Order{
			Verb:           member.Found,
			Token:          p.Await(HaveField("Volume", member.VolumeEmpty)).Token,
			InitialCluster: InitialCluster(pods...),
			ClusterToken:   c.Subnet,
		})
	}

	for _, p := range pods {
		p.Await(HaveField("Serving()", true))
	}

	return pods
}

// InitialCluster lists the pods as an order does.
func InitialCluster(pods ...*Pod) string {
	var entries []string
	for _, p := range pods {
		entries = append(entries, p.Name()+"="+p.PeerURL())
	}

	return strings.Join(entries, ",")
}
