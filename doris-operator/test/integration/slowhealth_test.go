package integration_test

import (
	"context"
	"net"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestASurveyThatRunsOutOfTimeForTheTabletsStillHasTheNodes(t *testing.T) {
	w := loaded(t, cluster(1, 3))
	w.Model.HealthWalk = time.Minute

	address := net.JoinHostPort(get[corev1.Pod](w, "db-fe-0").Status.PodIP, "9030")
	target := doris.Target{
		Endpoints: []doris.Endpoint{{Name: "db-fe-0", Address: address}},
		Accounts:  []doris.Account{{User: "root", Password: generated()}},
		Detail:    true,
	}

	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()

	surveys := make(chan doris.Survey, 1)
	go func() { surveys <- doris.Network{Dial: w.Model.Dial}.Survey(ctx, target) }()
	w.Eventually(w.Model.HealthWalks, time.Minute).Should(BeNumerically(">", 0))
	giveUp()

	survey := <-surveys
	w.Expect(survey.Known()).To(BeTrue(), survey.Problem)
	w.Expect(survey.Nodes).To(HaveLen(4))
	w.Expect(survey.Health).To(BeNil())
}

func TestARolloutGoesOnWhenAWalkTakesLongerThanAPassMayWait(t *testing.T) {
	w := loaded(t, cluster(1, 3))
	w.Model.HealthWalk = 400 * time.Millisecond
	w.Define = func(m *model, outside testkit.Outside) component.Definition[*classic, doriscluster.State] {
		return common.Define(doriscluster.Kind(), common.Options{
			GuardImage:        "doris-operator:1",
			Admin:             doris.Network{Dial: m.Counted(outside).Dial},
			FreshLookDeadline: 300 * time.Millisecond,
		})
	}

	w.Expect(w.Restart()).To(Succeed())

	restarts := w.restarts()
	w.edit("{beSpec: {image: 'be:2'}}")
	w.until(func() bool { return len(restarts()) == 2 })
}
