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

// withoutSizes leaves out the sizes of the database, which grow whenever etcd commits to it.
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
	onEveryVersion(t, func(t *testing.T, g *WithT, cluster *agentpods.Cluster) {
		// The program's name ends in its version, such as 3.6.
		version := cluster.Etcd[len(cluster.Etcd)-len("3.x"):]

		// An empty volume waits for an order, and keeps its token across a crash.
		pod := cluster.Pod(0)
		pod.Start()
		ticket := pod.Await(isEmpty(), isStopped()).Token
		g.Expect(pod.Status(supervisor.LivePath)).To(Equal(http.StatusOK))
		g.Expect(pod.Status(supervisor.ReadyPath)).To(Equal(http.StatusServiceUnavailable))

		pod.Crash()
		pod.Start()
		g.Expect(pod.Await(isEmpty()).Token).To(Equal(ticket))
		g.Expect(pod.Starts()).To(BeEmpty())

		// The order founds the cluster.
		foundOrder := member.Order{
			Verb:           member.Found,
			Token:          ticket,
			InitialCluster: agentpods.InitialCluster(pod),
			ClusterToken:   "first",
		}
		pod.Order(foundOrder)

		first := pod.Await(isServing(), hasData(), HaveField("Leader", true), HaveField("ClusterVersion", version+".0"))
		g.Expect(first.Token).NotTo(Equal(ticket))
		g.Expect(first.PodUID).To(Equal("uid-main-0"))
		g.Expect(first.Version).To(HavePrefix(version))
		g.Expect(pod.Status(supervisor.ReadyPath)).To(Equal(http.StatusOK))

		pod.PutKeys(3)
		list, err := pod.Client(nil).MemberList(t.Context(), &etcdserverpb.MemberListRequest{})
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(first.ClusterID).To(BeEquivalentTo(list.GetHeader().GetClusterId()))
		g.Expect(first.Members).To(Equal([]member.Peer{{ID: first.ID, Name: "test-main-0", PeerURLs: first.PeerURLs}}))
		g.Eventually(pod.Report).Should(WithTransform(withoutSizes, Equal(withoutSizes(first))),
			"serving clients must change nothing else")

		// A member with data restarts without an order.
		pod.Stop()
		g.Expect(string(pod.Read("log"))).To(ContainSubstring("closed etcd server"))

		withdrawOrder(pod)
		pod.Start()
		pod.Await(isServing(), HaveField("ID", first.ID), HaveField("ClusterID", first.ClusterID))
		g.Expect(pod.CountKeys()).To(Equal(3))

		// A wiped volume gets a new token.
		pod.Stop()
		g.Expect(os.RemoveAll(pod.Path(dataDir))).To(Succeed())
		pod.Order(foundOrder)
		starts := pod.Starts()

		pod.Start()
		wiped := pod.Await(isEmpty(), HaveField("ID", BeZero()))
		g.Expect(wiped.Token).NotTo(Equal(ticket))
		g.Consistently(pod.Starts).Should(Equal(starts), "the old order must not found a second cluster")
	})
}

func TestJoinLeaveAndDiscard(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, cluster *agentpods.Cluster) {
		first := cluster.Found(1)[0]
		first.PutKeys(3)
		client := first.Client(nil)

		second := cluster.Pod(1)
		second.Start()
		ticket := second.Await(isEmpty()).Token

		// Until the cluster has added it, the member fails to start and stays empty.
		second.Order(member.Order{
			Verb:           member.Join,
			Token:          ticket,
			InitialCluster: agentpods.InitialCluster(first, second),
		})
		second.Await(isEmpty(), hasProblem("member count is unequal"), HaveField("Token", ticket))

		// It joins as a learner.
		first.Retry(func(ctx context.Context) error {
			request := &etcdserverpb.MemberAddRequest{PeerURLs: []string{second.PeerURL()}, IsLearner: true}
			_, err := client.MemberAdd(ctx, request)

			return err
		})

		learner := second.Await(hasData(), HaveField("Learner", true), Not(isServing()), hasNoProblem())
		first.Await(HaveField("Members", ContainElement(And(HaveField("ID", learner.ID), HaveField("Learner", true)))))

		// It serves once it is promoted.
		first.Retry(func(ctx context.Context) error {
			_, err := client.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: uint64(learner.ID)})
			return err
		})

		clusterID := first.Await(hasData()).ClusterID
		second.Await(isServing(), HaveField("Members", HaveLen(2)), HaveField("ClusterID", clusterID))
		g.Expect(second.CountKeys()).To(Equal(3))

		// After its removal it keeps its data, until an order discards that.
		first.Retry(func(ctx context.Context) error {
			_, err := client.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(learner.ID)})
			return err
		})

		second.Await(hasProblem("removed from the cluster"))
		second.AwaitRestarts()
		second.Await(hasData(), Not(isServing()), HaveField("ID", learner.ID), HaveField("Token", learner.Token))

		second.Order(member.Order{Verb: member.Discard, Token: learner.Token})
		after := second.Await(isEmpty(), isStopped(), HaveField("ID", BeZero()), hasNoProblem())
		g.Expect(after.Token).NotTo(BeElementOf("", ticket, learner.Token))
		g.Expect(second.Path("volume/new.etcd.discarded/member/snap/db")).To(BeARegularFile())
	})
}

func TestNoQuorumIsNotServing(t *testing.T) {
	onEveryVersion(t, func(_ *testing.T, g *WithT, cluster *agentpods.Cluster) {
		pods := cluster.Found(2)
		survivor := pods[0]
		other := pods[1]

		other.Crash()

		// The survivor still believes that it has a leader. Only a linearizable read shows the loss at once.
		g.Expect(survivor.Report()).To(And(hasData(), HaveField("Running", true), Not(isServing())))
		g.Expect(survivor.Status(supervisor.ReadyPath)).To(Equal(http.StatusServiceUnavailable))
		g.Expect(survivor.Status(supervisor.LivePath)).To(Equal(http.StatusOK))

		// An etcd that starts with no quorum accepts connections and never answers. The report must still be quick.
		survivor.Crash()
		survivor.Start()
		g.Eventually(survivor.EtcdListens).Should(BeTrue())

		timeOneReport := func(g Gomega) time.Duration {
			start := time.Now()
			g.Expect(survivor.Report()).To(And(hasData(), HaveField("ID", Not(BeZero())), Not(isServing())))

			return time.Since(start)
		}
		g.Eventually(timeOneReport).Should(BeNumerically("<", time.Second))

		other.Start()
		survivor.Await(isServing())
	})
}

func TestHaltLastsAsLongAsTheOrder(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Found(1)[0]
	before := pod.Await(isServing())

	pod.Order(member.Order{Verb: member.Halt, Token: "another"})
	g.Consistently(pod.Report).Should(HaveField("Running", true))

	pod.Order(member.Order{Verb: member.Halt, Token: before.Token})
	pod.Await(isStopped(), hasData(), hasProblem("halted"), HaveField("ID", before.ID))
	g.Consistently(pod.Starts).Should(HaveLen(1))

	withdrawOrder(pod)
	g.Eventually(pod.Report).Should(sameMember(before))
}

func TestOnlyTheLatestDiscardIsKept(t *testing.T) {
	g, cluster := onOneVersion(t)
	pod := cluster.Found(1)[0]
	g.Expect(os.MkdirAll(pod.Path("volume/new.etcd.discarded/earlier"), 0o755)).To(Succeed())
	token := pod.Await(isServing()).Token

	pod.Order(member.Order{Verb: member.Discard, Token: token})
	pod.Await(isEmpty(), isStopped())

	g.Expect(pod.EtcdListens()).To(BeFalse())
	g.Expect(os.ReadDir(pod.Path("volume/new.etcd.discarded"))).To(ConsistOf(HaveField("Name()", "member")))
	g.Expect(pod.Path(dataDir)).NotTo(BeADirectory())
}
