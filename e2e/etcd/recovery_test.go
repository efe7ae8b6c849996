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

// destroyVolumes deletes the PVCs of members, and kills their pods with no grace period.
func (c *testCluster) destroyVolumes(ctx context.Context, ordinals ...int) {
	GinkgoHelper()

	By(fmt.Sprint("destroying the volumes of members ", ordinals))

	var objects []string
	for _, ordinal := range ordinals {
		objects = append(objects, "pvc/"+c.claimName(c.podName(ordinal)), "pod/"+c.podName(ordinal))
	}

	command := []string{"delete", "--wait=false", "--grace-period=0", "--force"}
	c.kubectl(ctx, append(command, objects...)...)
}

var keptRevision = regexp.MustCompile(`restored revision (\d+)`)

// awaitRecovery waits until a recovery with that cause has ended and the new cluster is complete. It returns the
// revision that the recovery has kept.
func (c *testCluster) awaitRecovery(ctx context.Context, cause string) int64 {
	GinkgoHelper()

	Eventually(ctx, c.condition(druid.ConditionRecovered)).WithTimeout(5 * time.Minute).
		Should(HavePrefix("True " + cause))
	c.awaitSettled(ctx)

	summary := c.condition(druid.ConditionRecovered)(ctx)
	AddReportEntry("Recovered", summary)

	digits := keptRevision.FindStringSubmatch(summary)[1]
	kept, err := strconv.ParseInt(digits, 10, 64)
	Expect(err).NotTo(HaveOccurred())

	return kept
}

// verifyHistoryUpTo ends the traffic, and checks that every member holds exactly the old history up to the
// revision and all of the new, and that the two together are linearizable.
func (c *testCluster) verifyHistoryUpTo(ctx context.Context, kept int64) {
	GinkgoHelper()

	c.awaitWrites(ctx)
	c.traffic.Stop()

	history := c.traffic.History()
	etcd := c.getEtcd(ctx)
	Expect(history.Clusters()).To(ConsistOf(c.id, etcd.Status.ClusterID))

	_, served := history.Revisions(c.id)
	first, _ := history.Revisions(etcd.Status.ClusterID)
	Expect(first).To(BeNumerically(">", served), "no revision is served twice")

	prefix := history.Until(c.id, kept)
	for ordinal := range int(etcd.Spec.Replicas) {
		ledger := c.ledgerKeys(ctx, ordinal)
		Expect(prefix.Lost(ledger)).To(BeEmpty())
		Expect(history.NotRolledBack(ledger, c.id, kept)).To(BeEmpty())
	}

	Expect(prefix.Linearizable(kind.ArtifactPath(c.namespace + ".html"))).To(Succeed())
	AddReportEntry("History", fmt.Sprintf(
		"kept revision %d of %d served; that prefix and all later writes are there, and linearizable",
		kept, served))
}

// expectNothingLost checks that every member has every acknowledged write. Use it when the traffic was stopped
// before the volumes were lost.
func (c *testCluster) expectNothingLost(ctx context.Context) {
	GinkgoHelper()

	for ordinal := range int(c.getEtcd(ctx).Spec.Replicas) {
		Expect(c.traffic.History().Lost(c.ledgerKeys(ctx, ordinal))).To(BeEmpty())
	}
}

var _ = Describe("Recovery", Label("backup"), func() {
	DescribeTable("loses nothing when two of three volumes are destroyed with writes stopped",
		func(ctx SpecContext, release string) {
			cluster := createCluster(ctx, withVersion(release))
			cluster.makeLeader(ctx, 0)
			cluster.traffic.Stop()

			cluster.destroyVolumes(ctx, 0, 1)
			Eventually(ctx, cluster.condition(druid.ConditionStalled)).
				Should(And(HavePrefix("True QuorumLost"), ContainSubstring("recoverQuorum")))

			// A write that its client has given up on may still commit, so the revision is final only now.
			before, err := cluster.memberStatus(ctx, 2)
			Expect(err).NotTo(HaveOccurred())

			Expect(cluster.runTask(ctx, exampleTask("recover-quorum.yaml"))).To(haveSucceeded())
			Expect(cluster.awaitRecovery(ctx, "QuorumLost")).To(Equal(before.Header.Revision))
			cluster.expectNothingLost(ctx)

			node, dir := kind.LocateVolume(ctx, api, cluster.namespace, cluster.claimName(cluster.podName(2)))
			oldDatabase := path.Join(dir, "new.etcd.before-*/member/snap/db")
			Expect(kind.OnNode(ctx, node, "find", dir, "-path", oldDatabase)).
				NotTo(BeEmpty(), "the old data is set aside")
			Eventually(ctx, cluster.getEtcd).
				Should(HaveField("Status.Members", ContainElement(HaveField("SetAside", Not(BeNil())))))
		},
		EntryDescription("on etcd %s"),
		Entry(nil, etcd35),
		Entry(nil, etcd37),
	)

	It("keeps a consistent prefix when that happens under load, unasked if allowed to", func(ctx SpecContext) {
		cluster, _ := createClusterWithBackups(ctx, func(spec *druid.EtcdSpec) {
			spec.RecoverQuorumAfter = &metav1.Duration{Duration: time.Second}
		})
		cluster.makeLeader(ctx, 1)
		cluster.awaitWrites(ctx)

		cluster.destroyVolumes(ctx, 1, 2)
		kept := cluster.awaitRecovery(ctx, "QuorumLost")
		cluster.awaitBackups(ctx)
		cluster.verifyHistoryUpTo(ctx, kept)
	})

	It("comes back from S3 when all three are destroyed, once the store answers", func(ctx SpecContext) {
		cluster, s3 := createClusterWithBackups(ctx)
		flushed := cluster.runTask(ctx, snapshotTask(druid.OnDemandSnapshotConfig{Type: druid.SnapshotDelta}))
		Expect(flushed).To(haveSucceeded())

		resume := s3.Freeze(ctx, api)
		cluster.destroyVolumes(ctx, 0, 1, 2)
		Eventually(ctx, cluster.condition(druid.ConditionStalled)).WithTimeout(5 * time.Minute).
			Should(HavePrefix("True StoreUnreachable"))
		resume(ctx)

		kept := cluster.awaitRecovery(ctx, "AllEmpty")
		Expect(kept).To(BeNumerically(">=", flushed.Revision))
		cluster.awaitBackups(ctx)
		cluster.verifyHistoryUpTo(ctx, kept)
	})

	It("undoes a mistaken delete by time, and keeps it undone", func(ctx SpecContext) {
		cluster, _ := createClusterWithBackups(ctx)
		cluster.traffic.Stop()

		member, err := traffic.Dial(cluster.addresses[0], nil)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(member.Close)

		Expect(member.LeaseGrant(ctx, &pb.LeaseGrantRequest{ID: 7, TTL: 7777})).Error().NotTo(HaveOccurred())
		good, err := member.Put(ctx, &pb.PutRequest{Key: []byte("leased"), Lease: 7})
		Expect(err).NotTo(HaveOccurred())

		time.Sleep(time.Second)
		undo := exampleTask("restore.yaml")
		undo.Spec.Config.Restore.ToTime = new(time.Now().Format(time.RFC3339Nano))

		// This range covers every key.
		mistake, err := member.DeleteRange(ctx, &pb.DeleteRangeRequest{Key: []byte{0}, RangeEnd: []byte{0}})
		Expect(err).NotTo(HaveOccurred())

		// This task keeps the example's own time, to which the cluster cannot be restored.
		mistyped := exampleTask("restore.yaml")
		Expect(cluster.runTask(ctx, mistyped)).To(HaveField("State", druid.TaskFailed))
		Expect(cluster.getEtcd(ctx).Status.ClusterID).To(Equal(cluster.id))

		Expect(cluster.runTask(ctx, undo)).To(And(haveSucceeded(), HaveField("Revision", good.Header.Revision)))
		cluster.awaitRecovery(ctx, "PointInTime")
		cluster.expectNothingLost(ctx)
		Eventually(ctx, member.LeaseTimeToLive).WithArguments(&pb.LeaseTimeToLiveRequest{ID: 7, Keys: true}).
			Should(And(HaveField("GrantedTTL", int64(7777)), HaveField("Keys", HaveLen(1))))

		By("telling a watcher from before to list again")
		watch, err := member.Watch(ctx)
		Expect(err).NotTo(HaveOccurred())

		request := &pb.WatchCreateRequest{Key: []byte("leased"), StartRevision: mistake.Header.Revision + 1}
		Expect(watch.Send(&pb.WatchRequest{
			RequestUnion: &pb.WatchRequest_CreateRequest{CreateRequest: request},
		})).To(Succeed())
		Eventually(ctx, watch.Recv).Should(HaveField("CompactRevision", BeNumerically(">", mistake.Header.Revision)))

		By("verifying the store in a member's pod, and seeing the old data go")
		cluster.awaitBackups(ctx)
		Expect(cluster.kubectl(ctx, "exec", cluster.podName(0), "-c", "backup-restore", "--", "/etcd-agent", "verify")).
			To(ContainSubstring("The latest state"))
		Eventually(ctx, cluster.getEtcd).Should(HaveField("Status.Members", HaveEach(HaveField("SetAside", BeNil()))))

		cluster.destroyVolumes(ctx, 0, 1, 2)
		cluster.awaitRecovery(ctx, "AllEmpty")
		cluster.expectNothingLost(ctx)
	})
})
