package integration_test

import (
	"testing"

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

const podSettings = `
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

func TestAControlPlaneGetsTheAdministratorsPodSettings(t *testing.T) {
	w, _ := newRunningWorld(t, asHosted)
	namespace := namespaceNamed(w.hostedNamespace())

	inOperatorNamespace := "{metadata: {namespace: " + settings.Namespace + "}}"
	w.Put(testkit.FromYAML[corev1.Secret](inOperatorNamespace, "{metadata: {name: password}, stringData: {a: b}}"))
	w.Put(testkit.FromYAML[corev1.Secret](inOperatorNamespace,
		"{metadata: {name: registry}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: '{}'}}"))

	configured, err := config.Parse([]byte(podSettings))
	w.Must(err)

	w.restartWith(func(c *config.Config) { c.Hosted = configured.Hosted })
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(ContainSubstring("earlier settings for hosted.pods"))

	w.annotate(clusterv1.UpdateSettingsAnnotation)
	w.Expect(w.condition(clusterv1.ConditionSettingsCurrent)).To(HavePrefix("True"))
	w.Expect(w.condition(component.ConditionReady)).To(HavePrefix("True"))

	w.Must(w.reread(namespace))
	w.Expect(namespace.Labels).To(HaveKeyWithValue("istio-injection", "enabled"))
	w.Expect("hosted-" + namespace.Labels["claims.quartet.dev/cluster-id"]).To(Equal(namespace.Name))
	w.Expect(namespace.Annotations).To(HaveKeyWithValue("team", "platform"))

	var secrets corev1.SecretList
	w.Must(w.Client.List(w.ctx, &secrets, client.InNamespace(namespace.Name)))
	w.Expect(secrets.Items).To(ContainElement(And(
		HaveField("Name", "registry"),
		HaveField("Type", corev1.SecretTypeDockerConfigJson),
	)))
	w.Expect(secrets.Items).NotTo(ContainElement(HaveField("Name", "password")))

	w.expectPodSettings(w.deployment(namespace.Name, "kube-apiserver"), "2Gi")
	w.expectPodSettings(w.deployment(namespace.Name, "kube-controller-manager"), "200Mi")
	w.expectPodSettings(w.deployment(namespace.Name, "kube-scheduler"), "200Mi")
}

func (w world) expectPodSettings(deployment *appsv1.Deployment, memoryLimit string) {
	name := deployment.Name
	pod := deployment.Spec.Template

	w.Expect(pod.Labels).To(Equal(map[string]string{"app": name, "cost": "shared"}))
	w.Expect(pod.Annotations).To(HaveKeyWithValue("note", "hello"))

	w.Expect(pod.Spec.ImagePullSecrets).To(ContainElement(HaveField("Name", "registry")))
	w.Expect(pod.Spec.NodeSelector).To(Equal(map[string]string{"pool": "control"}))
	w.Expect(pod.Spec.Tolerations).To(ConsistOf(HaveField("Key", "control")))
	w.Expect(pod.Spec.TopologySpreadConstraints).To(ConsistOf(And(
		HaveField("TopologyKey", "zone"),
		HaveField("LabelSelector.MatchLabels", map[string]string{"app": name}),
	)))

	w.Expect(pods.Container(&pod.Spec, name).Resources.Limits.Memory().String()).To(Equal(memoryLimit))

	for _, sidecar := range pod.Spec.InitContainers {
		w.Expect(sidecar.Resources.Limits.Memory().String()).To(Equal("200Mi"))
	}
}
