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
	installedConfig := filepath.Join(runDir, member.EtcdConfigFile)

	mountConfigMap := func(etcdConfig string) {
		g.Expect(os.WriteFile(filepath.Join(configDir, member.EtcdConfigFile), []byte(etcdConfig), 0o600)).To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(configDir, member.AgentConfigFile), []byte("agent"), 0o600)).To(Succeed())
	}

	installCommand := func() *exec.Cmd {
		return exec.CommandContext(t.Context(), agentpods.Program, "install",
			"--config-dir", configDir,
			"--run-dir", runDir,
			"--config-checksum", member.Checksum([]byte("wanted"), []byte("agent")))
	}

	// The first run waits until the kubelet shows the wanted version.
	mountConfigMap("older")
	log := gbytes.NewBuffer()
	firstRun := installCommand()
	firstRun.Stderr = log
	g.Expect(firstRun.Start()).To(Succeed())

	g.Eventually(log).Should(gbytes.Say("waiting for the kubelet"))
	g.Expect(installedConfig).NotTo(BeAnExistingFile())

	mountConfigMap("wanted")
	g.Expect(firstRun.Wait()).To(Succeed())

	// A later run keeps that version.
	mountConfigMap("newer")
	g.Expect(installCommand().Run()).To(Succeed())
	g.Expect(os.ReadFile(installedConfig)).To(BeEquivalentTo("wanted"))

	installedProgram := filepath.Join(runDir, supervisor.ProgramFile)
	g.Expect(exec.Command(installedProgram, "--version").Output()).To(ContainSubstring("etcd-agent version"))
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
