package etcd_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/images"
	"github.com/quartet-operators/quartet/shared/pods"
)

func TestANewClusterHasPeerTLSIsSpreadAndIsSizedByItsVolume(t *testing.T) {
	w := newWorld(t, "{replicas: 3, storageCapacity: 3Gi}")
	pod := w.pod("db-0").Spec

	w.Expect(w.Model.Members()).To(haveOnlyPeerURLsWith("https://"))
	w.Expect(w.etcdConfigFile()).To(ContainSubstring("quota-backend-bytes: 1073741824\n"))
	w.Expect(pod.Containers[0].Resources.Requests.Memory().String()).To(Equal("256Mi"))
	w.Expect(w.condition("DefaultsCurrent")).To(HavePrefix("True"))

	antiAffinity := pod.Affinity.PodAntiAffinity
	w.Expect(antiAffinity.RequiredDuringSchedulingIgnoredDuringExecution).To(BeEmpty(), "one node has to be enough")
	w.Expect(antiAffinity.PreferredDuringSchedulingIgnoredDuringExecution).To(ConsistOf(
		HaveField("PodAffinityTerm.TopologyKey", corev1.LabelHostname),
		HaveField("PodAffinityTerm.TopologyKey", corev1.LabelTopologyZone),
	))
}

func TestASpecWithItsOwnPlacementGetsNoDefaultAffinity(t *testing.T) {
	w := newWorld(t, "{replicas: 1, schedulingConstraints: {topologySpreadConstraints: "+spreadOver("rack")+"}}")

	w.Expect(w.pod("db-0").Spec.Affinity).To(BeNil())
}

func TestAnEtcdThatStartsOnExistingVolumesKeepsTheirVersion(t *testing.T) {
	w := newWorld(t, "{replicas: 3, "+etcdVersion("3.5.27")+"}")
	w.deleteEtcd()

	w.create(etcdWith("{replicas: 3}"))

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	w.Expect(w.images().Etcd).To(Equal(testImages.Etcd35))
	w.Expect(w.etcd().Status.Version).To(HavePrefix("3.5."))
}

func TestUpgradingTheOperatorRestartsNothingUntilARolloutOrARequest(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")

	second := images.Defaults{Etcd: "example.invalid/etcd:v3.6.2", Agent: "example.invalid/agent:2"}
	w.restartOperator(autoReconcile(), second)

	// Scaling changes no pod, so the old images stay.
	writes := w.edit(setting("{replicas: 3}"))

	w.Expect(writes).NotTo(ContainElement(HavePrefix("DELETE")))
	w.Expect(w.images()).To(Equal(podImages{Etcd: testImages.Etcd, Agent: testImages.Agent}))
	w.Expect(w.condition("ImagesCurrent")).To(And(
		HavePrefix("False"),
		ContainSubstring(second.Agent),
		ContainSubstring(v1alpha1.UpdateImagesAnnotation),
	))

	// An edit that restarts the pods anyway brings the new ones.
	w.edit(setting("{etcd: {quota: 1Gi}}"))

	w.Expect(w.images()).To(Equal(podImages{Etcd: second.Etcd, Agent: second.Agent}))
	w.Expect(w.condition("ImagesCurrent")).To(HavePrefix("True"))

	// So does a request, but a default never changes etcd's minor version.
	third := images.Defaults{Etcd: "example.invalid/etcd:v3.7.0", Agent: "example.invalid/agent:3"}
	w.restartOperator(manualReconcile(), third)
	w.edit(annotating(v1alpha1.UpdateImagesAnnotation, "true"))

	w.Expect(w.images()).To(Equal(podImages{Etcd: second.Etcd, Agent: third.Agent}))
	w.Expect(w.etcd().Annotations).NotTo(HaveKey(v1alpha1.UpdateImagesAnnotation))
	w.Expect(w.condition("ImagesCurrent")).To(ContainSubstring("set spec.etcd.image"))
}

func TestGardenersImagesAreReplacedWithOneEventEach(t *testing.T) {
	w := newWorld(t, `{replicas: 1,
		etcd: {image: 'mirror.invalid/gardener/etcd-wrapper:v0.6.0'},
		backup: {image: 'mirror.invalid/gardener/etcdbrctl:v0.40.0'}}`)
	w.Expect(w.images()).To(Equal(podImages{Etcd: testImages.Etcd35, Agent: testImages.Agent}))

	w.edit(setting("{replicas: 2}"))

	var events []string
	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal ImageMapped"), &events))
	w.Expect(events).To(ConsistOf(ContainSubstring("spec.etcd.image"), ContainSubstring("spec.backup.image")))
}

func TestTheChartsPullSecretsRestartNothingAndComeWithTheNextRollout(t *testing.T) {
	w := newWorld(t, "{replicas: 1}")
	pullSecrets := func() []corev1.LocalObjectReference { return w.pod("db-0").Spec.ImagePullSecrets }

	for _, name := range []string{"chart", "other"} {
		present := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: name}}
		w.Expect(w.Client.Create(t.Context(), present)).To(Succeed())
	}

	settings := autoReconcile()
	settings.PullSecrets = pods.PullSecrets{"chart", "absent", "other"}
	w.restartOperator(settings, testImages)
	w.settle()

	w.Expect(restarts(w.Writes())).To(BeEmpty())
	w.Expect(w.condition("DefaultsCurrent")).To(HaveSuffix("the operator's pull secrets"))

	writes := w.edit(setting("{serviceAccountAnnotations: {example.invalid/role: backups}}"))

	account := get(w, "db", &corev1.ServiceAccount{})
	w.Expect(account.Annotations).To(HaveKeyWithValue("example.invalid/role", "backups"))
	w.Expect(restarts(writes)).To(HaveLen(1))
	w.Expect(pullSecrets()).To(HaveExactElements(HaveField("Name", "chart"), HaveField("Name", "other")))

	w.edit(setting("{imagePullSecrets: [{name: own}]}"))

	w.Expect(pullSecrets()).To(HaveExactElements(HaveField("Name", "own")))
}
