package simulator

import (
	"context"
	"errors"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/guard"
	"github.com/quartet-operators/quartet/doris-operator/internal/guardcontract"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// This file plays doris-guard. The decisions are those of the real package guard, and only the I/O is simulated.

// startupProbeTurns is how long a startup probe lets an FE hang on the metadata of an FE that was dropped.
const startupProbeTurns = 4

// parseGuardCommand returns the guard's arguments, or nil if the container's command does not begin with the guard.
func parseGuardCommand(pod *corev1.Pod, command []string) (*guard.Command, error) {
	prefix := []string{guardcontract.RunMount + guardcontract.Program, "run"}
	if len(command) < len(prefix) || !slices.Equal(command[:len(prefix)], prefix) {
		return nil, nil
	}

	if !isGuardInstalled(pod) {
		return nil, errors.New("no init container installs the guard")
	}

	parsed, err := guard.ParseCommand(command[len(prefix):])
	if err != nil {
		return nil, err
	}

	return &parsed, nil
}

// isGuardInstalled reports whether an init container copies the guard to the volume from which the main container
// runs it.
func isGuardInstalled(pod *corev1.Pod) bool {
	for _, mount := range mainContainer(pod).VolumeMounts {
		if mount.MountPath != guardcontract.RunMount {
			continue
		}

		for _, initContainer := range pod.Spec.InitContainers {
			if installsGuard(initContainer, mount.Name) {
				return true
			}
		}
	}

	return false
}

func installsGuard(container corev1.Container, volumeName string) bool {
	command := slices.Concat(container.Command, container.Args)

	for _, mount := range container.VolumeMounts {
		installCommand := []string{guardcontract.Program, "install", mount.MountPath}
		if mount.Name == volumeName && slices.Equal(command, installCommand) {
			return true
		}
	}

	return false
}

// runContainer gives the entry point a turn, behind the guard if the pod has one.
func (m *Model) runContainer(
	ctx context.Context, pod *corev1.Pod, objects client.Reader, state *podState,
) engine.Status {
	if !state.running && state.guard != nil {
		m.prepareMetadata(state)
	}

	state.running = true
	state.container.RoleFileLinked = state.guard != nil && state.guard.MetaDir != guard.DefaultMetaDir

	foundFile := orderIn(state.container.Files, guardcontract.FoundFile)

	if state.startedEmpty && state.guard.IsDisaggregated() {
		admission := m.tryAdmission(state.container, foundFile)
		if !admission.Start {
			return engine.Status{Note: admission.Reason}
		}

		state.startedEmpty = false
	}

	status := m.Sim.Run(state.container)

	if status.Launch != nil {
		if state.startedEmpty && guard.ClassifyLaunch(status.Launch, foundFile) == guard.ForbiddenFounding {
			status.Note = "the guard keeps it from founding a cluster: " + status.Note
			return status
		}

		m.Launch(state.container.ID)
		state.launched = true

		return status
	}

	// The guard sets a dropped FE's metadata aside only when the container starts. So the FE hangs until its startup
	// probe restarts it.
	if !status.Serving && m.hasDroppedMetadata(ctx, pod, objects, state) {
		state.turnsOnDroppedMetadata++
		m.busy = true

		if state.turnsOnDroppedMetadata >= startupProbeTurns {
			status.Exited = true
		}
	}

	return status
}

// orderIn returns the contents of one of the operator's files for the guard.
func orderIn(files map[string]string, name string) string {
	return files[path.Join(guardcontract.OrderMount, name)]
}

// guardPlan returns what the guard would decide if the container started with these mounted files.
func (m *Model) guardPlan(state *podState, files map[string]string) guard.Plan {
	roleFile := m.RoleFile(state.container, state.guard.MetaDir)

	return guard.Decide(roleFile, orderIn(files, guardcontract.DroppedFile))
}

// prepareMetadata stands for Guard.Prepare.
func (m *Model) prepareMetadata(state *podState) {
	plan := m.guardPlan(state, state.container.Files)
	state.startedEmpty = plan.Empty

	if plan.DroppedName != "" {
		m.SetAside(state.container, state.guard.MetaDir)
	}
}

// hasDroppedMetadata reports whether the guard would set the FE's metadata aside if the container started now.
func (m *Model) hasDroppedMetadata(ctx context.Context, pod *corev1.Pod, objects client.Reader, state *podState) bool {
	if state.guard == nil {
		return false
	}

	plan := m.guardPlan(state, mountedFiles(ctx, pod, objects))

	return plan.DroppedName != ""
}

// tryAdmission stands for one round of Guard.AwaitAdmission. Like the guard, it takes a failed query for a cluster
// without a master.
func (m *Model) tryAdmission(container engine.Container, foundFile string) guard.Admission {
	frontends, _ := m.QueryAs(container, "SHOW FRONTENDS")

	self := guard.Self{Pod: container.Pod, IP: container.IP}

	admission := guard.Admit(self, frontends, foundFile)
	if admission.Statement != "" {
		_, _ = m.QueryAs(container, admission.Statement)
	}

	return admission
}
