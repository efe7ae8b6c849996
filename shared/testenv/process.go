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

// Run starts a program with a kubeconfig for that configuration, and stops it when the test ends. If the test fails,
// the end of the program's log is shown.
func Run(t testing.TB, config *rest.Config, program string, args ...string) {
	t.Helper()

	const shownBytes = 3000

	var logged bytes.Buffer

	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+Kubeconfig(t, config))
	command.Stderr = &logged

	// SIGTERM lets the program stop its own child processes.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 10 * time.Second
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		_ = command.Wait()

		if t.Failed() {
			tail := logged.Bytes()[max(0, logged.Len()-shownBytes):]
			t.Logf("%s has logged:\n%s", filepath.Base(program), tail)
		}
	})
}
