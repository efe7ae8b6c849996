package etcd_test

import (
	"context"
	"errors"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/e2e/internal/traffic"
	druid "github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// callMember connects to the member with that ordinal, and makes one call.
func callMember[T any](
	ctx context.Context, cluster *testCluster, ordinal int, call func(*traffic.Member, context.Context) (T, error),
) (T, error) {
	member, err := traffic.Dial(cluster.addresses[ordinal], cluster.tls)
	if err != nil {
		var none T
		return none, err
	}
	defer member.Close()

	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()

	return call(member, ctx)
}

// ledgerKeys returns the ledger keys that the member with that ordinal holds. It waits until the member answers.
func (c *testCluster) ledgerKeys(ctx context.Context, ordinal int) []string {
	GinkgoHelper()

	var keys []string

	Eventually(ctx, func() error {
		var err error
		keys, err = callMember(ctx, c, ordinal, (*traffic.Member).LedgerKeys)

		return err
	}).Should(Succeed())

	return keys
}

func (c *testCluster) memberStatus(ctx context.Context, ordinal int) (*pb.StatusResponse, error) {
	return callMember(ctx, c, ordinal, func(m *traffic.Member, ctx context.Context) (*pb.StatusResponse, error) {
		return m.Status(ctx, &pb.StatusRequest{})
	})
}

// members returns etcd's own member list, from the first member that is part of a quorum.
func (c *testCluster) members(ctx context.Context) ([]*pb.Member, error) {
	listMembers := func(m *traffic.Member, ctx context.Context) (*pb.MemberListResponse, error) {
		return m.MemberList(ctx, &pb.MemberListRequest{Linearizable: true})
	}

	var failures []error

	for ordinal := range c.addresses {
		list, err := callMember(ctx, c, ordinal, listMembers)
		if err == nil {
			return list.Members, nil
		}

		failures = append(failures, err)
	}

	return nil, errors.Join(failures...)
}

// voterIDs returns the ID of each voting member, by name.
func voterIDs(members []*pb.Member) map[string]string {
	ids := map[string]string{}
	for _, member := range members {
		if !member.IsLearner {
			ids[member.Name] = strconv.FormatUint(member.ID, 16)
		}
	}

	return ids
}

// memberIDs returns the ID that the status gives each member, by name.
func (c *testCluster) memberIDs(ctx context.Context) map[string]string {
	return memberIDsInStatus(c.getEtcd(ctx))
}

func memberIDsInStatus(etcd *druid.Etcd) map[string]string {
	ids := map[string]string{}
	for _, member := range etcd.Status.Members {
		ids[member.Name] = ptr.Deref(member.ID, "")
	}

	return ids
}

// makeLeader makes the member with that ordinal the leader.
func (c *testCluster) makeLeader(ctx context.Context, ordinal int) {
	GinkgoHelper()

	Eventually(ctx, func(g Gomega) {
		status, err := c.memberStatus(ctx, ordinal)
		g.Expect(err).NotTo(HaveOccurred())

		if status.Leader != status.Header.MemberId {
			c.requestLeaderMove(ctx, status.Header.MemberId)
		}

		g.Expect(status.Leader).To(Equal(status.Header.MemberId))
	}).Should(Succeed())
}

// requestLeaderMove asks every member to pass the leadership to the target. Only the leader can do that, so errors
// are expected. The caller checks whether it worked.
func (c *testCluster) requestLeaderMove(ctx context.Context, targetID uint64) {
	moveLeader := func(m *traffic.Member, ctx context.Context) (*pb.MoveLeaderResponse, error) {
		return m.MoveLeader(ctx, &pb.MoveLeaderRequest{TargetID: targetID})
	}

	for ordinal := range c.addresses {
		_, _ = callMember(ctx, c, ordinal, moveLeader)
	}
}

// awaitSettled waits until the operator says that it is done, and etcd agrees.
func (c *testCluster) awaitSettled(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, func(g Gomega) {
		etcd := c.getEtcd(ctx)
		replicas := int(etcd.Spec.Replicas)

		g.Expect(etcd.Status.ObservedGeneration).To(HaveValue(Equal(etcd.Generation)))
		g.Expect(conditionOf(etcd, druid.ConditionStalled)).To(HavePrefix("False"))
		g.Expect(conditionOf(etcd, druid.ConditionReconciling)).To(HavePrefix("False"))

		//nolint:ginkgolinter // HaveLen would print whole pods.
		g.Expect(len(c.pods(ctx))).To(Equal(replicas), "pods")

		if replicas == 0 {
			g.Expect(conditionOf(etcd, druid.ConditionReady)).To(HavePrefix("Unknown NoMembersInStatus"))
			return
		}

		g.Expect(conditionOf(etcd, druid.ConditionReady)).To(HavePrefix("True Quorate"))
		g.Expect(conditionOf(etcd, druid.ConditionAllMembersUpdated)).To(HavePrefix("True"))
		g.Expect(etcd.Status.Ready).To(HaveValue(BeTrue()), "status.ready")

		members, err := c.members(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(members).To(HaveLen(replicas))
		g.Expect(voterIDs(members)).To(HaveLen(replicas))
		g.Expect(memberIDsInStatus(etcd)).To(Equal(voterIDs(members)))
	}).Should(Succeed())
}
