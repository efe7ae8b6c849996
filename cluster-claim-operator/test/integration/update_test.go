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
	w, _ := running(t)
	first := updateOf("first", "{updatedWorkerNum: 5}")
	second := updateOf("second", "{updatedMasterNum: 3}")
	for _, each := range []*update{first, second} {
		w.Must(w.alice.Create(w.ctx, each))
		w.Must(decide(w.ctx, w.bob, each, claimv1.Approved))
	}

	w.Must(w.Restart())
	w.Expect(w.standing(first)).To(Equal("Approved: approved by bob"))
	w.Expect(w.standing(second)).To(HavePrefix(
		"Error: the cluster has changed since this claim was written, last by first"))
	w.Expect(second.Status.CurrentWorkerNum).To(BeEquivalentTo(1))
	w.Expect(second.Labels).To(HaveKeyWithValue(clusterv1.NameLabel, "shop"))
	w.Expect(w.manager().Status).To(And(HaveField("MasterNum", int32(1)), HaveField("WorkerNum", int32(5))))

	back := updateOf("back", "{updatedWorkerNum: 1}")
	w.ask(back)
	w.approve(back)
	w.Expect(w.standing(second)).To(HavePrefix("Error"), "although the counts are as it saw them")
	w.Expect(w.manager().Spec.WorkerNum).To(BeEquivalentTo(1), "and the first is not applied again")
}

func TestAnUndecidedUpdateEndsWithItsClusterAndFitsNoOther(t *testing.T) {
	w, _ := running(t)
	grow := updateOf("grow", "{updatedWorkerNum: 2}")
	w.ask(grow)
	w.Must(w.alice.Delete(w.ctx, w.manager()))
	w.Expect(w.standing(grow)).To(HavePrefix("Error: Cluster not found"))
	w.Put(managerOf())
	w.approve(grow)
	w.Expect(w.standing(grow)).To(HavePrefix("Error: the cluster has changed"))
}

func TestAnUpdateWaitsForRoomInTheQuota(t *testing.T) {
	w, _ := running(t)
	grow := updateOf("grow", "{updatedWorkerNum: 5}")
	w.Put(policyOf("quota", "{quota: {nodes: 5}}"))
	w.ask(grow)
	w.approve(grow)
	w.Read("grow", grow)
	w.Expect(testkit.Condition(grow, component.ConditionStalled)).To(HavePrefix("True QuotaExceeded"))
	w.Expect(w.standing(grow)).To(HavePrefix("Approved: approved by bob, but policy quota allows 5 nodes"))
	w.Put(policyOf("quota", "{quota: {nodes: 6}}"))
	w.Expect(w.Settled().Status.Nodes).To(BeEquivalentTo(6))
}

func TestATightenedPolicyLetsAClusterShrinkAndUpgradeTowardsIt(t *testing.T) {
	w, _ := running(t, "{spec: {workerNum: 3}}")
	w.Put(policyOf("newer", "{allow: {versions: [v1.35, v1.36]}}"))

	w.change("{updatedWorkerNum: 2}")
	w.change("{updatedVersion: v1.34.0}")
	w.change("{updatedVersion: v1.35.0}")

	w.Expect(w.manager().Status).To(And(HaveField("WorkerNum", int32(2)), HaveField("Version", "v1.35.0")))
}

func TestAClaimIsReadyOnlyOnceItsClusterIs(t *testing.T) {
	w := newWorld(t)

	for _, asked := range []component.Resource{claimOf(), updateOf("grow", "{updatedWorkerNum: 2}")} {
		w.Model.stuck.Store(true)
		w.ask(asked)
		w.approve(asked)
		w.Read(asked.GetName(), asked)
		w.Expect(testkit.Condition(asked, component.ConditionReady)).To(HavePrefix("False ClusterNotReady"))

		w.Model.stuck.Store(false)
		w.Must(w.Settle())
		w.Read(asked.GetName(), asked)
		w.Expect(testkit.Condition(asked, component.ConditionReady)).To(HavePrefix("True"))
	}
}
