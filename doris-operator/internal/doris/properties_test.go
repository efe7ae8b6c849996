package doris

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"
)

// clustersPerCheck is high because, for any one type of step, few arbitrary clusters call for it.
const clustersPerCheck = 30

// forAllClusters checks a property on many arbitrary clusters. The property reports whether it applied to the
// cluster, and the test fails if it applied to none.
func forAllClusters(t *testing.T, property func(g *WithT, cluster Cluster) (applied bool)) {
	t.Helper()

	timesApplied := 0

	rapid.Check(t, func(t *rapid.T) {
		for range clustersPerCheck {
			applied := property(NewWithT(t), arbitraryCluster(t))
			if applied {
				timesApplied++
			}
		}
	})

	NewWithT(t).Expect(timesApplied).To(BeNumerically(">", 0))
}

// restartedBy returns the members whose pods a decision deletes.
func (c Cluster) restartedBy(decision Decision) []member {
	if decision.Step == nil || decision.Step.Verb != RestartPods {
		return nil
	}

	return c.membersWhere(func(m member) bool {
		return m.pod != nil && slices.Contains(decision.Step.Pods, m.pod.UID)
	})
}

// namedIn returns the members whose nodes a statement names.
func (c Cluster) namedIn(statement string) []member {
	return c.membersWhere(func(m member) bool {
		return m.node != nil && strings.Contains(statement, `"`+m.node.Host+":")
	})
}

// restartedWithoutConsent returns the members that a rollout restarts next, if the user has not accepted data loss.
func restartedWithoutConsent(cluster Cluster) []member {
	cluster.Consented = false
	decision := decideAfterRecords(withBalancingPaused(cluster), Rollout)

	return cluster.restartedBy(decision)
}

func TestARolloutErasesNothingWithoutConsent(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		restarted := restartedWithoutConsent(cluster)
		if len(restarted) == 0 {
			return false
		}

		g.Expect(restarted).To(HaveLen(1))
		g.Expect(restarted[0].pod.Outdated).To(BeTrue())
		g.Expect(restarted[0].pod.Ephemeral).To(BeFalse())

		return true
	})
}

func TestARolloutStopsAServingNodeOnlyWhileAllOthersServe(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		restarted := restartedWithoutConsent(cluster)
		if len(restarted) == 0 {
			return false
		}

		next := restarted[0]
		if !next.pod.Ready && !next.alive() {
			return false
		}

		g.Expect(cluster.Survey.ClusterID).To(Equal(cluster.Intent.ClusterID))
		g.Expect(cluster.Survey.InOtherCluster).To(BeEmpty())

		for _, other := range cluster.membersWhere(member.wanted) {
			g.Expect(other.ready()).To(BeTrue(), other.name())
			g.Expect(other.alive()).To(BeTrue(), other.name())
			g.Expect(other.node.Decommissioning).To(BeFalse(), other.name())

			backendBeforeFE := other.group.Role == BE && next.group.Role == FE
			anyBeforeMaster := next.node.Master && other.name() != next.name()

			if backendBeforeFE || anyBeforeMaster {
				g.Expect(other.pod.Outdated).To(BeFalse(), "%s goes before %s", other.name(), next.name())
			}
		}

		return true
	})
}

func TestAServingBackendIsRestartedOnlyIfEveryTabletAtRiskIsListedAsBroken(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		restarted := restartedWithoutConsent(cluster)
		if len(restarted) == 0 {
			return false
		}

		if next := restarted[0]; next.group.Role != BE || !next.alive() {
			return false
		}

		health := cluster.Survey.Health
		g.Expect(health).NotTo(BeNil())
		g.Expect(health.AtRiskIDs).To(HaveLen(int(health.AtRisk)))

		for id := range health.AtRiskIDs {
			g.Expect(cluster.BrokenTablets).To(ContainElement(id))
		}

		return true
	})
}

// afterStep returns the cluster as it is once Kubernetes and Doris have carried out a rollout's step. Pods and
// nodes are changed in place.
func afterStep(cluster Cluster, decision Decision) Cluster {
	step := decision.Step

	switch step.Verb {
	case Record:
		cluster.Intent = step.Intent
	case SetConfig:
		// The statement ends in ("KEY" = "VALUE").
		parts := strings.Split(step.Statement, `"`)
		key := parts[1]
		value := parts[3]

		// The Intent may share the map.
		cluster.Survey.Balancing = maps.Clone(cluster.Survey.Balancing)
		cluster.Survey.Balancing[key] = value
	default:
		for _, m := range cluster.restartedBy(decision) {
			m.group.Pods[m.ordinal] = Pod{UID: m.pod.UID + "-new", Ready: true}
			m.node.Started += "-later"
		}
	}

	return cluster
}

func TestARolloutRestartsEachOutdatedPodOnceAndRestoresBalancing(t *testing.T) {
	const maxSteps = 50

	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)

		frontends := rapid.IntRange(1, 5).Draw(t, "FEs")
		backends := rapid.IntRange(0, 5).Draw(t, "BEs")
		cluster := healthyCluster(frontends, backends)

		setting := rapid.SampledFrom([]string{"true", "false"})
		originalBalancing := map[string]string{
			"disable_balance":          setting.Draw(t, "balance"),
			"disable_colocate_balance": setting.Draw(t, "colocate"),
		}
		cluster.Survey.Balancing = maps.Clone(originalBalancing)

		var outdated []string

		for _, m := range cluster.members() {
			if rapid.Bool().Draw(t, m.name()) {
				m.group.Pods[m.ordinal] = Pod{UID: m.name(), Ready: true, Outdated: true}
				outdated = append(outdated, m.name())
			}
		}

		var restarted []string

		for steps := 0; ; steps++ {
			decision := Rollout(cluster)
			if decision.Done() {
				break
			}

			g.Expect(decision.Step).NotTo(BeNil(), decision.Message)
			g.Expect(steps).To(BeNumerically("<", maxSteps))

			for _, m := range cluster.restartedBy(decision) {
				g.Expect(cluster.Survey.Balancing).To(HaveEach("true"))
				restarted = append(restarted, m.name())
			}

			cluster = afterStep(cluster, decision)
		}

		g.Expect(restarted).To(ConsistOf(outdated))
		g.Expect(cluster.Survey.Balancing).To(Equal(originalBalancing))
		g.Expect(cluster.Intent.Balancing).To(BeNil())
	})
}

func TestAScaleInTouchesOnlySurplusNodesOfItsOwnCluster(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		decision := decideAfterRecords(cluster, ScaleIn)
		if decision.Step == nil {
			return false
		}

		g.Expect(cluster.Survey.ClusterID).To(Equal(cluster.Intent.ClusterID))
		g.Expect(cluster.Survey.InOtherCluster).To(BeEmpty())
		g.Expect(decision.Step.Statement).NotTo(ContainSubstring("DROPP"), "Doris drops a BE once it is empty")

		touched := slices.Concat(cluster.namedIn(decision.Step.Statement), cluster.restartedBy(decision))
		g.Expect(touched).NotTo(BeEmpty())

		for _, m := range touched {
			g.Expect(m.wanted()).To(BeFalse(), m.name())
		}

		return true
	})
}

func TestALiveFollowerIsDroppedOnlyWhileAllAreAliveAndNeverTheMaster(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		step := decideAfterRecords(cluster, ScaleIn).Step
		if step == nil || step.Verb != Drop {
			return false
		}

		dropped := cluster.namedIn(step.Statement)
		g.Expect(dropped).To(HaveLen(1))
		g.Expect(dropped[0].node.Master).To(BeFalse())

		if !dropped[0].node.Follower || !dropped[0].alive() {
			return false
		}

		deadFollowers := cluster.membersWhere(func(m member) bool { return m.node.Follower && !m.alive() })
		g.Expect(deadFollowers).To(BeEmpty())

		return true
	})
}

func TestBackendsAreDecommissionedOnlyWhileThoseThatStayAreAlive(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		step := decideAfterRecords(cluster, ScaleIn).Step
		if step == nil || step.Verb != Decommission {
			return false
		}

		staying := cluster.membersWhere(func(m member) bool {
			return m.group.Role == BE && m.wanted() && !m.node.Decommissioning
		})
		g.Expect(staying).NotTo(BeEmpty())

		for _, backend := range staying {
			g.Expect(backend.alive()).To(BeTrue(), backend.name())
		}

		return true
	})
}

// Doris lists every node of an arbitrary cluster, or cannot be asked. So no StatefulSet may shrink.
func TestNoPodIsRemovedWhileDorisMayListItsNode(t *testing.T) {
	forAllClusters(t, func(g *WithT, cluster Cluster) bool {
		if step := UpdateIntent(cluster).Step; step != nil {
			g.Expect(step.Intent.Sizes).To(Equal(cluster.Intent.Sizes))
			g.Expect(step.Intent.Founding).To(BeFalse())
		}

		return cluster.anyMember(func(m member) bool { return !m.wanted() })
	})
}
