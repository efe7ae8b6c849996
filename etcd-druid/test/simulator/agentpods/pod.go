package agentpods

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// logTailSize is how much of a pod's log a failed test prints.
const logTailSize = 8000

// Pod is one member's pod. Its directory holds:
//
//	volume, run, order   the directories that a real pod mounts
//	log                  the output of the agent, etcd and the backup container
//	etcd                 the script through which the agent starts etcd
//	starts               the process ID of each etcd that has been started
type Pod struct {
	*Cluster
	// Address is the pod's loopback IP address.
	Address string

	g       *WithT
	podName string
	dir     string
	// agent and backup are nil while they are not running.
	agent  *exec.Cmd
	backup *exec.Cmd
}

// Pod creates a pod with an empty volume, and does not start it. The pod is killed when the test ends.
func (c *Cluster) Pod(ordinal int) *Pod {
	pod := &Pod{
		Cluster: c,
		Address: c.Subnet + strconv.Itoa(ordinal+1),
		g:       Patient(c.t),
		podName: "main-" + strconv.Itoa(ordinal),
		dir:     c.t.TempDir(),
	}

	for _, dir := range []string{"volume", "run", "order"} {
		pod.g.Expect(os.Mkdir(pod.Path(dir), 0o755)).To(Succeed())
	}

	c.t.Cleanup(pod.cleanUp)

	return pod
}

func (p *Pod) cleanUp() {
	if p.agent != nil {
		p.Crash()
	}

	if p.t.Failed() {
		log, _ := os.ReadFile(p.Path("log"))
		tail := log[max(0, len(log)-logTailSize):]
		p.t.Logf("the log of %s ends:\n%s", p.podName, tail)
	}
}

// Name returns the name of the pod's etcd member.
func (p *Pod) Name() string {
	return p.Config.Name(p.podName)
}

// PeerURL returns the URL at which other members reach this one.
func (p *Pod) PeerURL() string {
	return p.Config.Peer.URL(p.Address)
}

func (p *Pod) hostPort(port int32) string {
	return net.JoinHostPort(p.Address, strconv.Itoa(int(port)))
}

// Start runs the agent with the cluster's present configuration, and the backup container if there is one.
func (p *Pod) Start() {
	p.t.Helper()

	p.writeConfiguration()
	p.writeEtcdScript()

	log := p.openLog()
	defer log.Close()

	p.agent = p.agentCommand("run", "--etcd", p.Path("etcd"))
	p.agent.Env = []string{
		member.PodNameEnv + "=" + p.podName,
		member.PodNamespaceEnv + "=ours",
		member.PodUIDEnv + "=uid-" + p.podName,
	}
	p.agent.Stdout = log
	p.agent.Stderr = log

	// The agent gets its own process group, so that Crash can kill it and its etcd together.
	p.agent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.g.Expect(p.agent.Start()).To(Succeed())

	if p.Config.Backup != nil {
		p.StartBackup()
	}
}

// agentCommand returns an etcd-agent command that uses the pod's address and directories.
func (p *Pod) agentCommand(args ...string) *exec.Cmd {
	args = append(args,
		"--listen-address", p.Address,
		"--volume-dir", p.Path("volume"),
		"--run-dir", p.Path("run"),
		"--order-dir", p.Path("order"))

	return exec.Command(Program, args...)
}

// writeConfiguration does the work of the init container.
func (p *Pod) writeConfiguration() {
	p.t.Helper()

	// There is no DNS, so the member advertises only its IP address to its peers.
	config := p.Config
	config.Domain = "unused.invalid"
	config.Peer.OnlyExtra = true
	config.Peer.ExtraURLs = map[string][]string{p.Name(): {p.PeerURL()}}

	p.writeYAML("run/"+member.AgentConfigFile, config)
	p.writeYAML("run/"+member.EtcdConfigFile, p.Shared)
}

// writeEtcdScript wraps etcd in a script that records the process ID of each start.
func (p *Pod) writeEtcdScript() {
	p.t.Helper()

	const script = `#!/bin/sh
[ $1 = --version ] || echo $$ >>%q
exec %q "$@"
`

	p.Write("etcd", fmt.Appendf(nil, script, p.Path("starts"), p.Etcd))
}

// Stop ends the pod as the kubelet would: both containers get SIGTERM at the same time.
func (p *Pod) Stop() {
	p.t.Helper()

	p.g.Expect(p.agent.Process.Signal(syscall.SIGTERM)).To(Succeed())
	p.StopBackup()
	p.g.Expect(p.agent.Wait()).To(Succeed())
	p.agent = nil
}

// Crash kills all of the pod's processes, and waits until etcd has released its files and ports.
func (p *Pod) Crash() {
	p.t.Helper()

	p.killBackup()

	// A negative process ID names the whole process group.
	p.g.Expect(syscall.Kill(-p.agent.Process.Pid, syscall.SIGKILL)).To(Succeed())
	p.g.Expect(p.agent.Wait()).To(MatchError("signal: killed"))
	p.agent = nil

	p.g.Eventually(p.EtcdListens).Should(BeFalse())
}

// EtcdListens reports whether the pod's peer port accepts connections.
func (p *Pod) EtcdListens() bool {
	connection, err := net.Dial("tcp", p.hostPort(p.Config.Peer.Port))
	if err != nil {
		return false
	}

	err = connection.Close()

	return err == nil
}

// Starts returns the process ID of every etcd that the pod has started, the oldest first.
func (p *Pod) Starts() []string {
	// The file does not exist before the first start.
	text, _ := os.ReadFile(p.Path("starts"))

	return strings.Fields(string(text))
}

// AwaitRestarts waits for two more starts of etcd. By then, the agent has handled one complete failed run.
func (p *Pod) AwaitRestarts() {
	p.t.Helper()

	countStarts := func() int { return len(p.Starts()) }
	before := countStarts()

	p.g.Eventually(countStarts).Should(BeNumerically(">=", before+2))
}

// KillEtcd kills etcd, and leaves the agent running.
func (p *Pod) KillEtcd() {
	p.t.Helper()

	starts := p.Starts()
	pid, err := strconv.Atoi(starts[len(starts)-1])
	p.g.Expect(err).NotTo(HaveOccurred())
	p.g.Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
}

// Order gives the agent an order, as the downward API would. It replaces the previous order.
func (p *Pod) Order(order member.Order) {
	p.t.Helper()

	p.writeJSON("order/"+member.OrderFile, order)
}
