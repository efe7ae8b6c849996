package integration_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const fitted = `
hosted:
  namespace: {labels: {istio-injection: enabled, claims.quartet.dev/cluster-id: other}, annotations: {team: platform}}
  pods:
    labels: {cost: shared}
    annotations: {note: hello}
    imagePullSecrets: [{name: registry}, {name: password}, {name: absent}]
    nodeSelector: {pool: control}
    tolerations: [{key: control, operator: Exists}]
    topologySpreadConstraints: [{topologyKey: zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway}]
    resources:
      default: {limits: {memory: 200Mi}}
      kube-apiserver: {limits: {memory: 2Gi}}
`

func TestAControlPlaneIsFittedToItsHost(t *testing.T) {
	w, _ := running(t, asHosted)
	home := w.home(t)

	inOperatorNamespace := "{metadata: {namespace: " + settings.Namespace + "}}"
	w.Put(testkit.FromYAML[corev1.Secret](inOperatorNamespace, "{metadata: {name: password}, stringData: {a: b}}"))
	w.Put(testkit.FromYAML[corev1.Secret](inOperatorNamespace,
		"{metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}}"))

	given, err := config.Parse([]byte(fitted))
	w.Must(err)

	w.reconfigure(func(hosted *config.Hosted) { *hosted = given.Hosted })
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(ContainSubstring("earlier settings for hosted.pods"))

	w.order(clusterv1.UpdateSettingsAnnotation)
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("True"))
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))

	var namespace corev1.Namespace
	w.Must(w.Client.Get(w.ctx, client.ObjectKey{Name: home}, &namespace))
	w.Expect(namespace.Labels).To(HaveKeyWithValue("istio-injection", "enabled"))
	w.Expect("hosted-" + namespace.Labels["claims.quartet.dev/cluster-id"]).To(Equal(home))
	w.Expect(namespace.Annotations).To(HaveKeyWithValue("team", "platform"))

	var secrets corev1.SecretList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(home)))
	w.Expect(secrets.Items).To(ContainElement(And(HaveField("Name", "registry"), HaveField("Type", corev1.SecretTypeDockerConfigJson))))
	w.Expect(secrets.Items).NotTo(ContainElement(HaveField("Name", "password")))

	for name, memory := range map[string]string{
		"kube-apiserver":          "2Gi",
		"kube-controller-manager": "200Mi",
		"kube-scheduler":          "200Mi",
	} {
		var deployment appsv1.Deployment
		w.Must(w.Client.Get(w.ctx, client.ObjectKey{Namespace: home, Name: name}, &deployment))

		pod := deployment.Spec.Template
		w.Expect(pod.Labels).To(Equal(map[string]string{"app": name, "cost": "shared"}))
		w.Expect(pod.Annotations).To(HaveKeyWithValue("note", "hello"))
		w.Expect(pod.Spec.ImagePullSecrets).To(ContainElement(HaveField("Name", "registry")))
		w.Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"pool": "control"}))
		w.Expect(pod.Spec.Tolerations).To(ConsistOf(HaveField("Key", "control")))
		w.Expect(pod.Spec.TopologySpreadConstraints).To(ConsistOf(And(
			HaveField("TopologyKey", "zone"),
			HaveField("LabelSelector.MatchLabels", map[string]string{"app": name}))))
		w.Expect(pods.Container(&pod.Spec, name).Resources.Limits.Memory().String()).To(Equal(memory))

		for _, sidecar := range pod.Spec.InitContainers {
			w.Expect(sidecar.Resources.Limits.Memory().String()).To(Equal("200Mi"))
		}
	}
}

func TestAClaimStallsWhenItsClusterDoesAndNoSooner(t *testing.T) {
	w := newWorld(t)
	asked := claimOf()

	stalledAfter := func(pause time.Duration) string {
		w.Wait(pause)
		w.Must(w.Settle())
		w.Read(asked.Name, asked)

		return testkit.Condition(asked, component.ConditionStalled)
	}

	w.Model.stuck.Store(true)
	w.ask(asked)
	w.approve(asked)

	w.Expect(stalledAfter(20*time.Minute)).To(HavePrefix("False"), "machines may take this long")
	w.Expect(stalledAfter(20 * time.Minute)).To(And(HavePrefix("True ClusterNotReady"), ContainSubstring("Cluster shop is not available")))

	w.Model.stuck.Store(false)
	w.Expect(stalledAfter(0)).To(HavePrefix("False"))
}
