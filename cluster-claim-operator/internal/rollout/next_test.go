package rollout_test

import (
	"fmt"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// missingPatch is the patch number of versions that never start.
const missingPatch = 99

var (
	healthy = rollout.Health{Started: true}
	waiting = outcome.Waiting("Changing", "")
	stuck   = rollout.Health{ControlPlane: waiting}
)

func runningAt(version string) rollout.Cluster {
	var cluster rollout.Cluster
	cluster.Version = version
	cluster.Settings = config.Settings{Registry: "first", ServiceType: corev1.ServiceTypeNodePort}
	cluster.Stages = rollout.Stages{ControlPlane: cluster.DesiredStage(), Rest: cluster.DesiredStage(), Ran: version}

	return cluster
}

func TestEditedSettingsReachAClusterOnlyWithAnUpgradeOrOnRequest(t *testing.T) {
	g := NewWithT(t)
	cluster := runningAt("v1.34.3")
	cluster.Settings = config.Settings{Registry: "second", ServiceType: corev1.ServiceTypeLoadBalancer}

	cluster.MasterNum = 3
	g.Expect(cluster.NextStages(healthy)).To(Equal(cluster.Stages))

	cluster.Version = "v1.34.4"
	upgraded := cluster.NextStages(healthy)
	g.Expect(upgraded.ControlPlane.Settings).To(Equal(&config.Settings{
		Registry:    "second",
		ServiceType: corev1.ServiceTypeNodePort,
	}))

	g.Expect(upgraded.Rest).To(Equal(cluster.Stages.Rest), "the control plane goes first")

	cluster.Version = "v1.34.3"
	cluster.UpdateSettings = true
	g.Expect(cluster.NextStages(healthy).ControlPlane.Settings).To(Equal(&cluster.Settings))
}

func TestCallingAnUpgradeOffRestoresTheSettingsToo(t *testing.T) {
	cluster := runningAt("v1.34.3")
	before := cluster.Stages
	cluster.Settings.Registry = "second"

	cluster.Version = "v1.35.99"
	cluster.Stages = cluster.NextStages(healthy)
	cluster.Version = "v1.34.3"

	NewWithT(t).Expect(cluster.NextStages(stuck)).To(Equal(before))
}

func TestAVersionThatHasStartedIsNotCalledOff(t *testing.T) {
	g := NewWithT(t)
	cluster := runningAt("v1.34.3")
	cluster.Version = "v1.35.0"
	cluster.Stages = cluster.NextStages(healthy)

	cluster.Version = "v1.34.3"
	next := cluster.NextStages(rollout.Health{ControlPlane: waiting, Started: true})

	g.Expect(next.ControlPlane.Version).To(Equal("v1.35.0"))
	g.Expect(next.Ran).To(Equal("v1.35.0"))
}

func TestMachinesOfAnotherEditionAreKeptAsFound(t *testing.T) {
	g := NewWithT(t)
	stage := rollout.Stage{Version: "v1.34.3", Settings: &config.Settings{Edition: config.Edition + 1}}

	manager := &clusterv1.ClusterManager{Spec: clusterv1.Shape{Provider: clusterv1.ProviderAWS}}
	manager.Annotations = rollout.Stages{ControlPlane: stage, Rest: stage}.Annotation()

	cluster := runningAt("v1.34.3")
	cluster.Stages, _ = rollout.StagesOf(manager)

	next := cluster.NextStages(healthy)
	g.Expect(next.ControlPlane.Settings).To(BeNil())
	g.Expect(next.Rest.Settings).To(BeNil())
	g.Expect(cluster.IsRolledOut()).To(BeTrue())
}

// upgrades simulates a cluster whose parts start one at a time, unless their version is missing.
type upgrades struct {
	rollout.Cluster
	// masters and workers are what has last come up.
	masters, workers rollout.Stage
}

func (u *upgrades) pass(t *rapid.T) {
	health := rollout.Health{Started: u.masters.Version == u.Stages.ControlPlane.Version}
	if asjson.Text(u.masters) != asjson.Text(u.Stages.ControlPlane) {
		health.ControlPlane = waiting
	}

	if asjson.Text(u.workers) != asjson.Text(u.Stages.Rest) {
		health.Rest = waiting
	}

	u.Stages = u.NextStages(health)

	controlPlane := version.MustParse(u.Stages.ControlPlane.Version)
	rest := version.MustParse(u.Stages.Rest.Version)
	masters := version.MustParse(u.masters.Version)

	g := NewWithT(t)
	g.Expect(controlPlane.AtLeast(masters)).To(BeTrue(), "no downgrade")
	g.Expect(controlPlane.Minor()).To(BeNumerically("<=", masters.Minor()+1), "no minor is skipped")
	g.Expect(masters.AtLeast(rest)).To(BeTrue(), "the control plane goes first")
	g.Expect(controlPlane.Minor()).To(BeNumerically("<=", rest.Minor()+1), "the rest keeps up")
}

func (u *upgrades) bringUp(part *rollout.Stage, stage rollout.Stage) {
	if version.MustParse(stage.Version).Patch() != missingPatch {
		*part = stage
	}
}

func (u *upgrades) requestVersion(t *rapid.T) {
	minor := rapid.IntRange(31, 37).Draw(t, "minor")
	patch := rapid.SampledFrom([]int{0, 1, missingPatch}).Draw(t, "patch")

	desired := fmt.Sprintf("v1.%d.%d", minor, patch)
	if clusterspec.CheckUpgrade(u.NewestVersionRun(), desired) == nil {
		u.Version = desired
	}
}

func (u *upgrades) editSettings(t *rapid.T) {
	u.Settings.Registry = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "registry")
}

func TestNoSequenceOfUpdatesIsUnsafeOrADeadEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u := &upgrades{Cluster: runningAt("v1.32.0")}
		u.masters = u.Stages.ControlPlane
		u.workers = u.Stages.Rest

		bringUpMasters := func(*rapid.T) { u.bringUp(&u.masters, u.Stages.ControlPlane) }
		bringUpWorkers := func(*rapid.T) { u.bringUp(&u.workers, u.Stages.Rest) }

		t.Repeat(map[string]func(*rapid.T){
			"ask":             u.requestVersion,
			"pass":            u.pass,
			"masters come up": bringUpMasters,
			"workers come up": bringUpWorkers,
			"edit settings":   u.editSettings,
		})

		// Asking for what runs is always allowed, and always ends.
		u.pass(t)

		u.Version = u.NewestVersionRun()
		for _, step := range slices.Repeat([]func(*rapid.T){u.pass, bringUpMasters, bringUpWorkers}, 4) {
			step(t)
		}

		NewWithT(t).Expect(u.IsRolledOut()).To(BeTrue())
		NewWithT(t).Expect(u.workers.Version).To(Equal(u.Version))
	})
}
