package etcd_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// killOperator kills the operator, and checks that it was in the middle of a change.
func (c *testCluster) killOperator(ctx context.Context) {
	GinkgoHelper()

	pod := &operator.Pods(ctx, api)[0]
	kind.KillContainer(ctx, pod, "operator")
	Expect(c.condition(druid.ConditionReconciling)(ctx)).To(HavePrefix("True"))

	// A new pod starts at once, whereas a restarted container may wait in a crash-loop back-off.
	Expect(api.Delete(ctx, pod)).To(Succeed())
}

var _ = Describe("Outages", Serial, func() {
	It("finishes a change after the operator is killed in the middle of it", func(ctx SpecContext) {
		cluster := createCluster(ctx)

		order := cluster.recordRestarts(ctx, func() {
			cluster.changeWhileServing(ctx, "killing the operator during a rollout", func() {
				old := cluster.uids(ctx, "Pod")
				cluster.edit(ctx, withQuota("300Mi"))
				Eventually(ctx, cluster.uids).WithArguments("Pod").WithPolling(50 * time.Millisecond).
					ShouldNot(Equal(old))
				cluster.killOperator(ctx)
			})
		})

		Expect(order).To(ConsistOf(cluster.podName(0), cluster.podName(1), cluster.podName(2)))

		cluster.changeWhileServing(ctx, "killing the operator while a learner joins", func() {
			cluster.scale(ctx, 5)
			cluster.awaitMembers(ctx, haveLearner)
			cluster.killOperator(ctx)
		})

		cluster.verifyHistory(ctx)
	})

	It("serves while the leader's node is down, and takes the member back", func(ctx SpecContext) {
		// This example puts each member on a node of its own.
		etcd := exampleEtcd("etcd-production.yaml")
		cluster := newCluster(ctx, etcd.Name)
		cluster.createEtcd(ctx, etcd)
		cluster.startTraffic(ctx)

		members := cluster.memberIDs(ctx)
		cluster.makeLeader(ctx, 1)
		node := cluster.pod(ctx, cluster.podName(1)).Spec.NodeName

		var startNode func(context.Context)
		cluster.whileServing(ctx, "stopping "+node, func() {
			startNode = kind.StopNode(ctx, node)
			Eventually(ctx, func() int32 { return cluster.getEtcd(ctx).Status.ReadyReplicas }).Should(BeEquivalentTo(2))
			kind.Run(ctx, "kubectl", "wait", "node", node, "--for", "condition=Ready=Unknown", "--timeout", "3m")

			Expect(cluster.condition(druid.ConditionReady)(ctx)).To(HavePrefix("True Quorate"))
			Expect(cluster.condition(druid.ConditionAllMembersReady)(ctx)).To(HavePrefix("False"))
		})

		cluster.changeWhileServing(ctx, "starting it again", func() { startNode(ctx) })
		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})

	It("restarts members with neither the operator nor the API server", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		members := cluster.memberIDs(ctx)
		pods := cluster.pods(ctx)

		var startOperator, startAPIServer func(context.Context)
		cluster.whileServing(ctx, "stopping the operator and the API server", func() {
			startOperator = operator.Stop(ctx, api)
			startAPIServer = kind.StopAPIServer(ctx)
		})

		By("killing every member")

		for _, pod := range pods {
			kind.KillContainer(ctx, &pod, "etcd")
		}

		for ordinal := range pods {
			Eventually(ctx, cluster.memberStatus).WithArguments(ordinal).Should(HaveField("Leader", Not(BeZero())))
		}

		cluster.awaitWrites(ctx)

		cluster.changeWhileServing(ctx, "starting the API server and the operator", func() {
			startAPIServer(ctx)
			startOperator(ctx)
		})

		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})
})
