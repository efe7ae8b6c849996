// Package fleet measures what a fleet of resources costs an operator's real program: time, requests, CPU
// and memory. It needs Linux. Only tests may import it.
package fleet

import (
	"context"
	"fmt"
	"os"
	"strconv"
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
type Benchmark[M testkit.Model] struct {
	Env *testenv.Env
	// Account is the operator's identity, usually from Env.InstallChartRBAC.
	Account *rest.Config
	Scheme  *runtime.Scheme
	// Operator is the managed-by label of the children.
	Operator string
	// Resource is copied under a new name for each member of the fleet, and should have StatefulSets.
	Resource component.Resource

	// NewModel returns the outside system of one resource.
	NewModel func() M
	// Serve makes the model answer at a pod's address, which is on loopback, until the context ends.
	Serve func(ctx context.Context, model M, pod *corev1.Pod) error
}

// Size is one run of a benchmark.
type Size struct {
	// Program is the operator's binary, which is started with no flags but those that turn its ports off.
	Program string
	Count   int
	// Noise is how many Secrets, and as many ConfigMaps, of 10 KiB each belong to somebody else.
	Noise int
	// Rest is the pause between all resources being ready and the start of the Idle period.
	Rest, Idle time.Duration
}

// Run measures the sizes that `make bench` asks for, without noise and with, and logs the figures. It skips
// the test if it was not started that way.
func (b Benchmark[M]) Run(t *testing.T) {
	t.Helper()
	size := Size{Program: os.Getenv("QUARTET_FLEET_PROGRAM"), Rest: 20 * time.Second, Idle: time.Minute}
	if size.Program == "" {
		t.Skip("run `make bench` for the fleet benchmark")
	}
	size.Count = number(t, "QUARTET_FLEET_COUNT")
	noises := []int{0}
	if noise := number(t, "QUARTET_FLEET_NOISE"); noise > 0 {
		noises = append(noises, noise)
	}
	for _, size.Noise = range noises {
		t.Run(fmt.Sprintf("%d resources, noise %d", size.Count, size.Noise), func(t *testing.T) {
			figures, err := b.Measure(t, size)
			if err != nil {
				t.Fatal(err)
			}
			t.Log("\n" + figures.String())
		})
	}
}

func number(t *testing.T, variable string) int {
	t.Helper()
	value, err := strconv.ParseUint(os.Getenv(variable), 10, 20)
	if err != nil {
		t.Fatalf("%s must be a whole number: %v", variable, err)
	}
	return int(value)
}
