package integration_test

import (
	"testing"

	. "github.com/onsi/gomega"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestOfTwoUpdatesApprovedWhileNoControllerRanExactlyOneApplies(t *testing.T) {
	w, _ := newRunningWorld(t)
	first := updateOf("first", "{updatedWorkerNum: 5}")
	second := updateOf("second", "{updatedMasterNum: 3}")

	for _, claim := range []*updateClaim{first, second} {
		w.Must(w.alice.Create(w.ctx, claim))
		w.Must(w.decide(w.bob, claim, claimv1.Approved))
	}

	w.Must(w.Restart())

	w.Expect(w.settledPhase(first)).To(Equal("Approved: approved by bob"))
	w.Expect(w.settledPhase(second)).
		To(HavePrefix("Error: the cluster has changed since this claim was written, last by first"))
	w.Expect(second.Status.CurrentWorkerNum).To(BeEquivalentTo(1))
	w.Expect(second.Labels).To(HaveKeyWithValue(clusterv1.NameLabel, "shop"))
	w.Expect(w.manager().Status).To(And(HaveField("MasterNum", int32(1)), HaveField("WorkerNum", int32(5))))

	back := updateOf("back", "{updatedWorkerNum: 1}")
	w.ask(back)
	w.approve(back)

	w.Expect(w.settledPhase(second)).To(HavePrefix("Error"), "although the counts are again as it saw them")
	w.Expect(w.manager().Spec.WorkerNum).To(BeEquivalentTo(1), "the first is not applied again")
}

func TestAnUndecidedUpdateEndsWithItsClusterAndFitsNoOther(t *testing.T) {
	w, _ := newRunningWorld(t)
	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)

	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Expect(w.settledPhase(grow)).To(HavePrefix("Error: Cluster not found"))

	w.Put(managerOf())
	w.approve(grow)
	w.Expect(w.settledPhase(grow)).To(HavePrefix("Error: the cluster has changed"))
}

func TestAnUpdateWaitsForRoomInTheQuota(t *testing.T) {
	w, _ := newRunningWorld(t)
	w.Put(policyOf("quota", "{quota: {nodes: 5}}"))

	grow := updateOf("grow", "{updatedWorkerNum: 5}")
	w.ask(grow)
	w.approve(grow)
	w.Read("grow", grow)

	w.Expect(testkit.Condition(grow, component.ConditionStalled)).To(HavePrefix("True QuotaExceeded"))
	w.Expect(w.settledPhase(grow)).To(HavePrefix("Approved: approved by bob, but policy quota allows 5 nodes"))

	w.Put(policyOf("quota", "{quota: {nodes: 6}}"))

	// The kit's own resource is a policy that selects every namespace, so it counts the cluster's nodes.
	w.Expect(w.Settled().Status.Nodes).To(BeEquivalentTo(6))
}

func TestATightenedPolicyLetsAClusterShrinkAndUpgradeTowardsIt(t *testing.T) {
	w, _ := newRunningWorld(t, "{spec: {workerNum: 3}}")
	w.Put(policyOf("newer", "{allow: {versions: [v1.35, v1.36]}}"))

	w.update("{updatedWorkerNum: 2}")
	w.update("{updatedVersion: v1.34.0}")
	w.update("{updatedVersion: v1.35.0}")

	w.Expect(w.manager().Status).To(And(HaveField("WorkerNum", int32(2)), HaveField("Version", "v1.35.0")))
}
