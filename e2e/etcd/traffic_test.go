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
	// usefulWrites is how many writes show that a cluster serves.
	usefulWrites = 40
	// longestPause allows for an election and for the clients' timeouts, on a busy machine.
	longestPause = 8 * time.Second
)

// startTraffic waits for the cluster, and has clients use it until the spec ends.
func (c *cluster) startTraffic(ctx context.Context) {
	GinkgoHelper()
	c.settle(ctx)
	c.id = c.get(ctx).Status.ClusterID
	c.traffic = traffic.Start(ctx, c.addresses, c.tls)
	DeferCleanup(c.traffic.Stop)
	c.awaitWrites(ctx)
}

func (c *cluster) awaitWrites(ctx context.Context) {
	GinkgoHelper()
	since := time.Now()
	Eventually(ctx, func() int { return c.traffic.History().Writes(since) }).
		Should(BeNumerically(">=", usefulWrites), "the cluster takes no writes")
}

// keepsServing runs a step, during which writes must go on.
func (c *cluster) keepsServing(ctx context.Context, text string, step func()) {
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

// change is keepsServing for a step that gives the operator work, and lasts until that is done.
func (c *cluster) change(ctx context.Context, text string, step func()) {
	GinkgoHelper()

	c.keepsServing(ctx, text, func() {
		step()
		c.settle(ctx)
	})
}

// verify ends the traffic, and checks that one cluster served it all and that every member has it all.
func (c *cluster) verify(ctx context.Context) {
	GinkgoHelper()
	By("checking the history")
	c.awaitWrites(ctx)
	c.traffic.Stop()
	history := c.traffic.History()
	etcd := c.get(ctx)

	Expect(history.Clusters()).To(ConsistOf(c.id), "the IDs of the clusters that answered")
	Expect(etcd.Status.ClusterID).To(Equal(c.id))

	for ordinal := range int(etcd.Spec.Replicas) {
		var ledger []string
		Eventually(ctx, func() (err error) {
			ledger, err = ask(ctx, c, ordinal, (*traffic.Member).Ledger)
			return err
		}).Should(Succeed())

		Expect(history.Lost(ledger)).To(BeEmpty(), "acknowledged writes that %s lacks", c.podName(ordinal))
	}

	Expect(history.Linearizable(kind.Artifact(c.namespace + ".html"))).To(Succeed())
	AddReportEntry("History", fmt.Sprintf(
		"%d acknowledged writes, none lost; linearizable", history.Writes(time.Time{})))
}
