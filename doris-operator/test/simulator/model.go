package simulator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const (
	// Unpullable is an image that the kubelet cannot pull, as is any other of its registry.
	Unpullable = unknownRegistry + "doris:0"

	unknownRegistry = "example.invalid/"
	crashLoop       = "CrashLoopBackOff"
)

// Model implements testkit.Model.
type Model struct {
	*engine.Sim
	// DefaultImageType is what FoundationDB's CRD fills in: "unified" since version 2 of its operator, and
	// nothing in the versions that lack the field. Source: its foundationdbcluster_types.go.
	DefaultImageType string

	// objects are the API server's, as of the last turn.
	objects atomic.Pointer[client.Reader]

	mu sync.Mutex
	// pods are by name. One stays after it has stopped, for the sake of its volumes.
	pods         map[string]*podState
	crashed      map[string]bool
	tolerated    []engine.HarmKind
	failures     []error
	busy         bool
	foundationDB *bool
}

type podState struct {
	uid       string
	owner     *metav1.OwnerReference
	container engine.Container
	// lives counts the container's starts, and stuck the turns for which this one has waited for the next.
	lives, stuck      int
	running, launched bool
	// guard is nil if the pod has none, and watched true if it has found the FE empty.
	guard   *guard.Command
	watched bool
	why     string
}

// New returns a model with no pods.
func New() *Model {
	m := &Model{Sim: engine.New(), pods: map[string]*podState{}, crashed: map[string]bool{}}
	m.Services = m.endpoints

	return m
}

func (m *Model) lock() (unlock func()) {
	m.mu.Lock()
	return m.mu.Unlock
}

// Counted is the way in on which the kit sees the operator's writes.
func (m *Model) Counted(outside testkit.Outside) engine.Network {
	return engine.Network{Sim: m.Sim, Writes: engine.Writes(outside)}
}

// Run gives the pod's main container a turn.
func (m *Model) Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waiting string) {
	defer m.lock()()

	m.objects.Store(&objects)

	p := m.pods[pod.Name]
	if p == nil || p.uid != string(pod.UID) {
		p = &podState{uid: string(pod.UID)}
		m.pods[pod.Name] = p
	}

	p.noteOwner(ctx, pod, objects)

	unpullable := func(c corev1.Container) bool { return strings.HasPrefix(c.Image, unknownRegistry) }
	switch {
	case slices.ContainsFunc(pod.Spec.InitContainers, unpullable), unpullable(mainContainer(pod)):
		p.why = "an image cannot be pulled"
		return false, "ImagePullBackOff"
	case m.crashed[pod.Name]:
		p.why = "the test has crashed it"
		return false, crashLoop
	case !p.launched:
		// A script that waits in vain is restarted by its startup probe, and so comes to see new files.
		var err error
		p.container, p.guard, err = describe(ctx, pod, objects, p.lives)
		if err != nil {
			p.why = err.Error()
			return false, "CreateContainerConfigError"
		}
	}

	var err error
	status := m.turn(ctx, pod, objects, p)
	if status.Serving {
		ready, err = probe(mainContainer(pod), p.container)
		status.Note = "its readiness probe fails"
	}

	p.why = status.Note
	if err != nil {
		p.why = err.Error()
	} else if ready {
		p.why = ""
	}

	if status.Exited {
		m.stopContainer(p)
	} else if err != nil || status.Failed {
		return false, crashLoop
	}

	return ready, ""
}

func (m *Model) stopContainer(p *podState) {
	m.Sim.Stop(p.container.ID)
	p.lives = p.lives + 1
	p.stuck = 0
	p.running = false
	p.launched = false
	m.busy = true
}

// Stop ends a pod, and erases what it has kept on no claim.
func (m *Model) Stop(pod *corev1.Pod) {
	defer m.lock()()

	if p := m.pods[pod.Name]; p != nil && p.uid == string(pod.UID) {
		m.stopContainer(p)
		p.why = ""
	}

	for _, volume := range pod.Spec.Volumes {
		m.Erase(ephemeralVolume(pod, volume.Name))
	}
}

// Tick lets time pass.
func (m *Model) Tick() (busy bool) {
	defer m.lock()()

	busy = m.Sim.Tick() || m.busy
	m.busy = false

	return busy
}

// Crash ends a pod's container, and keeps every pod of that name in a crash loop until Revive.
func (m *Model) Crash(pods ...string) {
	defer m.lock()()

	for _, name := range pods {
		m.crashed[name] = true
		m.stopContainer(m.known(name))
	}
}

// Revive lets crashed pods start again.
func (m *Model) Revive(pods ...string) {
	defer m.lock()()

	for _, name := range pods {
		delete(m.crashed, name)
	}
}

// Wipe empties the volumes with a pod's data, and restarts its container.
func (m *Model) Wipe(pod string) {
	defer m.lock()()

	p := m.known(pod)
	for _, dir := range p.container.DataDirs() {
		volume, _ := p.container.VolumeOf(dir)
		m.Erase(volume)
	}

	m.stopContainer(p)
}

// known panics, since a disturbance that missed its pod would let the test pass for nothing.
func (m *Model) known(pod string) *podState {
	if m.pods[pod] == nil {
		panic(fmt.Sprintf("pod %q has never run; these have: %v", pod, slices.Sorted(maps.Keys(m.pods))))
	}

	return m.pods[pod]
}

// Why says what keeps each pod from being ready.
func (m *Model) Why() map[string]string {
	defer m.lock()()

	reasons := map[string]string{}
	for name, p := range m.pods {
		if p.why != "" {
			reasons[name] = p.why
		}
	}

	return reasons
}
