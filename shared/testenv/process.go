package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"k8s.io/client-go/rest"
)

// Run starts a program that acts with that configuration, and ends it with the test. A test that fails shows the
// end of its log.
func Run(t testing.TB, config *rest.Config, program string, args ...string) {
	t.Helper()
	const shown = 3000
	var logged bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+Kubeconfig(t, config))
	command.Stderr = &logged

	// Asking lets it end its own children.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 10 * time.Second
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		_ = command.Wait()

		if t.Failed() {
			t.Logf("%s has logged:\n%s", filepath.Base(program), logged.Bytes()[max(0, logged.Len()-shown):])
		}
	})
}
