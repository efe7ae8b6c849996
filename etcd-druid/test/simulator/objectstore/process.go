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
	loopback  = "127.0.0.1"
	startTime = 2 * time.Minute
)

// program is how to run one server. It gets no environment but PATH and env, so no credential or proxy
// of the user's reaches it.
type program struct {
	name  string
	env   []string
	ports int
	args  func(dir string, ports []string) []string
	// ready is asked until it returns nil. Clients use the first port.
	ready func(ctx context.Context, address string) error
}

func (p program) start(t testing.TB) (address string) {
	t.Helper()

	path := testenv.Program(t, p.name)

	// Somebody else may take a free port before the program does.
	for attempt := 1; ; attempt++ {
		dir := t.TempDir()
		ports := freePorts(t, p.ports)
		address = net.JoinHostPort(loopback, ports[0])
		err := p.await(t, address, p.launch(t, path, dir, ports))
		if err == nil {
			return address
		}

		if attempt == 3 {
			output, _ := os.ReadFile(filepath.Join(dir, "log"))
			t.Fatalf("%s did not start: %v\n%s", p.name, err, output)
		}
	}
}

func (p program) launch(t testing.TB, path, dir string, ports []string) (ended <-chan struct{}) {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, "log"))
	check(t, err)
	defer log.Close()

	command := exec.Command(path, p.args(dir, ports)...)
	command.Dir = dir
	command.Stdout = log
	command.Stderr = log
	command.SysProcAttr = endsWithParent()
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TMPDIR=" + dir}, p.env...)
	check(t, command.Start())
	done := make(chan struct{})
	go func() {
		_ = command.Wait()
		close(done)
	}()

	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-done
	})

	return done
}

func (p program) await(t testing.TB, address string, ended <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(t.Context(), startTime)
	defer cancel()

	for {
		err := p.ready(ctx, address)
		if err == nil {
			return nil
		}

		select {
		case <-ended:
			return err
		case <-ctx.Done():
			return err
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func freePorts(t testing.TB, count int) (ports []string) {
	t.Helper()

	for range count {
		listener, err := net.Listen("tcp", loopback+":0")
		check(t, err)
		defer listener.Close()

		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}

	return ports
}
