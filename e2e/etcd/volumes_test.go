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

func (c *cluster) wipe(ctx context.Context, pod string) {
	GinkgoHelper()
	node, dir := kind.Volume(ctx, api, c.namespace, c.claimName(pod))
	kind.OnNode(ctx, node, "find", dir, "-mindepth", "1", "-delete")
}

func (c *cluster) corrupt(ctx context.Context, pod string) {
	GinkgoHelper()
	node, dir := kind.Volume(ctx, api, c.namespace, c.claimName(pod))
	kind.OnNode(ctx, node, "shred", "--iterations=1", "--exact", path.Join(dir, "new.etcd/member/snap/db"))
}

func (c *cluster) deleteClaim(ctx context.Context, pod string) {
	GinkgoHelper()
	Expect(api.Delete(ctx, &corev1.PersistentVolumeClaim{ObjectMeta: c.meta(c.claimName(pod))})).To(Succeed())
}

func (c *cluster) deletePod(ctx context.Context, pod string) {
	GinkgoHelper()
	Expect(api.Delete(ctx, &corev1.Pod{ObjectMeta: c.meta(pod)})).To(Succeed())
}

// survives damages one member, restarts it, and expects that member alone to be replaced.
func (c *cluster) survives(ctx context.Context, text, pod string, damage func(context.Context, string)) {
	GinkgoHelper()
	before := c.memberIDs(ctx)
	c.change(ctx, text+" of "+pod, func() {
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
			c := create(ctx, version(release))
			c.elect(ctx, 0)
			c.survives(ctx, "wiping the volume", c.podName(0), c.wipe)
			c.survives(ctx, "corrupting the database", c.podName(1), c.corrupt)
			c.survives(ctx, "deleting the claim", c.podName(2), c.deleteClaim)
			c.verify(ctx)
		},
		EntryDescription("on etcd %s"),
		Entry(nil, etcd35),
		Entry(nil, Label("smoke"), etcd36),
		Entry(nil, etcd37),
	)

	It("founds no second cluster when every volume is empty", func(ctx SpecContext) {
		c := create(ctx)
		old := c.uids(ctx, "Pod")

		By("wiping every volume")

		for pod := range old {
			c.wipe(ctx, pod)
		}

		for pod := range old {
			c.deletePod(ctx, pod)
		}

		Eventually(ctx, func(g Gomega) {
			pods := c.pods(ctx)
			g.Expect(pods).To(HaveLen(3))

			for _, pod := range pods {
				g.Expect(pod.UID).NotTo(BeEquivalentTo(old[pod.Name]))
				g.Expect(pod.Status.Phase).To(Equal(corev1.PodRunning))
			}
		}).Should(Succeed())

		since := time.Now()

		Eventually(ctx, c.condition(druid.ConditionStalled)).Should(HavePrefix("True"))
		Consistently(ctx, c.condition(druid.ConditionReady)).Should(HavePrefix("False QuorumLost"))
		Expect(c.condition(druid.ConditionStalled)(ctx)).To(HavePrefix("True"))
		AddReportEntry("Stalled", c.condition(druid.ConditionStalled)(ctx))
		Expect(c.traffic.History().Writes(since)).To(BeZero())
		Expect(c.traffic.History().Clusters()).To(ConsistOf(c.id))
		Expect(c.get(ctx).Status.ClusterID).To(Equal(c.id))
	})

	It("says why a volume cannot grow, and recovers when the size is reverted", func(ctx SpecContext) {
		c := create(ctx)
		pods := c.uids(ctx, "Pod")
		size := c.get(ctx).Spec.StorageCapacity

		c.keepsServing(ctx, "asking for more than the class can give", func() {
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.StorageCapacity = new(resource.MustParse("2Gi")) })
			Eventually(ctx, c.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True"), ContainSubstring("spec.storageCapacity"), ContainSubstring("standard")))
		})

		AddReportEntry("Stalled", c.condition(druid.ConditionStalled)(ctx))
		c.change(ctx, "reverting", func() {
			c.edit(ctx, func(spec *druid.EtcdSpec) { spec.StorageCapacity = size })
		})
		Expect(c.uids(ctx, "Pod")).To(Equal(pods))
		c.verify(ctx)
	})
})
