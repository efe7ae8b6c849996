package etcd_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
	"github.com/quartet-operators/quartet/e2e/internal/traffic"
)

const (
	// enoughWrites is how many writes show that a cluster serves.
	enoughWrites = 40
	// longestPause allows for an election and for the clients' timeouts, on a busy machine.
	longestPause = 8 * time.Second
)

// startTraffic waits for the cluster, and has clients use it until the spec ends.
func (c *testCluster) startTraffic(ctx context.Context) {
	GinkgoHelper()

	c.awaitSettled(ctx)
	c.id = c.getEtcd(ctx).Status.ClusterID

	c.traffic = traffic.Start(ctx, c.addresses, c.tls)
	DeferCleanup(c.traffic.Stop)
	c.awaitWrites(ctx)
}

// awaitWrites waits until the cluster has acknowledged enough new writes to show that it serves.
func (c *testCluster) awaitWrites(ctx context.Context) {
	GinkgoHelper()

	since := time.Now()
	Eventually(ctx, func() int { return c.traffic.History().Writes(since) }).
		Should(BeNumerically(">=", enoughWrites), "the cluster takes no writes")
}

// whileServing runs a step, and checks that writes did not pause for too long during it.
func (c *testCluster) whileServing(ctx context.Context, text string, step func()) {
	GinkgoHelper()

	By(text)

	start := time.Now()
	step()
	c.awaitWrites(ctx)
	end := time.Now()

	history := c.traffic.History()
	pause := history.LongestPause(start, end)
	GinkgoWriter.Printf(
		"  %.0f s, %d writes, longest pause %.1f s\n",
		end.Sub(start).Seconds(), history.Writes(start), pause.Seconds())

	Expect(pause).To(BeNumerically("<", longestPause), "writes paused while %s", text)
}

// changeWhileServing is like whileServing, but after the step it also waits until the operator has finished its work.
func (c *testCluster) changeWhileServing(ctx context.Context, text string, step func()) {
	GinkgoHelper()

	c.whileServing(ctx, text, func() {
		step()
		c.awaitSettled(ctx)
	})
}

// verifyHistory stops the traffic and checks its history: one cluster answered every request, every member has every
// acknowledged write, and the history is linearizable.
func (c *testCluster) verifyHistory(ctx context.Context) {
	GinkgoHelper()

	By("checking the history")
	c.awaitWrites(ctx)
	c.traffic.Stop()

	history := c.traffic.History()
	etcd := c.getEtcd(ctx)

	Expect(history.Clusters()).To(ConsistOf(c.id), "the IDs of the clusters that answered")
	Expect(etcd.Status.ClusterID).To(Equal(c.id))

	for ordinal := range int(etcd.Spec.Replicas) {
		ledger := c.ledgerKeys(ctx, ordinal)
		Expect(history.Lost(ledger)).To(BeEmpty(), "acknowledged writes that %s lacks", c.podName(ordinal))
	}

	Expect(history.Linearizable(kind.ArtifactPath(c.namespace + ".html"))).To(Succeed())

	writes := history.Writes(time.Time{})
	AddReportEntry("History", fmt.Sprintf("%d acknowledged writes, none lost; linearizable", writes))
}
