package agent_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

type pod struct {
	*cluster
	g       *WithT
	name    string
	address string
	dir     string
	agent   *exec.Cmd
}

func (c *cluster) pod(ordinal int) *pod {
	p := &pod{cluster: c, g: expect(c.t), name: fmt.Sprint("main-", ordinal), address: fmt.Sprint(c.subnet, ordinal+1), dir: c.t.TempDir()}
	for _, dir := range []string{"volume", "run", "order"} {
		p.g.Expect(os.Mkdir(p.path(dir), 0o755)).To(Succeed())
	}
	c.t.Cleanup(func() {
		if p.agent != nil {
			p.crash()
		}
		if log, _ := os.ReadFile(p.path("log")); c.t.Failed() {
			c.t.Logf("the log of %s ends:\n%s", p.name, log[max(0, len(log)-8000):])
		}
	})
	return p
}

func (p *pod) path(name string) string { return filepath.Join(p.dir, name) }
func (p *pod) peerURL() string         { return p.config.Peer.URL(p.address) }

func (p *pod) write(name string, content []byte) {
	p.t.Helper()
	p.g.Expect(durable.Write(p.path(name), bytes.NewReader(content), 0o755)).To(Succeed())
}

func (p *pod) read(name string) []byte {
	p.t.Helper()
	content, err := os.ReadFile(p.path(name))
	p.g.Expect(err).NotTo(HaveOccurred())
	return content
}

func (p *pod) writeYAML(name string, value any) {
	p.t.Helper()
	text, err := yaml.Marshal(value)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.write(name, text)
}

// start runs the agent. Its etcd is a script that notes the process ID of each start.
func (p *pod) start() {
	p.t.Helper()
	config := p.config
	config.Domain = "unused.invalid"
	config.Peer.OnlyExtra, config.Peer.ExtraURLs = true, map[string][]string{config.Name(p.name): {p.peerURL()}}
	p.writeYAML("run/"+member.AgentConfigFile, config)
	p.writeYAML("run/"+member.EtcdConfigFile, p.shared)
	p.write("etcd", fmt.Appendf(nil, "#!/bin/sh\n[ $1 = --version ] || echo $$ >>%q\nexec %q \"$@\"\n", p.path("starts"), p.etcd))

	log, err := os.OpenFile(p.path("log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	p.g.Expect(err).NotTo(HaveOccurred())
	defer log.Close()
	p.agent = exec.Command(agentProgram, "run", "--etcd", p.path("etcd"), "--listen-address", p.address,
		"--volume-dir", p.path("volume"), "--run-dir", p.path("run"), "--order-dir", p.path("order"))
	p.agent.Env = []string{member.PodNameEnv + "=" + p.name, member.PodNamespaceEnv + "=ours", member.PodUIDEnv + "=uid-" + p.name}
	p.agent.Stdout, p.agent.Stderr = log, log
	p.agent.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.g.Expect(p.agent.Start()).To(Succeed())
}

// stop ends the pod as the kubelet would.
func (p *pod) stop() {
	p.t.Helper()
	p.g.Expect(p.agent.Process.Signal(syscall.SIGTERM)).To(Succeed())
	p.g.Expect(p.agent.Wait()).To(Succeed())
	p.agent = nil
}

// crash ends the agent and etcd at once, and waits until etcd has let go of its files and ports.
func (p *pod) crash() {
	p.t.Helper()
	p.g.Expect(syscall.Kill(-p.agent.Process.Pid, syscall.SIGKILL)).To(Succeed())
	p.g.Expect(p.agent.Wait()).To(MatchError("signal: killed"))
	p.agent = nil
	p.g.Eventually(p.etcdListens).Should(BeFalse())
}

func (p *pod) etcdListens() bool {
	connection, err := net.Dial("tcp", net.JoinHostPort(p.address, strconv.Itoa(int(p.config.Peer.Port))))
	return err == nil && connection.Close() == nil
}

// starts lists the process IDs of every etcd so far.
func (p *pod) starts() []string {
	text, _ := os.ReadFile(p.path("starts"))
	return strings.Fields(string(text))
}

// awaitRestarts returns once an etcd has started and ended, and the agent has tried again.
func (p *pod) awaitRestarts() {
	p.t.Helper()
	count := func() int { return len(p.starts()) }
	p.g.Eventually(count).Should(BeNumerically(">=", count()+2))
}

func (p *pod) killEtcd() {
	p.t.Helper()
	starts := p.starts()
	pid, err := strconv.Atoi(starts[len(starts)-1])
	p.g.Expect(err).NotTo(HaveOccurred())
	p.g.Expect(syscall.Kill(pid, syscall.SIGKILL)).To(Succeed())
}

func (p *pod) order(order member.Order) {
	p.t.Helper()
	text, err := json.Marshal(order)
	p.g.Expect(err).NotTo(HaveOccurred())
	p.write("order/"+member.OrderFile, text)
}

var web = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

func (p *pod) url(path string) string {
	return member.Listener{Port: p.config.ReportPort}.URL(p.address) + path
}

func (p *pod) report() (report member.Report, err error) {
	response, err := web.Get(p.url(member.ReportPath))
	if err != nil {
		return report, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&report)
	return report, err
}

func (p *pod) status(path string) (int, error) {
	response, err := web.Get(p.url(path))
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

// await returns the first report that meets every condition.
func (p *pod) await(conditions ...OmegaMatcher) (report member.Report) {
	p.t.Helper()
	p.g.Eventually(func() (_ member.Report, err error) {
		report, err = p.report()
		return report, err
	}).Should(And(conditions...))
	return report
}
