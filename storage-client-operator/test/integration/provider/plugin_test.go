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

// programVariable names a build of ceph-csi to test with. Running it takes root.
const programVariable = "QUARTET_CEPH_CSI"

// volumesOfPod are the directories that stand for a plugin's mounts.
type volumesOfPod struct{ sockets, config string }

// plugin is a running ceph-csi, or its stand-in.
type plugin struct {
	*grpc.ClientConn
	socket string
	// enter is put before a command that has to see the plugin's mounts.
	enter []string
}

// launch says how to run a plugin, and how to enter it once it has that process ID.
type launch struct {
	description string
	command     []string
	enter       func(pid int) []string
}

func chooseLaunch(t *testing.T, standIn string, container corev1.Container, volumes volumesOfPod) launch {
	// The rendered limit would be written to this machine's own cgroup.
	args := slices.Concat(container.Args, []string{"--pidlimit=0"})
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "$(NODE_ID)", nodeName)
	}

	if program := os.Getenv(programVariable); program != "" {
		return launchProgram(t, program, args, volumes)
	}

	if exec.CommandContext(t.Context(), "docker", "image", "inspect", container.Image).Run() == nil {
		return launchImage(t, container.Image, args, volumes)
	}

	for i := range args {
		args[i] = strings.Replace(args[i], "unix:///csi", "unix://"+volumes.sockets, 1)
	}

	return launch{
		description: "the stand-in",
		command:     slices.Concat([]string{standIn, "--config", filepath.Join(volumes.config, "config.json")}, args),
		enter:       func(int) []string { return nil },
	}
}

// launchProgram gives ceph-csi a root directory of its own, since its paths are fixed.
func launchProgram(t *testing.T, program string, args []string, volumes volumesOfPod) launch {
	sandbox := []string{"testdata/sandbox", t.TempDir(), volumes.sockets, volumes.config, program}

	return launch{
		description: program,
		command:     slices.Concat([]string{"unshare", "--mount", "--propagation=private"}, sandbox, args),
		enter: func(pid int) []string {
			return []string{"nsenter", "--mount", "--root", "--wd", "-t", strconv.Itoa(pid)}
		},
	}
}

func launchImage(t *testing.T, image string, args []string, volumes volumesOfPod) launch {
	name := "quartet-test-" + strings.ToLower(rand.Text())
	t.Cleanup(func() { _ = exec.Command("docker", "rm", "--force", name).Run() })

	run := []string{
		"docker", "run", "--rm", "--name", name, "--privileged", "--network=host", "--tmpfs=/tmp/csi/keys",
		"--volume", volumes.sockets + ":/csi", "--volume", volumes.config + ":/etc/ceph-csi-config",
		// Whoever runs the test has to be able to use the socket.
		"--entrypoint=sh", image, "-c", `umask 0 && exec /usr/local/bin/cephcsi "$@"`, "cephcsi",
	}

	return launch{
		description: image,
		command:     append(run, args...),
		enter:       func(int) []string { return []string{"docker", "exec", name} },
	}
}

// startPlugin runs a rendered container until the test ends.
func startPlugin(t *testing.T, standIn string, container corev1.Container, config string) plugin {
	g := NewWithT(t)

	// The path of a socket has to be shorter than a test's own directory is.
	sockets, err := os.MkdirTemp("", "csi") //nolint:usetesting // As above.
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = os.RemoveAll(sockets) })

	chosen := chooseLaunch(t, standIn, container, volumesOfPod{sockets: sockets, config: config})
	t.Logf("%s is %s", container.Name, chosen.description)

	var logged bytes.Buffer
	command := exec.CommandContext(t.Context(), chosen.command[0], chosen.command[1:]...)

	// The test's own environment has the provider's key.
	command.Env = append(os.Environ(), "CEPH_CONF=/dev/null", "CEPH_ARGS=")
	command.Stderr = &logged
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 5 * time.Second
	g.Expect(command.Start()).To(Succeed())

	t.Cleanup(func() {
		_ = command.Wait()

		if t.Failed() {
			t.Logf("%s has logged:\n%s", container.Name, logged.Bytes()[max(0, logged.Len()-3000):])
		}
	})

	socket := filepath.Join(sockets, filepath.Base(flagValue(container, "--endpoint")))
	g.Eventually(os.Stat, time.Minute).WithArguments(socket).ShouldNot(BeNil())

	connection, err := grpc.NewClient("unix://"+socket, grpc.WithTransportCredentials(insecure.NewCredentials()))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = connection.Close() })

	return plugin{ClientConn: connection, socket: socket, enter: chosen.enter(command.Process.Pid)}
}

func flagValue(container corev1.Container, flag string) string {
	for _, arg := range container.Args {
		if value, found := strings.CutPrefix(arg, flag+"="); found {
			return value
		}
	}

	return ""
}

// shell runs a script where the plugin's mounts are, and returns its output.
func (p plugin) shell(script string, args ...string) (string, error) {
	words := slices.Concat(p.enter, []string{"sh", "-c", script, "sh"}, args)

	output, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", script, err, output)
	}

	return strings.TrimSpace(string(output)), nil
}
