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

// ask puts one question to the member with that ordinal.
func ask[T any](
	ctx context.Context, c *cluster, ordinal int, question func(*traffic.Member, context.Context) (T, error),
) (answer T, err error) {
	member, err := traffic.Dial(c.addresses[ordinal], c.tls)
	if err != nil {
		return answer, err
	}
	defer member.Close()

	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()

	return question(member, ctx)
}

func (c *cluster) memberStatus(ctx context.Context, ordinal int) (*pb.StatusResponse, error) {
	return ask(ctx, c, ordinal, func(m *traffic.Member, ctx context.Context) (*pb.StatusResponse, error) {
		return m.Status(ctx, &pb.StatusRequest{})
	})
}

// members returns etcd's own member list, from the first member that has a quorum behind it.
func (c *cluster) members(ctx context.Context) ([]*pb.Member, error) {
	var failures error
	for ordinal := range c.addresses {
		list, err := ask(ctx, c, ordinal, func(m *traffic.Member, ctx context.Context) (*pb.MemberListResponse, error) {
			return m.MemberList(ctx, &pb.MemberListRequest{Linearizable: true})
		})
		if err == nil {
			return list.Members, nil
		}

		failures = errors.Join(failures, err)
	}

	return nil, failures
}

// voters returns the ID of each voting member, by name.
func voters(members []*pb.Member) map[string]string {
	ids := map[string]string{}
	for _, member := range members {
		if !member.IsLearner {
			ids[member.Name] = strconv.FormatUint(member.ID, 16)
		}
	}

	return ids
}

// memberIDs returns the ID that the status gives each member, by name.
func (c *cluster) memberIDs(ctx context.Context) map[string]string { return idsOf(c.get(ctx)) }

func idsOf(etcd *druid.Etcd) map[string]string {
	ids := map[string]string{}
	for _, member := range etcd.Status.Members {
		ids[member.Name] = ptr.Deref(member.ID, "")
	}

	return ids
}

// elect makes the member with that ordinal the leader.
func (c *cluster) elect(ctx context.Context, ordinal int) {
	GinkgoHelper()

	Eventually(ctx, func(g Gomega) {
		status, err := c.memberStatus(ctx, ordinal)
		g.Expect(err).NotTo(HaveOccurred())

		if status.Leader != status.Header.MemberId {
			// Only the leader obliges, and the next round shows whether it did.
			for other := range c.addresses {
				_, _ = ask(ctx, c, other, func(m *traffic.Member, ctx context.Context) (*pb.MoveLeaderResponse, error) {
					return m.MoveLeader(ctx, &pb.MoveLeaderRequest{TargetID: status.Header.MemberId})
				})
			}
		}

		g.Expect(status.Leader).To(Equal(status.Header.MemberId))
	}).Should(Succeed())
}

// settle waits until the operator says that it is done, and etcd agrees.
func (c *cluster) settle(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, func(g Gomega) {
		etcd := c.get(ctx)
		replicas := int(etcd.Spec.Replicas)
		g.Expect(etcd.Status.ObservedGeneration).To(HaveValue(Equal(etcd.Generation)))
		g.Expect(conditionOf(etcd, druid.ConditionStalled)).To(HavePrefix("False"))
		g.Expect(conditionOf(etcd, druid.ConditionReconciling)).To(HavePrefix("False"))
		g.Expect(len(c.pods(ctx))).To(Equal(replicas), "pods") //nolint:ginkgolinter // HaveLen would print whole pods.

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
		g.Expect(voters(members)).To(HaveLen(replicas))
		g.Expect(idsOf(etcd)).To(Equal(voters(members)))
	}).Should(Succeed())
}
