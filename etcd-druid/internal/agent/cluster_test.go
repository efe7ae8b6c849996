package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/testenv"
)

// agentProgram is the real etcd-agent, which these tests run as a pod would.
var agentProgram string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "etcd-agent")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	agentProgram = filepath.Join(dir, "etcd-agent")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", agentProgram, "../../cmd/etcd-agent").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building etcd-agent: %v\n%s", err, output))
	}
	m.Run()
}

func expect(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(time.Minute)
	g.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	g.SetDefaultConsistentlyDuration(500 * time.Millisecond)
	g.SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)
	return g
}

// cluster is what the operator would render. Each pod has a loopback address of its own.
type cluster struct {
	t      *testing.T
	etcd   string
	subnet string
	config member.Config
	shared map[string]any
}

var clusters atomic.Int32

func newCluster(t *testing.T, version string) *cluster {
	t.Helper()
	return &cluster{
		t:      t,
		etcd:   testenv.Program(t, "etcd-"+version),
		subnet: fmt.Sprintf("127.%d.%d.", 1+os.Getpid()%250, clusters.Add(1)%256),
		config: member.Config{
			NamePrefix: "test",
			Client:     member.Listener{Port: 21379},
			Peer:       member.Listener{Port: 21380},
			ReportPort: 21395,
		},
		shared: map[string]any{
			"quota-backend-bytes": 8 << 30, "snapshot-count": 10000, "metrics": "extensive", "enable-grpc-gateway": false,
			"auto-compaction-mode": "periodic", "auto-compaction-retention": "30m", "backend-bbolt-freelist-type": "array",
		},
	}
}

func onEveryVersion(t *testing.T, test func(*testing.T, *WithT, *cluster)) {
	t.Parallel()
	for _, version := range []string{"3.5", "3.6", "3.7"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, expect(t), newCluster(t, version))
		})
	}
}

func onOneVersion(t *testing.T) (*WithT, *cluster) {
	t.Parallel()
	return expect(t), newCluster(t, "3.6")
}

// found starts a new cluster and waits until every member serves.
func (c *cluster) found(size int) []*pod {
	c.t.Helper()
	var pods []*pod
	for i := range size {
		pods = append(pods, c.pod(i))
		pods[i].start()
	}
	for _, p := range pods {
		p.order(member.Order{Verb: member.Found, Token: p.await(empty()).Token, InitialCluster: initialCluster(pods...), ClusterToken: c.subnet})
	}
	for _, p := range pods {
		p.await(serving())
	}
	return pods
}

func initialCluster(pods ...*pod) string {
	var entries []string
	for _, p := range pods {
		entries = append(entries, p.config.Name(p.name)+"="+p.peerURL())
	}
	return strings.Join(entries, ",")
}

func empty() OmegaMatcher   { return HaveField("Volume", member.VolumeEmpty) }
func data() OmegaMatcher    { return HaveField("Volume", member.VolumeData) }
func damaged() OmegaMatcher { return HaveField("Volume", member.VolumeDamaged) }
func unknown() OmegaMatcher { return HaveField("Volume", member.VolumeUnknown) }
func stopped() OmegaMatcher { return HaveField("Running", false) }
func serving() OmegaMatcher { return HaveField("Serving()", true) }

func problem(text string) OmegaMatcher { return HaveField("Problem", ContainSubstring(text)) }
