package integration_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestAPodThatIsRefusedInARolloutStaysTheReportedCause(t *testing.T) {
	t.Parallel()

	const cause = "maximum memory usage per Container is 1Gi"

	limitRange := testkit.FromYAML[corev1.LimitRange](
		"{metadata: {name: ceiling}, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}")

	w := startCluster(t, newCluster(replicas{fe: 1, be: 2}), limitRange)

	w.edit("{beSpec: {limits: {memory: 2Gi}}}")
	w.settle()

	w.Wait(time.Minute)
	w.expectStalled(pods.ReasonRefused, cause)

	before := w.resource().Status
	w.Expect(before.BEStatus.RunningInstances).To(HaveExactElements("db-be-0"))

	// After a day, the steps that wait for that pod are overdue too. They must not replace the cause.
	w.Wait(24 * time.Hour)
	w.expectStalled(pods.ReasonRefused, cause)

	after := w.resource().Status
	w.Expect(after.BEStatus.ComponentCondition.Phase).To(Equal(before.BEStatus.ComponentCondition.Phase))
	w.Expect(after.FEStatus.ComponentCondition.Phase).To(Equal("available"))

	w.edit("{beSpec: {limits: {memory: 1Gi}}}")
	w.expectReady()
	w.Expect(w.condition(conditionStalled)).To(HavePrefix("False"))
}

func TestTheOperatorsPullSecretReplacesOnlyAPodThatCannotPull(t *testing.T) {
	t.Parallel()

	suite := newClassicSuite()
	suite.Define = defineClassicWith(func(options *common.Options) {
		options.PullSecrets = pods.PullSecrets{"registry"}
	})

	w := newWorld(t, suite)

	w.create(newCluster(replicas{fe: 1, be: 1}, "{beSpec: {image: '"+simulator.Unpullable+"'}}"))
	w.expectStalled(pods.ReasonNotRunning, "cannot be pulled")
	w.Expect(w.pod("db-be-0").Spec.ImagePullSecrets).To(BeEmpty(), "the namespace lacks the Secret")

	frontendUID := w.pod("db-fe-0").UID

	w.apply(secret("registry", nil))
	w.expectStalled(pods.ReasonNotRunning, "cannot be pulled")

	w.Expect(w.pod("db-be-0").Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))
	w.Expect(w.pod("db-fe-0").UID).To(Equal(frontendUID))
}
