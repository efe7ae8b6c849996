package etcd_test

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// destroy deletes members' claims, and kills their pods with no time for a last word.
func (c *cluster) destroy(ctx context.Context, ordinals ...int) {
	GinkgoHelper()
	By(fmt.Sprint("destroying the volumes of members ", ordinals))

	var objects []string
	for _, ordinal := range ordinals {
		objects = append(objects, "pvc/"+c.claimName(c.podName(ordinal)), "pod/"+c.podName(ordinal))
	}

	kind.Run(ctx, "kubectl", append([]string{"-n", c.namespace, "delete", "--wait=false", "--grace-period=0", "--force"}, objects...)...)
}

var keptRevision = regexp.MustCompile(`restored revision (\d+)`)

// awaitRecovery returns the revision that it has kept, once the new cluster is whole.
func (c *cluster) awaitRecovery(ctx context.Context, cause string) int64 {
	GinkgoHelper()
	Eventually(ctx, c.condition(druid.ConditionRecovered)).WithTimeout(5 * time.Minute).
		Should(HavePrefix("True " + cause))
	c.settle(ctx)
	summary := c.condition(druid.ConditionRecovered)(ctx)
	AddReportEntry("Recovered", summary)
	kept, err := strconv.ParseInt(keptRevision.FindStringSubmatch(summary)[1], 10, 64)
	Expect(err).NotTo(HaveOccurred())

	return kept
}

// verifyPrefix ends the traffic, and checks that every member holds exactly the old history up to the
// revision and all of the new, and that the two together are linearizable.
func (c *cluster) verifyPrefix(ctx context.Context, kept int64) {
	GinkgoHelper()
	c.awaitWrites(ctx)
	c.traffic.Stop()
	history := c.traffic.History()
	etcd := c.get(ctx)
	Expect(history.Clusters()).To(ConsistOf(c.id, etcd.Status.ClusterID))
	_, served := history.Revisions(c.id)
	first, _ := history.Revisions(etcd.Status.ClusterID)
	Expect(first).To(BeNumerically(">", served), "no revision is served twice")

	prefix := history.Until(c.id, kept)
	for ordinal := range int(etcd.Spec.Replicas) {
		ledger := c.ledger(ctx, ordinal)
		Expect(prefix.Lost(ledger)).To(BeEmpty())
		Expect(history.Resurrected(ledger, c.id, kept)).To(BeEmpty())
	}

	Expect(prefix.Linearizable(kind.Artifact(c.namespace + ".html"))).To(Succeed())
	AddReportEntry("History", fmt.Sprintf(
		"kept revision %d of %d served; that prefix and all later writes are there, and linearizable",
		kept, served))
}

// expectNothingLost is for traffic that was stopped before the disaster.
func (c *cluster) expectNothingLost(ctx context.Context) {
	GinkgoHelper()

	for ordinal := range int(c.get(ctx).Spec.Replicas) {
		Expect(c.traffic.History().Lost(c.ledger(ctx, ordinal))).To(BeEmpty())
	}
}

var _ = Describe("Recovery", Label("backup"), func() {
	DescribeTable("loses nothing when two of three volumes are destroyed with writes stopped",
		func(ctx SpecContext, release string) {
			c := create(ctx, version(release))
			c.elect(ctx, 0)
			c.traffic.Stop()
			c.destroy(ctx, 0, 1)
			Eventually(ctx, c.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True QuorumLost"), ContainSubstring("recoverQuorum")))

			// A write that its client has given up on may still commit, so the revision is final only now.
			before, err := c.memberStatus(ctx, 2)
			Expect(err).NotTo(HaveOccurred())

			Expect(c.perform(ctx, exampleTask("recover-quorum.yaml"))).To(succeeded())
			Expect(c.awaitRecovery(ctx, "QuorumLost")).To(Equal(before.Header.Revision))
			c.expectNothingLost(ctx)
			node, dir := kind.Volume(ctx, api, c.namespace, c.claimName(c.podName(2)))
			Expect(kind.OnNode(ctx, node, "find", dir, "-path", path.Join(dir, "new.etcd.before-*/member/snap/db"))).
				NotTo(BeEmpty(), "the old data is set aside")
			Eventually(ctx, c.get).Should(HaveField("Status.Members", ContainElement(HaveField("SetAside", Not(BeNil())))))
		},
		EntryDescription("on etcd %s"),
		Entry(nil, etcd35),
		Entry(nil, etcd37),
	)

	It("keeps a consistent prefix when that happens under load, unasked if allowed to", func(ctx SpecContext) {
		c, _ := createBackedUp(ctx, func(spec *druid.EtcdSpec) { spec.RecoverQuorumAfter = &metav1.Duration{Duration: time.Second} })
		c.elect(ctx, 1)
		c.awaitWrites(ctx)
		c.destroy(ctx, 1, 2)
		kept := c.awaitRecovery(ctx, "QuorumLost")
		c.awaitBackups(ctx)
		c.verifyPrefix(ctx, kept)
	})

	It("comes back from S3 when all three are destroyed, once the store answers", func(ctx SpecContext) {
		c, s3 := createBackedUp(ctx)
		flushed := c.perform(ctx, snapshotTask(druid.OnDemandSnapshotConfig{Type: druid.SnapshotDelta}))
		Expect(flushed).To(succeeded())
		mend := s3.CutOff(ctx, api)
		c.destroy(ctx, 0, 1, 2)
		Eventually(ctx, c.condition(druid.ConditionStalled)).WithTimeout(5 * time.Minute).
			Should(HavePrefix("True StoreUnreachable"))
		mend(ctx)

		kept := c.awaitRecovery(ctx, "AllEmpty")
		Expect(kept).To(BeNumerically(">=", flushed.Revision))
		c.awaitBackups(ctx)
		c.verifyPrefix(ctx, kept)
	})

	It("undoes a mistaken delete by time, and keeps it undone", func(ctx SpecContext) {
		c, _ := createBackedUp(ctx)
		c.traffic.Stop()
		member, err := traffic.Dial(c.addresses[0], nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(member.Close)
		Expect(member.LeaseGrant(ctx, &pb.LeaseGrantRequest{ID: 7, TTL: 7777})).Error().NotTo(HaveOccurred())
		good, err := member.Put(ctx, &pb.PutRequest{Key: []byte("leased"), Lease: 7})
		Expect(err).NotTo(HaveOccurred())
		time.Sleep(time.Second)
		undo := exampleTask("restore.yaml")
		undo.Spec.Config.Restore.ToTime = new(time.Now().Format(time.RFC3339Nano))
		mistake, err := member.DeleteRange(ctx, &pb.DeleteRangeRequest{Key: []byte{0}, RangeEnd: []byte{0}})
		Expect(err).NotTo(HaveOccurred())

		mistyped := exampleTask("restore.yaml")
		Expect(c.perform(ctx, mistyped)).To(HaveField("State", druid.TaskFailed))
		Expect(c.get(ctx).Status.ClusterID).To(Equal(c.id))

		Expect(c.perform(ctx, undo)).To(And(succeeded(), HaveField("Revision", good.Header.Revision)))
		c.awaitRecovery(ctx, "PointInTime")
		c.expectNothingLost(ctx)
		Eventually(ctx, member.LeaseTimeToLive).WithArguments(&pb.LeaseTimeToLiveRequest{ID: 7, Keys: true}).
			Should(And(HaveField("GrantedTTL", int64(7777)), HaveField("Keys", HaveLen(1))))

		By("telling a watcher from before to list again")
		watch, err := member.Watch(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(watch.Send(&pb.WatchRequest{RequestUnion: &pb.WatchRequest_CreateRequest{
			CreateRequest: &pb.WatchCreateRequest{Key: []byte("leased"), StartRevision: mistake.Header.Revision + 1},
		}})).To(Succeed())
		Eventually(ctx, watch.Recv).Should(HaveField("CompactRevision", BeNumerically(">", mistake.Header.Revision)))

		By("verifying the store in a member's pod, and seeing the old data go")
		c.awaitBackups(ctx)
		Expect(c.shortKubectl(ctx, "exec", c.podName(0), "-c", "backup-restore", "--", "/etcd-agent", "verify")).
			To(ContainSubstring("The latest state"))
		Eventually(ctx, c.get).Should(HaveField("Status.Members", HaveEach(HaveField("SetAside", BeNil()))))

		c.destroy(ctx, 0, 1, 2)
		c.awaitRecovery(ctx, "AllEmpty")
		c.expectNothingLost(ctx)
	})
})
