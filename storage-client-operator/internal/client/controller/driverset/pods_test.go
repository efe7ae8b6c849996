package driverset

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/pods"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

func settingsOf(t *testing.T, text string) storage.DriverSetSpec {
	t.Helper()

	spec, err := specOf(map[string]string{"drivers.yaml": text}, false, false)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return spec
}

func provisionerOf(state State) corev1.PodTemplateSpec {
	return convert[appsv1.Deployment](state.blockDriver().provisioner()).Spec.Template
}

func TestAContainersOwnResourcesWinOverThoseOfThePod(t *testing.T) {
	g := NewWithT(t)

	pod := provisionerOf(stateOf(settingsOf(t, `
provisioners:
  resources: {limits: {memory: 100Mi}}
  containerResources: {csi-rbdplugin: {limits: {memory: 1Gi}}}`))).Spec

	g.Expect(pods.Container(&pod, "csi-rbdplugin").Resources.Limits.Memory().String()).To(Equal("1Gi"))

	attacher := pods.Container(&pod, "csi-attacher").Resources
	g.Expect(attacher.Limits.Memory().String()).To(Equal("100Mi"))
	g.Expect(attacher.Requests).To(BeEmpty(), "the default request would be above the limit")
}

func TestSettingsReplaceTheDefaultsButNotTheSelector(t *testing.T) {
	const native = "sidecar.istio.io/nativeSidecar"

	g := NewWithT(t)
	g.Expect(provisionerOf(stateOf(storage.DriverSetSpec{})).Annotations).To(HaveKeyWithValue(native, "true"))

	template := provisionerOf(stateOf(settingsOf(t, `
provisioners:
  labels: {app: mine, team: 12e345}
  annotations: {`+native+`: "false"}
  priorityClassName: ""
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]`)))

	g.Expect(template.Labels).To(Equal(map[string]string{"app": "csi-rbdplugin-provisioner", "team": "12e345"}))
	g.Expect(template.Annotations).To(HaveKeyWithValue(native, "false"))
	g.Expect(template.Spec.PriorityClassName).To(BeEmpty())
	g.Expect(template.Spec.TopologySpreadConstraints).To(HaveExactElements(HaveField("TopologyKey", "zone")))
}

func TestTheConsoleHasTheOperatorsPullSecretsUnlessItNamesItsOwn(t *testing.T) {
	for settings, secret := range map[string]string{"{}": "registry", "{imagePullSecrets: [{name: own}]}": "own"} {
		g := NewWithT(t)

		state := stateOf(settingsOf(t, "{images: {console: 'console:1'}, console: "+settings+"}"), platform.ConsolePlugin)
		state.pullSecrets = pods.PullSecrets{"registry"}

		rendered, err := renderConsole(state)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(rendered).To(ContainElement(WithTransform(
			func(object any) any { return convert[appsv1.Deployment](object).Spec.Template.Spec.ImagePullSecrets },
			HaveExactElements(HaveField("Name", secret)))))
	}
}

func TestUpgradingTheOperatorRestartsNoNodePlugin(t *testing.T) {
	g := NewWithT(t)

	text, err := os.ReadFile("testdata/v1/node-plugins.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var released map[string]appsv1.DaemonSet
	g.Expect(yaml.UnmarshalStrict(text, &released)).To(Succeed())

	state := stateOf(storage.DriverSetSpec{})
	state.pullSecrets = pods.PullSecrets{"registry"}
	state.workloads = map[string]workloads{
		"rbd":    {nodePlugin: released["rbd"]},
		"cephfs": {nodePlugin: released["cephfs"]},
	}

	for _, d := range state.drivers() {
		g.Expect(convert[appsv1.DaemonSet](d.nodePlugin()).Spec.Template).To(Equal(released[d.kind].Spec.Template), d.kind)
	}
}
