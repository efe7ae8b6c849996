package integration_test

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// These tests take a safeguard out of the operator, to show that the simulator notices the harm.

// defineWithoutDecommissioning returns an operator that shrinks a StatefulSet as soon as the spec asks for it.
func defineWithoutDecommissioning(m *model, outside testkit.Outside) classicDefinition {
	definition := defineClassic(m, outside)

	i := slices.Index(definition.Registry.Names(), "groups")
	groups := definition.Registry[i].(component.Component[doriscluster.State])

	groups.Render = func(state doriscluster.State) ([]runtime.ApplyConfiguration, error) {
		// For a plan, the operator renders the size in the spec and not the recorded size.
		state.Mode = component.Planning

		return state.RenderGroups()
	}

	definition.Registry[i] = groups

	return definition
}

func TestWithoutDecommissioningTheSuiteFails(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 6}))

	w.Define = defineWithoutDecommissioning
	w.Expect(w.Restart()).To(Succeed())

	w.edit("{beSpec: {replicas: 3}}")

	w.Expect(w.Settle()).To(MatchError(ContainSubstring(string(engine.TabletLost))))
}

func TestWithoutTheGuardTheSuiteFails(t *testing.T) {
	t.Parallel()

	w := startCluster(t, newCluster(replicas{fe: 3}))
	w.suspend()

	// The command ends with the image's entry point. Everything before that is the guard.
	set := w.statefulSet("db-fe")
	frontend := &set.Spec.Template.Spec.Containers[0]
	entryPoint := frontend.Command[len(frontend.Command)-1]
	frontend.Command = []string{entryPoint}

	w.apply(set)
	w.deletePod("db-fe-0")
	w.settle()

	w.Model.Crash("db-fe-1", "db-fe-2")
	w.Model.Wipe("db-fe-0")

	w.Expect(w.Settle()).To(MatchError(ContainSubstring(string(engine.SecondCluster))))
}
