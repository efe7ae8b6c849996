package etcd_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// fill writes to one key again and again, until etcd refuses.
func (c *cluster) fill(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, func() error {
		_, err := ask(ctx, c, 0, func(m *traffic.Member, ctx context.Context) (*pb.PutResponse, error) {
			return m.Put(ctx, &pb.PutRequest{Key: []byte("filler"), Value: make([]byte, 512<<10)})
		})
		return err
	}).WithPolling(10 * time.Millisecond).Should(MatchError(ContainSubstring("database space exceeded")))
}

// events are those of the Etcd, as kubectl shows them.
func (c *cluster) events(ctx context.Context) string {
	return kind.Run(ctx, "kubectl", "-n", c.namespace, "events", "--for", "etcd/"+c.name)
}

var _ = Describe("Upkeep", Label("upkeep"), func() {
	It("heals a database that has been filled to its quota, and defragments on request", func(ctx SpecContext) {
		c := create(ctx, quota("32Mi"))
		Expect(c.restarts(ctx, func() {
			By("filling it")
			c.fill(ctx)
			full := time.Now()
			Eventually(ctx, c.events).Should(ContainSubstring("AlarmCleared"))
			c.awaitWrites(ctx)
			AddReportEntry("Healed", fmt.Sprintf("writes were refused for %.0f s",
				c.traffic.History().LongestPause(full, time.Now()).Seconds()))
			c.settle(ctx)
			Expect(c.condition(druid.ConditionDatabaseHealthy)(ctx)).To(HavePrefix("True"))

			for ordinal := range 3 {
				Expect(c.memberStatus(ctx, ordinal)).To(HaveField("DbSize", BeNumerically("<", 8<<20)))
			}

			c.change(ctx, "defragmenting by a task", func() {
				Expect(c.perform(ctx, exampleTask("defragment.yaml"))).To(succeeded())
			})
		})).To(BeEmpty())

		c.verify(ctx)
	})

	It("refuses to skip a version, and goes back while versions are mixed", func(ctx SpecContext) {
		c := create(ctx, version(etcd35))
		c.edit(ctx, version(etcd37))
		Eventually(ctx, c.condition(druid.ConditionStalled)).Should(ContainSubstring("cannot skip a minor version"))

		annotate := func(change string) { kind.Run(ctx, "kubectl", "-n", c.namespace, "annotate", "etcd", c.name, change) }
		upgraded := HaveField("Status.Members",
			ContainElement(And(HaveField("Version", etcd36), HaveField("Status", druid.MemberReady))))
		c.keepsServing(ctx, "upgrading some members to 3.6", func() {
			pods := c.uids(ctx, "Pod")
			c.edit(ctx, version(etcd36))
			Eventually(ctx, c.uids).WithArguments("Pod").ShouldNot(Equal(pods))
			annotate(druid.SuspendAnnotation + "=true")
			Eventually(ctx, c.get).Should(upgraded)
		})

		Expect(c.events(ctx)).To(ContainSubstring("the snapshot from before it is before-upgrade.db"))

		c.change(ctx, "going back", func() {
			c.edit(ctx, version(etcd35))
			annotate(druid.SuspendAnnotation + "-")
			Eventually(ctx, c.get).Should(HaveField("Status.Members", HaveEach(HaveField("Version", etcd35))))
		})

		c.verify(ctx)
	})
})
