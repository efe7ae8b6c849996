package agent_test

import (
	"context"
	"net/http"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

func TestFoundOnceAndRestartWithoutAnOrder(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *cluster) {
		p := c.pod(0)
		p.start()
		ticket := p.await(empty(), stopped()).Token
		g.Expect(p.status(agent.LivePath)).To(Equal(http.StatusOK))
		g.Expect(p.status(agent.ReadyPath)).To(Equal(http.StatusServiceUnavailable))
		p.crash()
		p.start()
		g.Expect(p.await(empty()).Token).To(Equal(ticket))
		g.Expect(p.starts()).To(BeEmpty())

		found := member.Order{Verb: member.Found, Token: ticket, InitialCluster: initialCluster(p), ClusterToken: "first"}
		p.order(found)
		first := p.await(serving(), data(), HaveField("Leader", true))
		g.Expect(first.Token).NotTo(Equal(ticket))
		g.Expect(first.PodUID).To(Equal("uid-main-0"))
		g.Expect(c.etcd).To(HaveSuffix(first.Version[:3]))
		g.Expect(p.status(agent.ReadyPath)).To(Equal(http.StatusOK))
		p.put(3)
		list, err := p.client(nil).MemberList(t.Context(), &etcdserverpb.MemberListRequest{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(first.ClusterID).To(BeEquivalentTo(list.GetHeader().GetClusterId()))
		g.Expect(first.Members).To(Equal([]member.Peer{{ID: first.ID, Name: "test-main-0", PeerURLs: first.PeerURLs}}))
		g.Eventually(p.report).Should(Equal(first), "serving clients must not change the report")

		p.stop()
		g.Expect(string(p.read("log"))).To(ContainSubstring("closed etcd server"))
		p.write("order/"+member.OrderFile, nil)
		p.start()
		p.await(serving(), HaveField("ID", first.ID), HaveField("ClusterID", first.ClusterID))
		g.Expect(p.count()).To(Equal(3))

		p.stop()
		g.Expect(os.RemoveAll(p.path("volume/new.etcd"))).To(Succeed())
		p.order(found)
		starts := p.starts()
		p.start()
		g.Expect(p.await(empty(), HaveField("ID", BeZero())).Token).NotTo(Equal(ticket))
		g.Consistently(p.starts).Should(Equal(starts), "the old order must not found a second cluster")
	})
}

func TestJoinLeaveAndDiscard(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *cluster) {
		first, second := c.found(1)[0], c.pod(1)
		first.put(3)
		client := first.client(nil)
		second.start()
		ticket := second.await(empty()).Token

		// Until the cluster has added it, the member fails to start and stays empty.
		second.order(member.Order{Verb: member.Join, Token: ticket, InitialCluster: initialCluster(first, second)})
		second.await(empty(), problem("member count is unequal"), HaveField("Token", ticket))
		first.retry(func(ctx context.Context) error {
			_, err := client.MemberAdd(ctx, &etcdserverpb.MemberAddRequest{PeerURLs: []string{second.peerURL()}, IsLearner: true})
			return err
		})
		learner := second.await(data(), HaveField("Learner", true), Not(serving()), HaveField("Problem", ""))
		first.await(HaveField("Members", ContainElement(And(HaveField("ID", learner.ID), HaveField("Learner", true)))))
		first.retry(func(ctx context.Context) error {
			_, err := client.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: uint64(learner.ID)})
			return err
		})
		second.await(serving(), HaveField("Members", HaveLen(2)), HaveField("ClusterID", first.await(data()).ClusterID))
		g.Expect(second.count()).To(Equal(3))

		first.retry(func(ctx context.Context) error {
			_, err := client.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(learner.ID)})
			return err
		})
		second.await(problem("removed from the cluster"))
		second.awaitRestarts()
		second.await(data(), Not(serving()), HaveField("ID", learner.ID), HaveField("Token", learner.Token))

		second.order(member.Order{Verb: member.Discard, Token: learner.Token})
		after := second.await(empty(), stopped(), HaveField("ID", BeZero()), HaveField("Problem", ""))
		g.Expect(after.Token).NotTo(BeElementOf("", ticket, learner.Token))
		g.Expect(second.path("volume/new.etcd.discarded/member/snap/db")).To(BeARegularFile())
	})
}

func TestNoQuorumIsNotServing(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *cluster) {
		pods := c.found(2)
		p := pods[0]
		pods[1].crash()
		// At once: the survivor still believes in its leader, and only a linearizable read knows better.
		g.Expect(p.report()).To(And(data(), HaveField("Running", true), Not(serving())))
		g.Expect(p.status(agent.ReadyPath)).To(Equal(http.StatusServiceUnavailable))
		g.Expect(p.status(agent.LivePath)).To(Equal(http.StatusOK))

		// An etcd that starts with no quorum accepts connections and never answers.
		p.crash()
		p.start()
		g.Eventually(p.etcdListens).Should(BeTrue())
		g.Eventually(func(g Gomega) time.Duration {
			start := time.Now()
			g.Expect(p.report()).To(And(data(), HaveField("ID", Not(BeZero())), Not(serving())))
			return time.Since(start)
		}).Should(BeNumerically("<", time.Second))

		pods[1].start()
		p.await(serving())
	})
}

func TestHaltLastsAsLongAsTheOrder(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.found(1)[0]
	before := p.await(serving())

	p.order(member.Order{Verb: member.Halt, Token: "another"})
	g.Consistently(p.report).Should(HaveField("Running", true))
	p.order(member.Order{Verb: member.Halt, Token: before.Token})
	p.await(stopped(), data(), problem("halted"), HaveField("ID", before.ID))
	g.Consistently(p.starts).Should(HaveLen(1))

	p.write("order/"+member.OrderFile, nil)
	g.Eventually(p.report).Should(Equal(before))
}

func TestOnlyTheLatestDiscardIsKept(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.found(1)[0]
	g.Expect(os.MkdirAll(p.path("volume/new.etcd.discarded/earlier"), 0o755)).To(Succeed())

	p.order(member.Order{Verb: member.Discard, Token: p.await(serving()).Token})
	p.await(empty(), stopped())
	g.Expect(p.etcdListens()).To(BeFalse())
	g.Expect(os.ReadDir(p.path("volume/new.etcd.discarded"))).To(ConsistOf(HaveField("Name()", "member")))
	g.Expect(p.path("volume/new.etcd")).NotTo(BeADirectory())
}
