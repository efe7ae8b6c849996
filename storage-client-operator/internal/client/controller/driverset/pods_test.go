package driverset

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/pods"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// specFrom parses the text of the ConfigMap's key drivers.yaml.
func specFrom(t *testing.T, text string) storage.DriverSetSpec {
	t.Helper()

	spec, err := parseSettings(map[string]string{"drivers.yaml": text}, environment{})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return spec
}

// provisionerPod renders the pod of the RBD provisioner.
func provisionerPod(spec storage.DriverSetSpec) corev1.PodTemplateSpec {
	rendered := newState(spec).blockDriver().provisioner()

	return convert.Must[appsv1.Deployment](rendered).Spec.Template
}

func TestAContainersOwnResourcesWinOverThoseOfThePod(t *testing.T) {
	g := NewWithT(t)
	spec := specFrom(t, `
provisioners:
  resources: {limits: {memory: 100Mi}}
  containerResources: {csi-rbdplugin: {limits: {memory: 1Gi}}}`)

	pod := provisionerPod(spec).Spec

	plugin := pods.Container(&pod, "csi-rbdplugin").Resources
	g.Expect(plugin.Limits.Memory().String()).To(Equal("1Gi"))

	attacher := pods.Container(&pod, "csi-attacher").Resources
	g.Expect(attacher.Limits.Memory().String()).To(Equal("100Mi"))
	g.Expect(attacher.Requests).To(BeEmpty(), "the default request would be above the limit")
}

func TestSettingsReplaceTheDefaultsButNotTheSelector(t *testing.T) {
	const nativeSidecar = "sidecar.istio.io/nativeSidecar"

	g := NewWithT(t)
	g.Expect(provisionerPod(storage.DriverSetSpec{}).Annotations).To(HaveKeyWithValue(nativeSidecar, "true"))

	spec := specFrom(t, `
provisioners:
  labels: {app: mine, team: 12e345}
  annotations: {`+nativeSidecar+`: "false"}
  priorityClassName: ""
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]`)

	pod := provisionerPod(spec)

	g.Expect(pod.Labels).To(Equal(map[string]string{"app": "csi-rbdplugin-provisioner", "team": "12e345"}))
	g.Expect(pod.Annotations).To(HaveKeyWithValue(nativeSidecar, "false"))
	g.Expect(pod.Spec.PriorityClassName).To(BeEmpty())
	g.Expect(pod.Spec.TopologySpreadConstraints).To(HaveExactElements(HaveField("TopologyKey", "zone")))
}

func TestTheConsoleHasTheOperatorsPullSecretsUnlessItNamesItsOwn(t *testing.T) {
	cases := []struct {
		settings   string
		wantSecret string
	}{
		{settings: "{}", wantSecret: "registry"},
		{settings: "{imagePullSecrets: [{name: own}]}", wantSecret: "own"},
	}

	pullSecretsOf := func(object any) any {
		return convert.Must[appsv1.Deployment](object).Spec.Template.Spec.ImagePullSecrets
	}

	for _, test := range cases {
		g := NewWithT(t)

		spec := specFrom(t, "{images: {console: 'console:1'}, console: "+test.settings+"}")
		state := newState(spec, platform.ConsolePlugin)
		state.pullSecrets = pods.PullSecrets{"registry"}

		rendered, err := renderConsole(state)
		g.Expect(err).NotTo(HaveOccurred())

		onlyThatSecret := HaveExactElements(HaveField("Name", test.wantSecret))
		g.Expect(rendered).To(ContainElement(WithTransform(pullSecretsOf, onlyThatSecret)))
	}
}

func TestUpgradingTheOperatorRestartsNoNodePlugin(t *testing.T) {
	g := NewWithT(t)

	text, err := os.ReadFile("testdata/v1/node-plugins.yaml")
	g.Expect(err).NotTo(HaveOccurred())

	var released map[string]appsv1.DaemonSet
	g.Expect(yaml.UnmarshalStrict(text, &released)).To(Succeed())

	state := newState(storage.DriverSetSpec{})
	state.pullSecrets = pods.PullSecrets{"registry"}
	state.workloads = map[string]workloads{
		"rbd":    {nodePlugin: released["rbd"]},
		"cephfs": {nodePlugin: released["cephfs"]},
	}

	for _, driver := range state.drivers() {
		rendered := convert.Must[appsv1.DaemonSet](driver.nodePlugin())

		g.Expect(rendered.Spec.Template).To(Equal(released[driver.driverType].Spec.Template), driver.driverType)
	}
}
