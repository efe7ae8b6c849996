package integration_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/doris-operator/test/simulator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestReleasedPodsWithMirroredImagesAreCurrentAndUpgradeInOrder(t *testing.T) {
	w := running(t, cluster(1, 2))
	restarts := w.restarts()

	for _, name := range []string{"db-fe-0", "db-be-0", "db-be-1"} {
		pod := get[corev1.Pod](w, name)
		pod.Spec.Containers[0].Image = "mirror.invalid/x:0123abcd"
		delete(pod.Annotations, nodegroup.ImageAnnotation)
		w.put(pod)
	}

	w.becomesReady()
	w.Expect(restarts()).To(BeEmpty())
	w.Expect(w.resource().Status.BEStatus.ComponentCondition.Phase).To(Equal(dorisv1.PhaseAvailable))

	w.edit(upgrade)
	w.becomesReady()
	w.Expect(restarts()).To(HaveExactElements("db-be-1", "db-be-0", "db-fe-0"))
}

func TestAPodThatIsRefusedInARolloutStaysTheReportedCause(t *testing.T) {
	const cause = "maximum memory usage per Container is 1Gi"

	ceiling := testkit.FromYAML[corev1.LimitRange](
		"{metadata: {name: ceiling}, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}")
	w := running(t, cluster(1, 2), ceiling)

	w.edit("{beSpec: {limits: {memory: 2Gi}}}")
	w.Expect(w.Settle()).To(Succeed())

	w.Wait(time.Minute)
	w.stalls(pods.ReasonRefused, cause)
	w.Expect(w.resource().Status.BEStatus.RunningInstances).To(HaveExactElements("db-be-0"))
	phase := w.resource().Status.BEStatus.ComponentCondition.Phase

	t.Log("the waits for that pod are overdue by now")
	w.Wait(24 * time.Hour)
	w.stalls(pods.ReasonRefused, cause)
	w.Expect(w.resource().Status.BEStatus.ComponentCondition.Phase).To(Equal(phase))
	w.Expect(w.resource().Status.FEStatus.ComponentCondition.Phase).To(Equal(dorisv1.PhaseAvailable))

	w.edit("{beSpec: {limits: {memory: 1Gi}}}")
	w.becomesReady()
	w.Expect(w.condition(component.ConditionStalled)).To(HavePrefix("False"))
}

func TestTheOperatorsPullSecretReplacesOnlyAPodThatCannotPull(t *testing.T) {
	t.Parallel()

	suite := classicSuite()
	suite.Define = func(m *model, outside testkit.Outside) component.Definition[*classic, doriscluster.State] {
		return common.Define(doriscluster.Kind(), common.Options{
			GuardImage:  "doris-operator:1",
			PullSecrets: pods.PullSecrets{"registry"},
			Admin:       doris.Network{Dial: m.Counted(outside).Dial},
		})
	}

	w := newWorld(t, suite)
	w.Expect(w.Create(cluster(1, 1, "{beSpec: {image: '"+simulator.Unpullable+"'}}"))).To(Succeed())
	w.stalls(pods.ReasonNotRunning, "cannot be pulled")
	w.Expect(get[corev1.Pod](w, "db-be-0").Spec.ImagePullSecrets).To(BeEmpty(), "the namespace lacks it")
	frontend := get[corev1.Pod](w, "db-fe-0").UID

	w.put(secret("registry"))
	w.stalls(pods.ReasonNotRunning, "cannot be pulled")
	w.Expect(get[corev1.Pod](w, "db-be-0").Spec.ImagePullSecrets).To(HaveExactElements(HaveField("Name", "registry")))
	w.Expect(get[corev1.Pod](w, "db-fe-0").UID).To(Equal(frontend))
}

func TestDataInADirectoryNamedAfterThePodOutlastsThePod(t *testing.T) {
	files := configMap("conf", "fe.conf", feConf+"/${POD_NAME}", "be.conf", beConf+"/${POD_NAME}")
	w := running(t, withConf(), files)
	w.Expect(w.Model.CreateTable("t", 4, 1)).To(Succeed())
	w.Expect(w.condition(common.ConditionDataOnVolumes)).To(HavePrefix("True"))

	w.edit(upgrade)
	w.becomesReady()
	w.servesItsTable()
}

func TestAVariableThatWouldMoveTheDataStalls(t *testing.T) {
	resource := withConf()
	editing[*classic]("{beSpec: {envVars: [{name: DISK, value: a}]}}")(resource)
	w := running(t, resource, configMap("conf", "fe.conf", feConf, "be.conf", beConf+"/${DISK}"))
	restarts := w.restarts()

	w.edit("{beSpec: {envVars: [{name: DISK, value: b}]}}")
	w.stalls("DataLeftBehind", "/data/a")
	w.Expect(restarts()).To(BeEmpty())
}
