package etcd_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// fillDatabase writes to one key again and again, until etcd refuses.
func (c *testCluster) fillDatabase(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, func() error {
		_, err := callMember(ctx, c, 0, func(m *traffic.Member, ctx context.Context) (*pb.PutResponse, error) {
			return m.Put(ctx, &pb.PutRequest{Key: []byte("filler"), Value: make([]byte, 512<<10)})
		})

		return err
	}).WithPolling(10 * time.Millisecond).Should(MatchError(ContainSubstring("database space exceeded")))
}

// events returns the Etcd's events, as kubectl shows them.
func (c *testCluster) events(ctx context.Context) string {
	return c.kubectl(ctx, "events", "--for", "etcd/"+c.name)
}

var _ = Describe("Upkeep", Label("upkeep"), func() {
	It("heals a database that has been filled to its quota, and defragments on request", func(ctx SpecContext) {
		cluster := createCluster(ctx, withQuota("32Mi"))

		restarted := cluster.recordRestarts(ctx, func() {
			By("filling it")
			cluster.fillDatabase(ctx)
			full := time.Now()

			Eventually(ctx, cluster.events).Should(ContainSubstring("AlarmCleared"))
			cluster.awaitWrites(ctx)

			pause := cluster.traffic.History().LongestPause(full, time.Now())
			AddReportEntry("Healed", fmt.Sprintf("writes were refused for %.0f s", pause.Seconds()))

			cluster.awaitSettled(ctx)
			Expect(cluster.condition(druid.ConditionDatabaseHealthy)(ctx)).To(HavePrefix("True"))

			for ordinal := range 3 {
				Expect(cluster.memberStatus(ctx, ordinal)).To(HaveField("DbSize", BeNumerically("<", 8<<20)))
			}

			cluster.changeWhileServing(ctx, "defragmenting by a task", func() {
				Expect(cluster.runTask(ctx, exampleTask("defragment.yaml"))).To(haveSucceeded())
			})
		})

		Expect(restarted).To(BeEmpty())

		cluster.verifyHistory(ctx)
	})

	It("refuses to skip a version, and goes back while versions are mixed", func(ctx SpecContext) {
		cluster := createCluster(ctx, withVersion(etcd35))
		cluster.edit(ctx, withVersion(etcd37))
		Eventually(ctx, cluster.condition(druid.ConditionStalled)).
			Should(ContainSubstring("cannot skip a minor version"))

		annotate := func(change string) { cluster.kubectl(ctx, "annotate", "etcd", cluster.name, change) }
		upgraded := HaveField("Status.Members",
			ContainElement(And(HaveField("Version", etcd36), HaveField("Status", druid.MemberReady))))

		cluster.whileServing(ctx, "upgrading some members to 3.6", func() {
			pods := cluster.uids(ctx, "Pod")
			cluster.edit(ctx, withVersion(etcd36))
			Eventually(ctx, cluster.uids).WithArguments("Pod").ShouldNot(Equal(pods))

			// Suspending the Etcd stops the rollout while the members have different versions.
			annotate(druid.SuspendAnnotation + "=true")
			Eventually(ctx, cluster.getEtcd).Should(upgraded)
		})

		Expect(cluster.events(ctx)).To(ContainSubstring("the snapshot from before it is before-upgrade.db"))

		cluster.changeWhileServing(ctx, "going back", func() {
			cluster.edit(ctx, withVersion(etcd35))
			annotate(druid.SuspendAnnotation + "-")
			Eventually(ctx, cluster.getEtcd).Should(HaveField("Status.Members", HaveEach(HaveField("Version", etcd35))))
		})

		cluster.verifyHistory(ctx)
	})
})
