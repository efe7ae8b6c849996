package objectstore

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const (
	loopback = "127.0.0.1"
	logFile  = "log"

	startTimeout = 2 * time.Minute
	// startAttempts is above one because another process may take a free port before the program does.
	startAttempts = 3
	readyInterval = 100 * time.Millisecond
)

// program describes how to run one server. It inherits only PATH from the environment, so none of the user's
// credentials or proxy settings reach it.
type program struct {
	name string
	env  []string
	// ports is the number of free ports that the program needs. Clients use the first.
	ports int
	args  func(dir string, ports []string) []string
	// ready is called until it returns nil.
	ready func(ctx context.Context, address string) error
}

// start runs the program until the test ends, and returns its address once it is ready.
func (p program) start(t testing.TB) string {
	t.Helper()

	path := testenv.Program(t, p.name)

	for attempt := 1; ; attempt++ {
		dir := t.TempDir()
		ports := freePorts(t, p.ports)
		address := net.JoinHostPort(loopback, ports[0])

		exited := p.launch(t, path, dir, ports)

		err := p.waitUntilReady(t, address, exited)
		if err == nil {
			return address
		}

		if attempt == startAttempts {
			output, _ := os.ReadFile(filepath.Join(dir, logFile))
			t.Fatalf("%s did not start: %v\n%s", p.name, err, output)
		}
	}
}

// launch starts the process, and returns a channel that is closed when it exits.
func (p program) launch(t testing.TB, path, dir string, ports []string) <-chan struct{} {
	t.Helper()

	log, err := os.Create(filepath.Join(dir, logFile))
	check(t, err)
	defer log.Close()

	command := exec.Command(path, p.args(dir, ports)...)
	command.Dir = dir
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr = endsWithParent()
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir}
	command.Env = append(command.Env, p.env...)

	check(t, command.Start())

	exited := make(chan struct{})

	go func() {
		_ = command.Wait()
		close(exited)
	}()

	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-exited
	})

	return exited
}

// waitUntilReady returns the last error of ready if the process exits, or does not become ready in time.
func (p program) waitUntilReady(t testing.TB, address string, exited <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(t.Context(), startTimeout)
	defer cancel()

	for {
		err := p.ready(ctx, address)
		if err == nil {
			return nil
		}

		select {
		case <-exited:
			return err
		case <-ctx.Done():
			return err
		case <-time.After(readyInterval):
		}
	}
}

func freePorts(t testing.TB, count int) []string {
	t.Helper()

	var ports []string

	for range count {
		listener, err := net.Listen("tcp", loopback+":0")
		check(t, err)

		// Each listener stays open until the function returns, so that no port is chosen twice.
		defer listener.Close()

		port := listener.Addr().(*net.TCPAddr).Port
		ports = append(ports, strconv.Itoa(port))
	}

	return ports
}
