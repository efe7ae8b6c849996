package etcd_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// killOperator kills the operator, which must have been in the middle of a change.
func (c *cluster) killOperator(ctx context.Context) {
	GinkgoHelper()
	pod := &operator.Pods(ctx, api)[0]
	kind.Kill(ctx, pod, "operator")
	Expect(c.condition(druid.ConditionReconciling)(ctx)).To(HavePrefix("True"))

	// A new pod has no crash-loop back-off to sit out.
	Expect(api.Delete(ctx, pod)).To(Succeed())
}

var _ = Describe("Outages", Serial, func() {
	It("finishes a change after the operator is killed in the middle of it", func(ctx SpecContext) {
		c := create(ctx)
		order := c.restarts(ctx, func() {
			c.change(ctx, "killing the operator during a rollout", func() {
				old := c.uids(ctx, "Pod")
				c.edit(ctx, quota("300Mi"))
				Eventually(ctx, c.uids).WithArguments("Pod").WithPolling(50 * time.Millisecond).ShouldNot(Equal(old))
				c.killOperator(ctx)
			})
		})

		Expect(order).To(ConsistOf(c.podName(0), c.podName(1), c.podName(2)))

		c.change(ctx, "killing the operator while a learner joins", func() {
			c.scale(ctx, 5)
			c.awaitMembers(ctx, aLearner)
			c.killOperator(ctx)
		})

		c.verify(ctx)
	})

	It("serves while the leader's node is down, and takes the member back", func(ctx SpecContext) {
		// This example puts each member on a node of its own.
		etcd := example("etcd-production.yaml")
		c := newCluster(ctx, etcd.Name)
		c.submit(ctx, etcd)
		c.startTraffic(ctx)
		members := c.memberIDs(ctx)
		c.elect(ctx, 1)
		node := c.pod(ctx, c.podName(1)).Spec.NodeName

		var startNode func(context.Context)
		c.keepsServing(ctx, "stopping "+node, func() {
			startNode = kind.StopNode(ctx, node)
			Eventually(ctx, func() int32 { return c.get(ctx).Status.ReadyReplicas }).Should(BeEquivalentTo(2))
			kind.Run(ctx, "kubectl", "wait", "node", node, "--for", "condition=Ready=Unknown", "--timeout", "3m")
			Expect(c.condition(druid.ConditionReady)(ctx)).To(HavePrefix("True Quorate"))
			Expect(c.condition(druid.ConditionAllMembersReady)(ctx)).To(HavePrefix("False"))
		})

		c.change(ctx, "starting it again", func() { startNode(ctx) })
		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})

	It("restarts members with neither the operator nor the API server", func(ctx SpecContext) {
		c := create(ctx)
		members := c.memberIDs(ctx)
		pods := c.pods(ctx)

		var startOperator, startAPIServer func(context.Context)
		c.keepsServing(ctx, "stopping the operator and the API server", func() {
			startOperator = operator.Stop(ctx, api)
			startAPIServer = kind.StopAPIServer(ctx)
		})

		By("killing every member")

		for _, pod := range pods {
			kind.Kill(ctx, &pod, "etcd")
		}

		for ordinal := range pods {
			Eventually(ctx, c.memberStatus).WithArguments(ordinal).Should(HaveField("Leader", Not(BeZero())))
		}

		c.awaitWrites(ctx)

		c.change(ctx, "starting the API server and the operator", func() {
			startAPIServer(ctx)
			startOperator(ctx)
		})

		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})
})
