package supervisor_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/supervisor"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

func TestInstallWaitsForItsConfigurationAndThenKeepsIt(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	configDir := t.TempDir()
	runDir := t.TempDir()

	show := func(etcdConfig string) {
		g.Expect(os.WriteFile(filepath.Join(configDir, member.EtcdConfigFile), []byte(etcdConfig), 0o600)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(configDir, member.AgentConfigFile), []byte("agent"), 0o600)).To(Succeed())
	}

	install := func() *exec.Cmd {
		return exec.CommandContext(t.Context(), agentpods.Program, "install", "--config-dir", configDir, "--run-dir", runDir,
			"--config-checksum", member.Checksum([]byte("wanted"), []byte("agent")))
	}

	show("older")
	first := install()
	log := gbytes.NewBuffer()
	first.Stderr = log
	g.Expect(first.Start()).To(Succeed())
	g.Eventually(log).Should(gbytes.Say("waiting for the kubelet"))
	g.Expect(filepath.Join(runDir, member.EtcdConfigFile)).NotTo(BeAnExistingFile())
	show("wanted")
	g.Expect(first.Wait()).To(Succeed())

	show("newer")
	g.Expect(install().Run()).To(Succeed())
	g.Expect(os.ReadFile(filepath.Join(runDir, member.EtcdConfigFile))).To(BeEquivalentTo("wanted"))
	g.Expect(exec.Command(filepath.Join(runDir, supervisor.ProgramFile), "--version").Output()).To(ContainSubstring("etcd-agent version"))
}

func TestBadInvocationsNameTheRemedy(t *testing.T) {
	t.Parallel()
	g := agentpods.Patient(t)
	ctx := t.Context()
	g.Expect(supervisor.Install(ctx, supervisor.InstallOptions{})).To(MatchError(ContainSubstring("--config-checksum")))
	g.Expect(supervisor.Run(ctx, supervisor.Options{})).To(MatchError(ContainSubstring(member.PodNameEnv)))

	options := supervisor.Options{
		PodName:       "main-0",
		Namespace:     "ours",
		PodUID:        "uid",
		RunDir:        t.TempDir(),
		ListenAddress: "127.0.0.1:1",
	}

	g.Expect(supervisor.Run(ctx, options)).To(MatchError(ContainSubstring("--listen-address")))
	options.ListenAddress = "127.0.0.1"
	g.Expect(supervisor.Run(ctx, options)).To(MatchError(ContainSubstring("etcd-agent install")))
}
