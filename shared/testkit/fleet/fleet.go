// Package fleet measures what a fleet of resources costs an operator's real program: time, requests, CPU and memory.
//
// It starts the program behind a proxy that counts its requests, creates the resources, and simulates their pods on
// loopback. measure.go has the phases of a run. It needs Linux, and only tests may import it.
package fleet

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// Benchmark is what an operator supplies.
type Benchmark struct {
	Env *testenv.Env
	// Account is the operator's identity, usually from Env.InstallChartRBAC.
	Account *rest.Config
	Scheme  *runtime.Scheme
	// Operator is the managed-by label of the children.
	Operator string
	// Args are the program's flags. Without any, it is confined to the fleet's namespace.
	Args []string
	// Resource returns a member of the fleet.
	Resource func(name string) component.Resource
	// Prepare, if set, is called once the program runs, and before the first resource is created.
	Prepare func()
	// Finished reports whether the operator has done its part. The default is Ready, and no longer Reconciling.
	Finished func(component.Resource) bool
	// Pods is for a resource that has StatefulSets.
	Pods *Pods
}

// Pods are what runs in a fleet's StatefulSets.
type Pods struct {
	// NewModel returns the outside system of one resource, and a function that serves it on a listener until that
	// is closed.
	NewModel func() (model testkit.Model, serve func(net.Listener))
	// Address is where the operator calls a pod, if it does. The pod's IP is on loopback.
	Address func(*corev1.Pod) string
	// Edit is a merge patch of the resource that changes a child and restarts nothing, with a %d for a number.
	Edit string
}

// Size is one run of a benchmark.
type Size struct {
	// Program is the operator's binary.
	Program string
	Count   int
	// Noise is how many Secrets, and as many ConfigMaps, of 10 KiB each belong to somebody else.
	Noise int
	// Unreachable is how many resources' pods stop answering at the end, for as long as the Outage.
	Unreachable int
	// Rest is the pause between all resources being ready and the start of the Idle period.
	Rest, Idle, Outage time.Duration
}

// Run measures the sizes that `make bench` asks for, the first with noise as well, and logs the figures. It
// skips the test if it was not started that way.
func Run(t *testing.T, start func(*testing.T) Benchmark) {
	t.Helper()

	size := Size{
		Program: os.Getenv("QUARTET_FLEET_PROGRAM"),
		Rest:    20 * time.Second,
		Idle:    time.Minute,
		Outage:  30 * time.Second,
	}

	if size.Program == "" {
		t.Skip("run `make bench` for the fleet benchmark")
	}

	noise := numbers(t, "QUARTET_FLEET_NOISE")[0]

	var sizes []Size

	for i, count := range numbers(t, "QUARTET_FLEET_COUNT") {
		size.Count = count
		size.Unreachable = min(100, count/10)
		sizes = append(sizes, size)

		if i == 0 && noise > 0 {
			noisy := size
			noisy.Noise = noise
			sizes = append(sizes, noisy)
		}
	}

	for _, size := range sizes {
		t.Run(fmt.Sprintf("%d resources, noise %d", size.Count, size.Noise), func(t *testing.T) {
			figures, err := start(t).Measure(t, size)
			if err != nil {
				t.Fatal(err)
			}

			t.Log("\n" + figures.String())
		})
	}
}

func numbers(t *testing.T, variable string) (all []int) {
	t.Helper()

	for word := range strings.SplitSeq(os.Getenv(variable), " ") {
		value, err := strconv.ParseUint(word, 10, 20)
		if err != nil {
			t.Fatalf("%s must be whole numbers: %v", variable, err)
		}

		all = append(all, int(value))
	}

	return all
}
