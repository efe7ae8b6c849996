package supervisor_test

import (
	"context"
	"net/http"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/supervisor"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/test/simulator/agentpods"
)

// withoutSizes leaves out what grows whenever etcd next commits to its database.
func withoutSizes(report member.Report) member.Report {
	if report.Database == nil {
		return report
	}

	database := *report.Database
	database.Size = 0
	database.InUse = 0
	report.Database = &database

	return report
}

func TestFoundOnceAndRestartWithoutAnOrder(t *testing.T) {
	onEveryVersion(t, func(t *testing.T, g *WithT, c *agentpods.Cluster) {
		p := c.Pod(0)
		p.Start()
		ticket := p.Await(empty(), stopped()).Token
		g.Expect(p.Status(supervisor.LivePath)).To(Equal(http.StatusOK))
		g.Expect(p.Status(supervisor.ReadyPath)).To(Equal(http.StatusServiceUnavailable))
		p.Crash()
		p.Start()
		g.Expect(p.Await(empty()).Token).To(Equal(ticket))
		g.Expect(p.Starts()).To(BeEmpty())

		found := member.Order{
			Verb:           member.Found,
			Token:          ticket,
			InitialCluster: agentpods.InitialCluster(p),
			ClusterToken:   "first",
		}

		p.Order(found)
		first := p.Await(serving(), data(), HaveField("Leader", true), HaveField("ClusterVersion", c.Etcd[len(c.Etcd)-3:]+".0"))
		g.Expect(first.Token).NotTo(Equal(ticket))
		g.Expect(first.PodUID).To(Equal("uid-main-0"))
		g.Expect(c.Etcd).To(HaveSuffix(first.Version[:3]))
		g.Expect(p.Status(supervisor.ReadyPath)).To(Equal(http.StatusOK))
		p.Put(3)
		list, err := p.Client(nil).MemberList(t.Context(), &etcdserverpb.MemberListRequest{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(first.ClusterID).To(BeEquivalentTo(list.GetHeader().GetClusterId()))
		g.Expect(first.Members).To(Equal([]member.Peer{{ID: first.ID, Name: "test-main-0", PeerURLs: first.PeerURLs}}))
		g.Eventually(p.Report).Should(WithTransform(withoutSizes, Equal(withoutSizes(first))), "serving clients must change nothing else")

		p.Stop()
		g.Expect(string(p.Read("log"))).To(ContainSubstring("closed etcd server"))
		p.Write("order/"+member.OrderFile, nil)
		p.Start()
		p.Await(serving(), HaveField("ID", first.ID), HaveField("ClusterID", first.ClusterID))
		g.Expect(p.Count()).To(Equal(3))

		p.Stop()
		g.Expect(os.RemoveAll(p.Path("volume/new.etcd"))).To(Succeed())
		p.Order(found)
		starts := p.Starts()
		p.Start()
		g.Expect(p.Await(empty(), HaveField("ID", BeZero())).Token).NotTo(Equal(ticket))
		g.Consistently(p.Starts).Should(Equal(starts), "the old order must not found a second cluster")
	})
}

func TestJoinLeaveAndDiscard(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *agentpods.Cluster) {
		first := c.Found(1)[0]
		second := c.Pod(1)
		first.Put(3)
		client := first.Client(nil)
		second.Start()
		ticket := second.Await(empty()).Token

		// Until the cluster has added it, the member fails to start and stays empty.
		second.Order(member.Order{
			Verb:           member.Join,
			Token:          ticket,
			InitialCluster: agentpods.InitialCluster(first, second),
		})

		second.Await(empty(), problem("member count is unequal"), HaveField("Token", ticket))

		first.Retry(func(ctx context.Context) error {
			_, err := client.MemberAdd(ctx, &etcdserverpb.MemberAddRequest{
				PeerURLs:  []string{second.PeerURL()},
				IsLearner: true,
			})

			return err
		})

		learner := second.Await(data(), HaveField("Learner", true), Not(serving()), HaveField("Problem", ""))
		first.Await(HaveField("Members", ContainElement(And(HaveField("ID", learner.ID), HaveField("Learner", true)))))

		first.Retry(func(ctx context.Context) error {
			_, err := client.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: uint64(learner.ID)})
			return err
		})

		second.Await(serving(), HaveField("Members", HaveLen(2)), HaveField("ClusterID", first.Await(data()).ClusterID))
		g.Expect(second.Count()).To(Equal(3))

		first.Retry(func(ctx context.Context) error {
			_, err := client.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(learner.ID)})
			return err
		})

		second.Await(problem("removed from the cluster"))
		second.AwaitRestarts()
		second.Await(data(), Not(serving()), HaveField("ID", learner.ID), HaveField("Token", learner.Token))

		second.Order(member.Order{Verb: member.Discard, Token: learner.Token})
		after := second.Await(empty(), stopped(), HaveField("ID", BeZero()), HaveField("Problem", ""))
		g.Expect(after.Token).NotTo(BeElementOf("", ticket, learner.Token))
		g.Expect(second.Path("volume/new.etcd.discarded/member/snap/db")).To(BeARegularFile())
	})
}

func TestNoQuorumIsNotServing(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, c *agentpods.Cluster) {
		pods := c.Found(2)
		p := pods[0]
		pods[1].Crash()

		// At once: the survivor still believes in its leader, and only a linearizable read knows better.
		g.Expect(p.Report()).To(And(data(), HaveField("Running", true), Not(serving())))
		g.Expect(p.Status(supervisor.ReadyPath)).To(Equal(http.StatusServiceUnavailable))
		g.Expect(p.Status(supervisor.LivePath)).To(Equal(http.StatusOK))

		// An etcd that starts with no quorum accepts connections and never answers.
		p.Crash()
		p.Start()
		g.Eventually(p.EtcdListens).Should(BeTrue())

		g.Eventually(func(g Gomega) time.Duration {
			start := time.Now()
			g.Expect(p.Report()).To(And(data(), HaveField("ID", Not(BeZero())), Not(serving())))

			return time.Since(start)
		}).Should(BeNumerically("<", time.Second))

		pods[1].Start()
		p.Await(serving())
	})
}

func TestHaltLastsAsLongAsTheOrder(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Found(1)[0]
	before := p.Await(serving())

	p.Order(member.Order{Verb: member.Halt, Token: "another"})
	g.Consistently(p.Report).Should(HaveField("Running", true))
	p.Order(member.Order{Verb: member.Halt, Token: before.Token})
	p.Await(stopped(), data(), problem("halted"), HaveField("ID", before.ID))
	g.Consistently(p.Starts).Should(HaveLen(1))

	p.Write("order/"+member.OrderFile, nil)
	g.Eventually(p.Report).Should(sameMember(before))
}

func TestOnlyTheLatestDiscardIsKept(t *testing.T) {
	g, c := onOneVersion(t)
	p := c.Found(1)[0]
	g.Expect(os.MkdirAll(p.Path("volume/new.etcd.discarded/earlier"), 0o755)).To(Succeed())

	p.Order(member.Order{Verb: member.Discard, Token: p.Await(serving()).Token})
	p.Await(empty(), stopped())
	g.Expect(p.EtcdListens()).To(BeFalse())
	g.Expect(os.ReadDir(p.Path("volume/new.etcd.discarded"))).To(ConsistOf(HaveField("Name()", "member")))
	g.Expect(p.Path("volume/new.etcd")).NotTo(BeADirectory())
}
