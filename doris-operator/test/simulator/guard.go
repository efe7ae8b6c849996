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

// startupTurns is how long a startup probe lets an FE hang on a dropped member's metadata.
const startupTurns = 4

// guardOf returns the guard's arguments, or nil if the command does not begin with it.
func guardOf(pod *corev1.Pod, command []string) (*guard.Command, error) {
	if len(command) < 2 || command[0] != guardcontract.RunMount+guardcontract.Program || command[1] != "run" {
		return nil, nil
	}

	for _, init := range pod.Spec.InitContainers {
		for _, to := range init.VolumeMounts {
			isSame := func(from corev1.VolumeMount) bool {
				return from.Name == to.Name && from.MountPath == guardcontract.RunMount
			}
			if slices.Equal(slices.Concat(init.Command, init.Args), []string{guardcontract.Program, "install", to.MountPath}) && slices.ContainsFunc(mainContainer(pod).VolumeMounts, isSame) {
				parsed, err := guard.ParseCommand(command[2:])
				return &parsed, err
			}
		}
	}

	return nil, errors.New("no init container installs the guard")
}

// turn runs the entry point, under the guard's own decisions if the pod has it.
func (m *Model) turn(ctx context.Context, pod *corev1.Pod, objects client.Reader, p *podState) engine.Status {
	decide := func(files map[string]string) guard.Plan {
		return guard.Decide(m.RoleFile(p.container, p.guard.MetaDir), files[path.Join(guardcontract.OrderMount, guardcontract.DroppedFile)])
	}
	if !p.running && p.guard != nil {
		plan := decide(p.container.Files)
		p.watched = plan.Empty
		if plan.DroppedName != "" {
			m.SetAside(p.container, p.guard.MetaDir)
		}
	}

	p.running = true
	p.container.RoleFileLinked = p.guard != nil && p.guard.MetaDir != guard.DefaultMetaDir

	found := p.container.Files[path.Join(guardcontract.OrderMount, guardcontract.FoundFile)]
	if p.watched && p.guard.IsDisaggregated() {
		if admission := m.admit(p.container, found); !admission.Start {
			return engine.Status{Note: admission.Reason}
		}

		p.watched = false
	}

	status := m.Sim.Run(p.container)
	switch {
	case status.Launch != nil && p.watched && guard.ClassifyLaunch(status.Launch, found) == guard.ForbiddenFounding:
		status.Note = "the guard keeps it from founding a cluster: " + status.Note
	case status.Launch != nil:
		m.Launch(p.container.ID)
		p.launched = true
	case p.guard != nil && !status.Serving && decide(mountedFiles(ctx, pod, objects)).DroppedName != "":
		p.stuck++
		status.Exited = status.Exited || p.stuck >= startupTurns
		m.busy = true
	}

	return status
}

// admit is one round of Guard.AwaitAdmission, which also takes a failure for no answer.
func (m *Model) admit(c engine.Container, found string) guard.Admission {
	frontends, _ := m.QueryAs(c, "SHOW FRONTENDS")

	admission := guard.Admit(guard.Self{Pod: c.Pod, IP: c.IP}, frontends, found)
	if admission.Statement != "" {
		_, _ = m.QueryAs(c, admission.Statement)
	}

	return admission
}
