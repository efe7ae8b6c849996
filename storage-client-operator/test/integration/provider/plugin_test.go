package provider_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	corev1 "k8s.io/api/core/v1"
)

const (
	// programVariable names a build of ceph-csi to test with. Running it needs root.
	programVariable = "QUARTET_CEPH_CSI"

	// logTailBytes is how much of a plugin's log a failed test shows.
	logTailBytes = 3000
)

// plugin is a running ceph-csi, or its simulator.
type plugin struct {
	*grpc.ClientConn
	socket string
	// commandPrefix makes a command run where it sees the plugin's mounts.
	commandPrefix []string
}

// pluginDirs are the directories that take the place of the volumes in a plugin's pod.
type pluginDirs struct {
	sockets string
	config  string
}

// launcher says how to run a plugin.
type launcher struct {
	description string
	command     []string
	// commandPrefix returns the plugin's field of that name, once the plugin has a process ID.
	commandPrefix func(pid int) []string
}

// chooseLauncher prefers a build of ceph-csi, then its image, and then the simulator.
func chooseLauncher(t *testing.T, simulator string, container corev1.Container, dirs pluginDirs) launcher {
	args := replaceInEach(container.Args, "$(NODE_ID)", nodeName)

	// The rendered limit would be written to this machine's own cgroup.
	args = append(args, "--pidlimit=0")

	if program := os.Getenv(programVariable); program != "" {
		return programLauncher(t, program, args, dirs)
	}

	if dockerHasImage(t, container.Image) {
		return imageLauncher(t, container.Image, args, dirs)
	}

	return simulatorLauncher(simulator, args, dirs)
}

func replaceInEach(texts []string, old, replacement string) []string {
	var replaced []string
	for _, text := range texts {
		replaced = append(replaced, strings.ReplaceAll(text, old, replacement))
	}

	return replaced
}

func dockerHasImage(t *testing.T, image string) bool {
	err := exec.CommandContext(t.Context(), "docker", "image", "inspect", image).Run()

	return err == nil
}

func simulatorLauncher(simulator string, args []string, dirs pluginDirs) launcher {
	command := []string{simulator, "--config", filepath.Join(dirs.config, "config.json")}
	command = append(command, replaceInEach(args, "unix:///csi", "unix://"+dirs.sockets)...)

	return launcher{
		description:   "the simulator",
		command:       command,
		commandPrefix: func(int) []string { return nil },
	}
}

// programLauncher gives ceph-csi a root directory of its own, because its paths are fixed.
func programLauncher(t *testing.T, program string, args []string, dirs pluginDirs) launcher {
	unshare := []string{"unshare", "--mount", "--propagation=private"}
	sandbox := []string{"testdata/sandbox", t.TempDir(), dirs.sockets, dirs.config, program}

	return launcher{
		description: program,
		command:     slices.Concat(unshare, sandbox, args),
		commandPrefix: func(pid int) []string {
			return []string{"nsenter", "--mount", "--root", "--wd", "-t", strconv.Itoa(pid)}
		},
	}
}

func imageLauncher(t *testing.T, image string, args []string, dirs pluginDirs) launcher {
	name := "quartet-test-" + strings.ToLower(rand.Text())
	t.Cleanup(func() { _ = exec.Command("docker", "rm", "--force", name).Run() })

	dockerRun := []string{
		"docker", "run", "--rm", "--name", name, "--privileged", "--network=host", "--tmpfs=/tmp/csi/keys",
		"--volume", dirs.sockets + ":/csi",
		"--volume", dirs.config + ":/etc/ceph-csi-config",
		// The umask lets the user who runs the test connect to the socket.
		"--entrypoint=sh", image, "-c", `umask 0 && exec /usr/local/bin/cephcsi "$@"`, "cephcsi",
	}

	return launcher{
		description:   image,
		command:       append(dockerRun, args...),
		commandPrefix: func(int) []string { return []string{"docker", "exec", name} },
	}
}

// startPlugin runs a rendered container until the test ends, and connects to it.
func startPlugin(t *testing.T, simulator string, container corev1.Container, configDir string) plugin {
	g := NewWithT(t)

	socketDir, err := os.MkdirTemp("", "csi") //nolint:usetesting // The test's own directory is too long for a socket.
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(socketDir) })

	chosen := chooseLauncher(t, simulator, container, pluginDirs{sockets: socketDir, config: configDir})
	t.Logf("%s is %s", container.Name, chosen.description)

	pid := startProcess(t, container.Name, chosen.command)

	socket := filepath.Join(socketDir, filepath.Base(flagValue(container, "--endpoint")))
	g.Eventually(os.Stat, time.Minute).WithArguments(socket).ShouldNot(BeNil())

	connection, err := grpc.NewClient("unix://"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = connection.Close() })

	return plugin{ClientConn: connection, socket: socket, commandPrefix: chosen.commandPrefix(pid)}
}

// startProcess runs a plugin's command until the test ends. If the test fails, it shows the end of the plugin's log.
func startProcess(t *testing.T, name string, words []string) (pid int) {
	var stderr bytes.Buffer

	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	command.Stderr = &stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 5 * time.Second

	// The test's own environment has the provider's key, which the plugin must not get.
	command.Env = append(os.Environ(), "CEPH_CONF=/dev/null", "CEPH_ARGS=")

	NewWithT(t).Expect(command.Start()).To(Succeed())

	t.Cleanup(func() {
		_ = command.Wait()

		if t.Failed() {
			tailStart := max(0, stderr.Len()-logTailBytes)
			t.Logf("%s has logged:\n%s", name, stderr.Bytes()[tailStart:])
		}
	})

	return command.Process.Pid
}

func flagValue(container corev1.Container, name string) string {
	for _, arg := range container.Args {
		if value, found := strings.CutPrefix(arg, name+"="); found {
			return value
		}
	}

	return ""
}

// shell runs a script where it sees the plugin's mounts, and returns its output.
func (p plugin) shell(script string, args ...string) (string, error) {
	words := slices.Concat(p.commandPrefix, []string{"sh", "-c", script, "sh"}, args)

	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", script, err, output)
	}

	return strings.TrimSpace(string(output)), nil
}
