package quorum_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

func TestCheckUpgrade(t *testing.T) {
	tests := []struct {
		oldest    string
		target    string
		wantError string
	}{
		{oldest: "3.5.32", target: "v3.6.0"},
		{oldest: "3.6.11", target: "v3.7.4-arm64"},
		{oldest: "3.6.9", target: "v3.6.1"},
		{oldest: "3.5.1", target: "latest"},
		{oldest: "", target: "v3.7"},
		{oldest: "3.5.31", target: "v3.6.17", wantError: "needs every member on 3.5.32 or later, and one runs 3.5.31"},
		{oldest: "3.6.10", target: "v3.7", wantError: "needs every member on 3.6.11 or later"},
		{oldest: "3.5.36", target: "v3.7.4", wantError: "go to 3.6 first"},
		{oldest: "3.6.17", target: "v3.5.36", wantError: "3.5 cannot open their data"},
	}

	for _, test := range tests {
		t.Run(test.oldest+" to "+test.target, func(t *testing.T) {
			g := NewWithT(t)

			err := quorum.CheckUpgrade(member.ParseVersion(test.oldest), member.ParseVersion(test.target))

			if test.wantError == "" {
				g.Expect(err).NotTo(HaveOccurred())
			} else {
				g.Expect(err).To(MatchError(ContainSubstring(test.wantError)))
			}
		})
	}
}

func TestEachMinorUpgradeBeginsWithASnapshot(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3, withVersion("3.5.31"))

	sim.editVersion("3.5.36")
	steps := sim.run()
	g.Expect(stepsWithVerb(steps, member.Save)).To(BeEmpty(), "a patch release needs no snapshot")

	for _, version := range []string{"3.6.17", "3.7.4"} {
		sim.editVersion(version)
		steps = sim.run()

		g.Expect(steps[0]).To(Equal("Save 0"))
		g.Expect(stepsWithVerb(steps, quorum.RestartPod)).To(HaveLen(3))
		g.Expect(sim.observe().Oldest().String()).To(Equal(version))
		g.Expect(sim.intent.Snapshotted).To(BeEmpty())
		sim.expectSettled()
	}
}

func TestAnUpgradeWaitsForItsSnapshotInTheStore(t *testing.T) {
	g := NewWithT(t)
	sim := backedUpCluster(t, 3)

	sim.model.CutOffStores(true)
	sim.editVersion("3.7.4")
	steps := sim.run()
	g.Expect(steps).To(BeEmpty())
	g.Expect(sim.rollout()).To(beBlockedWith("skip-spec-update-snapshot"))

	sim.model.CutOffStores(false)
	steps = sim.run()
	g.Expect(stepsWithVerb(steps, quorum.RestartPod)).To(HaveLen(3))
	sim.expectSettled()
}

func TestTheRolloutRefusesAnUpgradeThatTheEditLetThrough(t *testing.T) {
	tests := []struct {
		from string
		to   string
	}{
		{from: "3.5.31", to: "3.6.17"},
		{from: "3.5.36", to: "3.7.4"},
		{from: "3.6.17", to: "3.5.36"},
	}

	for _, test := range tests {
		t.Run(test.from+" to "+test.to, func(t *testing.T) {
			g := NewWithT(t)
			sim := settledCluster(t, 3, withVersion(test.from))

			sim.editVersion(test.to)
			steps := sim.run()

			g.Expect(steps).To(BeEmpty())
			g.Expect(sim.rollout()).To(beBlockedWith("spec.etcd.image"))
		})
	}
}

func TestGoingBackWhileVersionsAreMixed(t *testing.T) {
	g := NewWithT(t)
	sim := settledCluster(t, 3, withVersion("3.5.36"))
	oldRevision := sim.revision

	sim.editVersion("3.6.17")

	for len(stepsWithVerb(sim.steps, quorum.RestartPod)) < 2 {
		sim.round()
	}

	sim.version = "3.5.36"
	sim.revision = oldRevision
	steps := sim.run()

	g.Expect(stepsWithVerb(steps, member.Save)).To(BeEmpty())
	g.Expect(sim.observe().Oldest().String()).To(Equal("3.5.36"))
	sim.expectSettled()
}
