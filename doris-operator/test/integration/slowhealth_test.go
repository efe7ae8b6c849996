package integration_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

// To report the tablets' health, the master FE walks over every tablet. In a large cluster that takes minutes.

func TestASurveyThatRunsOutOfTimeForTheTabletsStillHasTheNodes(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 3}))
	w.Model.HealthQueryTime = time.Minute

	target := doris.Target{
		Endpoints:        []doris.Endpoint{w.firstFE()},
		Accounts:         []doris.Account{{User: "root", Password: generatedSecret}},
		ReadTabletHealth: true,
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	surveys := make(chan doris.Survey, 1)

	go func() {
		surveys <- doris.MySQLClient{Dial: w.Model.Dial}.Survey(ctx, target)
	}()

	// The survey is cancelled once the walk has begun.
	w.Eventually(w.Model.HealthQueries, time.Minute).Should(BeNumerically(">", 0))
	cancel()

	survey := <-surveys
	w.Expect(survey.Known()).To(BeTrue(), survey.Problem)
	w.Expect(survey.Nodes).To(HaveLen(4))
	w.Expect(survey.Health).To(BeNil())
}

func TestARolloutGoesOnWhenAWalkTakesLongerThanAPassMayWait(t *testing.T) {
	t.Parallel()

	w := startClusterWithTable(t, newCluster(replicas{fe: 1, be: 3}))
	w.Model.HealthQueryTime = 400 * time.Millisecond

	w.Define = defineClassicWith(func(options *common.Options) {
		options.RefreshDeadline = 300 * time.Millisecond
	})
	w.Expect(w.Restart()).To(Succeed())

	restarts := w.trackRestarts()

	w.edit("{beSpec: {image: 'be:2'}}")

	// This fails the test unless the second restart comes.
	w.runUntil(func() bool { return len(restarts()) == 2 })
}
