package fleet

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/quartet-operators/quartet/shared/testenv"
)

// operator is the program under test.
type operator struct {
	*proxy
	process procfs.Proc
	logFile string
	started time.Time
}

// startOperator runs the program until the test ends.
func startOperator(t *testing.T, program string, args []string, account *rest.Config) (*operator, error) {
	counter, err := startProxy(t, account)
	if err != nil {
		return nil, err
	}

	o := &operator{proxy: counter, logFile: filepath.Join(t.TempDir(), "operator.log"), started: time.Now()}
	output, err := os.Create(o.logFile)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	extraFlags := strings.Fields(os.Getenv("QUARTET_FLEET_FLAGS"))
	noPorts := []string{"--metrics-bind-address=0", "--health-probe-bind-address=0"}
	command := exec.CommandContext(t.Context(), program, slices.Concat(args, extraFlags, noPorts)...)

	// The tests' own setting for the garbage collector is not the program's default.
	command.Env = append(os.Environ(), "KUBECONFIG="+testenv.Kubeconfig(t, counter.config), "GOGC=")
	command.Stderr = output
	if err := command.Start(); err != nil {
		return nil, err
	}

	t.Cleanup(func() {
		_ = command.Wait()

		if t.Failed() {
			log := o.log()
			t.Logf("The end of the operator's log:\n%s", log[max(len(log)-2000, 0):])
		}
	})

	o.process, err = procfs.NewProc(command.Process.Pid)
	if err != nil {
		return nil, err
	}

	return o, await(t.Context(), time.Minute, "the operator's workers to start", func() (bool, error) {
		return strings.Contains(o.log(), "Starting workers"), nil
	})
}

// cost is what the operator has used since it started.
func (o *operator) cost() (Cost, error) {
	stat, err := o.process.Stat()
	if err != nil {
		return Cost{}, err
	}

	writes, reads := o.requests()

	return Cost{
		Time:   time.Since(o.started),
		CPU:    time.Duration(stat.CPUTime() * float64(time.Second)),
		Writes: writes,
		Reads:  reads,
	}, nil
}

func (o *operator) log() string {
	text, _ := os.ReadFile(o.logFile)
	return string(text)
}

func await(ctx context.Context, limit time.Duration, what string, done func() (bool, error)) error {
	condition := func(context.Context) (bool, error) { return done() }

	if err := wait.PollUntilContextTimeout(ctx, 25*time.Millisecond, limit, true, condition); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}

	return nil
}
