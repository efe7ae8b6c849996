package etcd_test

import (
	"context"
	"path"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

func (c *testCluster) wipeVolume(ctx context.Context, pod string) {
	GinkgoHelper()

	node, dir := kind.LocateVolume(ctx, api, c.namespace, c.claimName(pod))
	kind.OnNode(ctx, node, "find", dir, "-mindepth", "1", "-delete")
}

func (c *testCluster) corruptDatabase(ctx context.Context, pod string) {
	GinkgoHelper()

	node, dir := kind.LocateVolume(ctx, api, c.namespace, c.claimName(pod))
	kind.OnNode(ctx, node, "shred", "--iterations=1", "--exact", path.Join(dir, "new.etcd/member/snap/db"))
}

func (c *testCluster) deleteClaim(ctx context.Context, pod string) {
	GinkgoHelper()

	Expect(api.Delete(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: c.meta(c.claimName(pod))})).To(Succeed())
}

func (c *testCluster) deletePod(ctx context.Context, pod string) {
	GinkgoHelper()

	Expect(api.Delete(ctx, &corev1.Pod{ObjectMeta: c.meta(pod)})).To(Succeed())
}

// expectReplaced damages one member, deletes its pod, and checks that this member and no other is replaced.
func (c *testCluster) expectReplaced(ctx context.Context, text, pod string, damage func(context.Context, string)) {
	GinkgoHelper()

	before := c.memberIDs(ctx)

	c.changeWhileServing(ctx, text+" of "+pod, func() {
		damage(ctx, pod)
		c.deletePod(ctx, pod)
		Eventually(ctx, c.memberIDs).Should(HaveKeyWithValue(pod, Not(BeElementOf("", before[pod]))))
	})

	after := c.memberIDs(ctx)
	before[pod] = after[pod]
	Expect(after).To(Equal(before))
}

var _ = Describe("Volumes", func() {
	DescribeTable("replaces a member that has lost its data",
		func(ctx SpecContext, release string) {
			cluster := createCluster(ctx, withVersion(release))
			cluster.makeLeader(ctx, 0)
			cluster.expectReplaced(ctx, "wiping the volume", cluster.podName(0), cluster.wipeVolume)
			cluster.expectReplaced(ctx, "corrupting the database", cluster.podName(1), cluster.corruptDatabase)
			cluster.expectReplaced(ctx, "deleting the claim", cluster.podName(2), cluster.deleteClaim)

			cluster.verifyHistory(ctx)
		},
		EntryDescription("on etcd %s"),
		Entry(nil, etcd35),
		Entry(nil, Label("smoke"), etcd36),
		Entry(nil, etcd37),
	)

	It("founds no second cluster when every volume is empty", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		old := cluster.uids(ctx, "Pod")

		By("wiping every volume")

		for pod := range old {
			cluster.wipeVolume(ctx, pod)
		}

		for pod := range old {
			cluster.deletePod(ctx, pod)
		}

		Eventually(ctx, func(g Gomega) {
			pods := cluster.pods(ctx)
			g.Expect(pods).To(HaveLen(3))

			for _, pod := range pods {
				g.Expect(pod.UID).NotTo(BeEquivalentTo(old[pod.Name]))
				g.Expect(pod.Status.Phase).To(Equal(corev1.PodRunning))
			}
		}).Should(Succeed())

		since := time.Now()

		Eventually(ctx, cluster.condition(druid.ConditionStalled)).Should(HavePrefix("True"))
		Consistently(ctx, cluster.condition(druid.ConditionReady)).Should(HavePrefix("False QuorumLost"))
		Expect(cluster.condition(druid.ConditionStalled)(ctx)).To(HavePrefix("True"))
		AddReportEntry("Stalled", cluster.condition(druid.ConditionStalled)(ctx))

		Expect(cluster.traffic.History().Writes(since)).To(BeZero())
		Expect(cluster.traffic.History().Clusters()).To(ConsistOf(cluster.id))
		Expect(cluster.getEtcd(ctx).Status.ClusterID).To(Equal(cluster.id))
	})

	It("says why a volume cannot grow, and recovers when the size is reverted", func(ctx SpecContext) {
		cluster := createCluster(ctx)
		pods := cluster.uids(ctx, "Pod")
		size := cluster.getEtcd(ctx).Spec.StorageCapacity

		cluster.whileServing(ctx, "asking for more than the class can give", func() {
			cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.StorageCapacity = new(resource.MustParse("2Gi")) })
			Eventually(ctx, cluster.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True"), ContainSubstring("spec.storageCapacity"), ContainSubstring("standard")))
		})

		AddReportEntry("Stalled", cluster.condition(druid.ConditionStalled)(ctx))

		cluster.changeWhileServing(ctx, "reverting", func() {
			cluster.edit(ctx, func(spec *druid.EtcdSpec) { spec.StorageCapacity = size })
		})

		Expect(cluster.uids(ctx, "Pod")).To(Equal(pods))

		cluster.verifyHistory(ctx)
	})
})
