package doris

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

// clustersPerCheck is high because few clusters are due for any one step.
const clustersPerCheck = 30

// forAllClusters also fails if the property has applied to none.
func forAllClusters(t *testing.T, property func(g *WithT, c Cluster) (applied bool)) {
	t.Helper()

	applied := 0
	rapid.Check(t, func(t *rapid.T) {
		for range clustersPerCheck {
			if property(NewWithT(t), arbitraryCluster(t)) {
				applied++
			}
		}
	})

	NewWithT(t).Expect(applied).To(BeNumerically(">", 0))
}

// paused is in mid-rollout, so that the next step is a restart.
func paused(c Cluster) Cluster {
	c.Survey.Balancing = map[string]string{"disable_balance": "true"}
	c.Intent.Balancing = map[string]string{"disable_balance": "false"}

	return c
}

func TestARolloutErasesNothingWithoutConsent(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		c.Consented = false

		restarted := c.restarted(afterRecords(paused(c), Rollout))
		for _, m := range restarted {
			g.Expect(restarted).To(HaveLen(1))
			g.Expect(m.pod.Outdated).To(BeTrue())
			g.Expect(m.pod.Ephemeral).To(BeFalse())
		}

		return len(restarted) > 0
	})
}

func TestARolloutStopsAServingNodeOnlyWhileAllOthersServe(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		c.Consented = false

		restarted := c.restarted(afterRecords(paused(c), Rollout))
		if len(restarted) == 0 || !restarted[0].pod.Ready && !restarted[0].alive() {
			return false
		}

		g.Expect(c.Survey.ClusterID).To(Equal(c.Intent.ClusterID))
		g.Expect(c.Survey.Strays).To(BeEmpty())

		next := restarted[0]
		for _, other := range c.where(member.wanted) {
			g.Expect(other.ready() && other.alive()).To(BeTrue(), other.name())
			g.Expect(other.node.Decommissioning).To(BeFalse(), other.name())

			comesFirst := other.group.Role == BE && next.group.Role == FE || next.node.Master && other.name() != next.name()
			g.Expect(comesFirst && other.pod.Outdated).To(BeFalse(), "%s goes before %s", other.name(), next.name())
		}

		return true
	})
}

func TestAServingBackendIsRestartedOnlyIfEveryTabletAtRiskIsListedAsBroken(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		c.Consented = false

		restarted := c.restarted(afterRecords(paused(c), Rollout))
		if len(restarted) == 0 || restarted[0].group.Role != BE || !restarted[0].alive() {
			return false
		}

		health := c.Survey.Health
		g.Expect(health).NotTo(BeNil())
		g.Expect(health.Named).To(HaveLen(int(health.AtRisk)))

		for id := range health.Named {
			g.Expect(c.BrokenTablets).To(ContainElement(id))
		}

		return true
	})
}

// play takes a step as Kubernetes and Doris would, at once.
func (c *Cluster) play(decision Decision) {
	step := decision.Step
	switch step.Verb {
	case Record:
		c.Intent = step.Intent
	case Configure:
		words := strings.Split(step.Statement, `"`)
		c.Survey.Balancing = maps.Clone(c.Survey.Balancing)
		c.Survey.Balancing[words[1]] = words[3]
	default:
		for _, m := range c.restarted(decision) {
			m.group.Pods[m.ordinal] = Pod{UID: m.pod.UID + "-new", Ready: true}
			m.node.Started += "-later"
		}
	}
}

func TestARolloutRestartsEachOutdatedPodOnceAndPutsBalancingBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		c := healthy(rapid.IntRange(1, 5).Draw(t, "FEs"), rapid.IntRange(0, 5).Draw(t, "BEs"))

		setting := rapid.SampledFrom([]string{"true", "false"})
		c.Survey.Balancing = map[string]string{
			"disable_balance":  setting.Draw(t, "balance"),
			colocateBalanceKey: setting.Draw(t, "colocate"),
		}

		before := maps.Clone(c.Survey.Balancing)

		var outdated, restarted []string
		for _, m := range c.members() {
			if rapid.Bool().Draw(t, m.name()) {
				m.group.Pods[m.ordinal] = Pod{UID: m.name(), Ready: true, Outdated: true}
				outdated = append(outdated, m.name())
			}
		}

		for steps := 0; !Rollout(c).Done(); steps++ {
			decision := Rollout(c)
			g.Expect(decision.Step).NotTo(BeNil(), decision.Message)
			g.Expect(steps).To(BeNumerically("<", 50))

			for _, m := range c.restarted(decision) {
				g.Expect(c.Survey.Balancing).To(HaveEach("true"))
				restarted = append(restarted, m.name())
			}

			c.play(decision)
		}

		g.Expect(restarted).To(ConsistOf(outdated))
		g.Expect(c.Survey.Balancing).To(Equal(before))
		g.Expect(c.Intent.Balancing).To(BeNil())
	})
}

// named are the members whose nodes a statement is about.
func (c Cluster) named(step *Step) []member {
	return c.where(func(m member) bool { return m.node != nil && strings.Contains(step.Statement, `"`+m.node.Host+":") })
}

func TestAScaleInTouchesOnlySurplusNodesOfItsOwnCluster(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		decision := afterRecords(c, ScaleIn)
		if decision.Step == nil {
			return false
		}

		g.Expect(c.Survey.ClusterID).To(Equal(c.Intent.ClusterID))
		g.Expect(c.Survey.Strays).To(BeEmpty())
		g.Expect(decision.Step.Statement).NotTo(ContainSubstring("DROPP"), "Doris drops a BE once it is empty")

		touched := slices.Concat(c.named(decision.Step), c.restarted(decision))
		g.Expect(touched).NotTo(BeEmpty())

		for _, m := range touched {
			g.Expect(m.wanted()).To(BeFalse(), m.name())
		}

		return true
	})
}

func TestALiveFollowerIsDroppedOnlyWhileAllAreAliveAndNeverTheMaster(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		step := afterRecords(c, ScaleIn).Step
		if step == nil || step.Verb != Drop {
			return false
		}

		dropped := c.named(step)
		g.Expect(dropped).To(HaveLen(1))
		g.Expect(dropped[0].node.Master).To(BeFalse())

		if !dropped[0].node.Follower || !dropped[0].alive() {
			return false
		}

		g.Expect(c.where(func(m member) bool { return m.node.Follower && !m.alive() })).To(BeEmpty())

		return true
	})
}

func TestBackendsAreDecommissionedOnlyWhileThoseThatStayAreAlive(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		step := afterRecords(c, ScaleIn).Step
		if step == nil || step.Verb != Decommission {
			return false
		}

		staying := c.where(func(m member) bool { return m.group.Role == BE && m.wanted() && !m.node.Decommissioning })
		g.Expect(staying).NotTo(BeEmpty())

		for _, m := range staying {
			g.Expect(m.alive()).To(BeTrue(), m.name())
		}

		return true
	})
}

// Doris lists every node of an arbitrary cluster.
func TestNoPodGoesWhileDorisMayListItsNode(t *testing.T) {
	forAllClusters(t, func(g *WithT, c Cluster) bool {
		if step := Ledger(c).Step; step != nil {
			g.Expect(step.Intent.Sizes).To(Equal(c.Intent.Sizes))
			g.Expect(step.Intent.Founding).To(BeFalse())
		}

		return c.any(func(m member) bool { return !m.wanted() })
	})
}
