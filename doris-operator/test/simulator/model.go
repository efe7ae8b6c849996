package simulator

import (
	"context"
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
	// Unpullable is an image that the kubelet cannot pull. Neither can it pull any other image of that registry.
	Unpullable = unknownRegistry + "doris:0"

	unknownRegistry = "example.invalid/"
	crashLoop       = "CrashLoopBackOff"
)

// Model runs the main container of each pod in the simulator. It implements testkit.Model and testkit.Actor.
type Model struct {
	*engine.Sim

	// DefaultImageType is the spec.imageType that FoundationDB's CRD fills in. That has been "unified" since version 2
	// of its operator, and is nothing in the versions that lack the field.
	// Source: foundationdbcluster_types.go of FoundationDB's operator.
	DefaultImageType string

	// objects reads the API server's objects as of the last turn. It is not guarded by mu, because the engine reads
	// it while a method of the Model holds mu.
	objects atomic.Pointer[client.Reader]

	// mu guards the fields below.
	mu sync.Mutex
	// pods are indexed by name. A pod stays here after it has stopped, so that a test can still wipe its volumes.
	pods map[string]*podState
	// crashed holds the names of the pods that a test keeps in a crash loop.
	crashed map[string]bool
	// busy is true if the model has changed something since the last tick.
	busy bool

	tolerated []engine.HarmKind
	// failures are the errors that were passed to Must.
	failures []error

	// foundationDBAvailable is nil until a test calls PlayFoundationDB.
	foundationDBAvailable *bool
}

// podState is what the model knows about one pod.
type podState struct {
	uid string
	// owner is the resource that controls the pod's StatefulSet.
	owner *metav1.OwnerReference
	// unreadyReason says why the pod is not ready.
	unreadyReason string

	container engine.Container
	// restarts counts how often the container has been stopped.
	restarts int
	// running is true once the container has had a turn.
	running bool
	// launched is true once its entry point has started Doris.
	launched bool

	// guard holds the guard's arguments. It is nil if the pod has no guard.
	guard *guard.Command
	// startedEmpty is true while the guard restrains an FE that had no metadata when its container started.
	startedEmpty bool
	// turnsOnDroppedMetadata counts the turns for which an FE has hung on the metadata of an FE that was dropped.
	turnsOnDroppedMetadata int
}

// New returns a model with no pods.
func New() *Model {
	model := &Model{Sim: engine.New(), pods: map[string]*podState{}, crashed: map[string]bool{}}
	model.Services = model.serviceEndpoints

	return model
}

// Counted returns a network on which the test kit sees the operator's writes, and can inject faults into them.
func (m *Model) Counted(outside testkit.Outside) engine.Network {
	return engine.Network{Sim: m.Sim, Writes: engine.Writes(outside)}
}

// Run gives the pod's main container a turn. If the container cannot run, waitingReason is the reason that a kubelet
// would report.
func (m *Model) Run(ctx context.Context, pod *corev1.Pod, objects client.Reader) (ready bool, waitingReason string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.objects.Store(&objects)

	state := m.stateOf(pod)
	if state == nil {
		state = &podState{uid: string(pod.UID)}
		m.pods[pod.Name] = state
	}

	if state.owner == nil {
		state.owner = resourceOf(ctx, pod, objects)
	}

	if hasUnpullableImage(pod) {
		state.unreadyReason = "an image cannot be pulled"
		return false, "ImagePullBackOff"
	}

	if m.crashed[pod.Name] {
		state.unreadyReason = "the test has crashed it"
		return false, crashLoop
	}

	// The container is set up again on every turn until Doris is launched. In a real pod, the startup probe restarts
	// an entry point that waits in vain, which then sees the new files.
	if !state.launched {
		if err := state.setUpContainer(ctx, pod, objects); err != nil {
			state.unreadyReason = err.Error()
			return false, "CreateContainerConfigError"
		}
	}

	status := m.runContainer(ctx, pod, objects, state)

	return m.applyStatus(pod, state, status)
}

// stateOf returns the state of this very pod. It returns nil if the pod has not run, even if an earlier pod with the
// same name has.
func (m *Model) stateOf(pod *corev1.Pod) *podState {
	state := m.pods[pod.Name]
	if state == nil || state.uid != string(pod.UID) {
		return nil
	}

	return state
}

func hasUnpullableImage(pod *corev1.Pod) bool {
	isUnpullable := func(container corev1.Container) bool { return strings.HasPrefix(container.Image, unknownRegistry) }

	return slices.ContainsFunc(pod.Spec.InitContainers, isUnpullable) || isUnpullable(mainContainer(pod))
}

func (p *podState) setUpContainer(ctx context.Context, pod *corev1.Pod, objects client.Reader) error {
	var err error

	p.container, p.guard, err = describeContainer(ctx, pod, objects, p.restarts)

	return err
}

// applyStatus does what a kubelet does after a container's turn, and returns the results of Run.
func (m *Model) applyStatus(pod *corev1.Pod, state *podState, status engine.Status) (ready bool, waitingReason string) {
	if status.Serving {
		return state.applyProbes(mainContainer(pod))
	}

	state.unreadyReason = status.Note

	if status.Exited {
		m.stopContainer(state)
		return false, ""
	}

	if status.Failed {
		return false, crashLoop
	}

	return false, ""
}

// applyProbes runs the probes of a container in which Doris serves, and returns the results of Run.
func (p *podState) applyProbes(spec corev1.Container) (ready bool, waitingReason string) {
	passes := func(probe *corev1.Probe) bool { return probePasses(probe, spec, p.container) }

	switch {
	case !passes(spec.StartupProbe) || !passes(spec.LivenessProbe):
		p.unreadyReason = "its startup or liveness probe fails"
		return false, crashLoop
	case !passes(spec.ReadinessProbe):
		p.unreadyReason = "its readiness probe fails"
		return false, ""
	default:
		p.unreadyReason = ""
		return true, ""
	}
}

// stopContainer ends a pod's container. The pod's next turn starts a new one.
func (m *Model) stopContainer(state *podState) {
	m.Sim.Stop(state.container.ID)

	state.restarts++
	state.running = false
	state.launched = false
	state.turnsOnDroppedMetadata = 0

	m.busy = true
}

// Stop ends a pod, and erases all its data that is on no claim.
func (m *Model) Stop(pod *corev1.Pod) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if state := m.stateOf(pod); state != nil {
		m.stopContainer(state)
		state.unreadyReason = ""
	}

	for _, volume := range pod.Spec.Volumes {
		m.Erase(ephemeralVolumeID(pod, volume.Name))
	}
}

// Tick lets one unit of time pass. It reports whether anything has changed, or is going to change without help.
func (m *Model) Tick() bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	engineIsBusy := m.Sim.Tick()
	modelIsBusy := m.busy
	m.busy = false

	return engineIsBusy || modelIsBusy
}

// UnreadyReasons returns, for each pod that is not ready, the reason why it is not.
func (m *Model) UnreadyReasons() map[string]string {
	m.mu.Lock()
	defer m.mu.Unlock()

	reasons := map[string]string{}

	for name, state := range m.pods {
		if state.unreadyReason != "" {
			reasons[name] = state.unreadyReason
		}
	}

	return reasons
}
