package etcd_test

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func (c *testCluster) hibernate(ctx context.Context) {
	GinkgoHelper()

	By("hibernating")
	c.scale(ctx, 0)
	c.awaitSettled(ctx)
}

func (c *testCluster) wake(ctx context.Context, replicas int) {
	GinkgoHelper()

	By("waking")
	c.scale(ctx, replicas)
	c.awaitSettled(ctx)
	c.awaitWrites(ctx)
}

// awaitMembers returns as soon as etcd's member list matches. It polls often, to catch a change half-way.
func (c *testCluster) awaitMembers(ctx context.Context, matcher OmegaMatcher) {
	GinkgoHelper()

	Eventually(ctx, c.members).WithPolling(50 * time.Millisecond).Should(matcher)
}

var haveLearner = ContainElement(HaveField("IsLearner", true))

var _ = Describe("Scaling", func() {
	It("hibernates and wakes with the same members: 3, 0, 3", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		members := cluster.memberIDs(ctx)

		cluster.hibernate(ctx)
		cluster.wake(ctx, 3)

		Expect(cluster.memberIDs(ctx)).To(Equal(members))

		cluster.verifyHistory(ctx)
	})

	It("grows the one member that it had before hibernating: 0, 1, 0, 3", func(ctx SpecContext) {
		etcd := exampleEtcd("etcd.yaml")
		etcd.Spec.Replicas = 0
		cluster := newCluster(ctx, etcd.Name)
		cluster.createEtcd(ctx, etcd)
		cluster.awaitSettled(ctx)

		cluster.scale(ctx, 1)
		cluster.startTraffic(ctx)
		firstMemberID := cluster.memberIDs(ctx)[cluster.podName(0)]

		cluster.hibernate(ctx)
		cluster.wake(ctx, 3)

		Expect(cluster.memberIDs(ctx)).To(HaveKeyWithValue(cluster.podName(0), firstMemberID))

		cluster.verifyHistory(ctx)
	})

	It("shrinks past its leader, and grows onto the old volumes: 5, 3, 5", Label("smoke"), func(ctx SpecContext) {
		cluster := createCluster(ctx, withReplicas(5))
		claims := cluster.uids(ctx, "PersistentVolumeClaim")
		pods := cluster.uids(ctx, "Pod")
		cluster.makeLeader(ctx, 4)

		cluster.changeWhileServing(ctx, "scaling in to 3", func() { cluster.scale(ctx, 3) })

		cluster.changeWhileServing(ctx, "scaling out to 5", func() {
			cluster.scale(ctx, 5)
			cluster.awaitMembers(ctx, haveLearner)
		})

		Expect(cluster.uids(ctx, "PersistentVolumeClaim")).To(Equal(claims))

		for ordinal := range 3 {
			name := cluster.podName(ordinal)
			Expect(cluster.uids(ctx, "Pod")).
				To(HaveKeyWithValue(name, pods[name]), "scaling restarted a member that stays")
		}

		cluster.verifyHistory(ctx)
	})

	It("follows a change of mind half-way", func(ctx SpecContext) {
		cluster := createCluster(ctx)

		cluster.changeWhileServing(ctx, "starting for 5 and turning back to 3", func() {
			cluster.scale(ctx, 5)
			cluster.awaitMembers(ctx, haveLearner)
			cluster.edit(ctx, withReplicas(3))
		})

		cluster.changeWhileServing(ctx, "starting for 1 and turning back to 3", func() {
			cluster.scale(ctx, 1)
			cluster.awaitMembers(ctx, Not(HaveLen(3)))
			cluster.edit(ctx, withReplicas(3))
		})

		By("hibernating while a learner joins")
		cluster.scale(ctx, 5)
		cluster.awaitMembers(ctx, haveLearner)
		cluster.hibernate(ctx)
		cluster.wake(ctx, 3)

		cluster.verifyHistory(ctx)
	})
})
