package etcd_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func replicas(n int32) func(*druid.EtcdSpec) {
	return func(spec *druid.EtcdSpec) { spec.Replicas = n }
}

func (c *cluster) hibernate(ctx context.Context) {
	GinkgoHelper()
	By("hibernating")
	c.scale(ctx, 0)
	c.settle(ctx)
}

func (c *cluster) wake(ctx context.Context, replicas int) {
	GinkgoHelper()
	By("waking")
	c.scale(ctx, replicas)
	c.settle(ctx)
	c.awaitWrites(ctx)
}

// awaitMembers returns as soon as etcd's member list matches, to catch a change half-way.
func (c *cluster) awaitMembers(ctx context.Context, matcher OmegaMatcher) {
	GinkgoHelper()
	Eventually(ctx, c.members).WithPolling(50 * time.Millisecond).Should(matcher)
}

var aLearner = ContainElement(HaveField("IsLearner", true))

var _ = Describe("Scaling", func() {
	It("hibernates and wakes with the same members: 3, 0, 3", func(ctx SpecContext) {
		c := create(ctx)
		members := c.memberIDs(ctx)
		c.hibernate(ctx)
		c.wake(ctx, 3)
		Expect(c.memberIDs(ctx)).To(Equal(members))
		c.verify(ctx)
	})

	It("grows the one member that it had before hibernating: 0, 1, 0, 3", func(ctx SpecContext) {
		etcd := example("etcd.yaml")
		etcd.Spec.Replicas = 0
		c := newCluster(ctx, etcd.Name)
		c.submit(ctx, etcd)
		c.settle(ctx)

		c.scale(ctx, 1)
		c.startTraffic(ctx)
		founder := c.memberIDs(ctx)[c.podName(0)]
		c.hibernate(ctx)
		c.wake(ctx, 3)
		Expect(c.memberIDs(ctx)).To(HaveKeyWithValue(c.podName(0), founder))
		c.verify(ctx)
	})

	It("shrinks past its leader, and grows onto the old volumes: 5, 3, 5", Label("smoke"), func(ctx SpecContext) {
		c := create(ctx, replicas(5))
		claims := c.uids(ctx, "PersistentVolumeClaim")
		pods := c.uids(ctx, "Pod")
		c.elect(ctx, 4)

		c.change(ctx, "scaling in to 3", func() { c.scale(ctx, 3) })

		c.change(ctx, "scaling out to 5", func() {
			c.scale(ctx, 5)
			c.awaitMembers(ctx, aLearner)
		})

		Expect(c.uids(ctx, "PersistentVolumeClaim")).To(Equal(claims))

		for ordinal := range 3 {
			name := c.podName(ordinal)
			Expect(c.uids(ctx, "Pod")).To(HaveKeyWithValue(name, pods[name]), "scaling restarted a member that stays")
		}

		c.verify(ctx)
	})

	It("follows a change of mind half-way", func(ctx SpecContext) {
		c := create(ctx)
		c.change(ctx, "starting for 5 and turning back to 3", func() {
			c.scale(ctx, 5)
			c.awaitMembers(ctx, aLearner)
			c.edit(ctx, replicas(3))
		})

		c.change(ctx, "starting for 1 and turning back to 3", func() {
			c.scale(ctx, 1)
			c.awaitMembers(ctx, Not(HaveLen(3)))
			c.edit(ctx, replicas(3))
		})

		By("hibernating while a learner joins")
		c.scale(ctx, 5)
		c.awaitMembers(ctx, aLearner)
		c.hibernate(ctx)
		c.wake(ctx, 3)
		c.verify(ctx)
	})
})
