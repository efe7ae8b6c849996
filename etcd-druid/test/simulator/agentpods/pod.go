package agentpods

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Pod is one agent, with the directories that a pod would mount: volume, run and order.
type Pod struct {
	*Cluster
	g       *WithT
	name    string
	Address string
	dir     string
	agent   *exec.Cmd
	backup  *exec.Cmd
}

// Pod prepares a pod with an empty volume, and does not start it.
func (c *Cluster) Pod(ordinal int) *Pod {
	p := &Pod{
		Cluster: c,
		g:       Patient(c.t),
		name:    fmt.Sprint("main-", ordinal),
		Address: fmt.Sprint(c.Subnet, ordinal+1),
		dir:     c.t.TempDir(),
	}

	for _, dir := range []string{"volume", "run", "order"} {
		p.g.Expect(os.Mkdir(p.Path(dir), 0o755)).To(Succeed())
	}

	c.t.Cleanup(func() {
		if p.agent != nil {
			p.Crash()
		}

		if log, _ := os.ReadFile(p.Path("log")); c.t.Failed() {
			c.t.Logf("the log of %s ends:\n%s", p.name, log[max(0, len(log)-8000):])
		}
	})

	return p
}

// Name is that of the pod's member.
func (p *Pod) Name() string { return p.Config.Name(p.name) }

func (p *Pod) Path(name string) string { return filepath.Join(p.dir, name) }
func (p *Pod) PeerURL() string         { return p.Config.Peer.URL(p.Address) }

// Write replaces one of the pod's files in one step.
func (p *Pod) Write(name string, content []byte) {
	p.t.Helper()
	p.g.Expect(durable.Write(p.Path(name), bytes.NewReader(content), 0o755)).To(Succeed())
}

func (p *Pod) Read(name string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(p.Path(name))
	p.g.Expect(err).NotTo(HaveOccurred())

	return content
}

func (p *Pod) writeYAML(name string, value any) {
	p.t.Helper()
	text, err := yaml.Marshal(value)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.Write(name, text)
}

// Start runs the agent. Its etcd is a script that notes the process ID of each start.
func (p *Pod) Start() {
	p.t.Helper()
	config := p.Config
	config.Domain = "unused.invalid"
	config.Peer.OnlyExtra = true
	config.Peer.ExtraURLs = map[string][]string{p.Name(): {p.PeerURL()}}
	p.writeYAML("run/"+member.AgentConfigFile, config)
	p.writeYAML("run/"+member.EtcdConfigFile, p.Shared)
	p.Write("etcd", fmt.Appendf(nil,
		"#!/bin/sh\n[ $1 = --version ] || echo $$ >>%q\nexec %q \"$@\"\n", p.Path("starts"), p.Etcd))

	log, err := os.OpenFile(p.Path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	p.g.Expect(err).NotTo(HaveOccurred())
	defer log.Close()

	p.agent = exec.Command(Program, "run", "--etcd", p.Path("etcd"), "--listen-address", p.Address,
		"--volume-dir", p.Path("volume"), "--run-dir", p.Path("run"), "--order-dir", p.Path("order"))
	p.agent.Env = []string{member.PodNameEnv + "=" + p.name, member.PodNamespaceEnv + "=ours", member.PodUIDEnv + "=uid-" + p.name}
	p.agent.Stdout = log
	p.agent.Stderr = log
	p.agent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.g.Expect(p.agent.Start()).To(Succeed())

	if config.Backup != nil {
		p.StartBackup()
	}
}

// Stop ends the pod as the kubelet would.
func (p *Pod) Stop() {
	p.t.Helper()
	p.g.Expect(p.agent.Process.Signal(syscall.SIGTERM)).To(Succeed())
	p.StopBackup()
	p.g.Expect(p.agent.Wait()).To(Succeed())
	p.agent = nil
}

// Crash ends the agent and etcd at once, and waits until etcd has let go of its files and ports.
func (p *Pod) Crash() {
	p.t.Helper()

	if p.backup != nil {
		p.g.Expect(p.backup.Process.Kill()).To(Succeed())
		p.g.Expect(p.backup.Wait()).To(MatchError("signal: killed"))
		p.backup = nil
		p.g.Expect(os.RemoveAll(p.Path("run/" + member.BackupReportFile))).To(Succeed())
	}

	p.g.Expect(syscall.Kill(-p.agent.Process.Pid, syscall.SIGKILL)).To(Succeed())
	p.g.Expect(p.agent.Wait()).To(MatchError("signal: killed"))
	p.agent = nil
	p.g.Eventually(p.EtcdListens).Should(BeFalse())
}

func (p *Pod) EtcdListens() bool {
	connection, err := net.Dial("tcp", net.JoinHostPort(p.Address, strconv.Itoa(int(p.Config.Peer.Port))))
	return err == nil && connection.Close() == nil
}

// Starts lists the process IDs of every etcd so far.
func (p *Pod) Starts() []string {
	text, _ := os.ReadFile(p.Path("starts"))
	return strings.Fields(string(text))
}

// AwaitRestarts returns once an etcd has started and ended, and the agent has tried again.
func (p *Pod) AwaitRestarts() {
	p.t.Helper()
	count := func() int { return len(p.Starts()) }
	p.g.Eventually(count).Should(BeNumerically(">=", count()+2))
}

// KillEtcd ends etcd and leaves its agent.
func (p *Pod) KillEtcd() {
	p.t.Helper()
	starts := p.Starts()
	pid, err := strconv.Atoi(starts[len(starts)-1])
	p.g.Expect(err).NotTo(HaveOccurred())
	p.g.Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
}

// Order shows the agent an order, as the downward API would.
func (p *Pod) Order(order member.Order) {
	p.t.Helper()
	text, err := json.Marshal(order)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.Write("order/"+member.OrderFile, text)
}
