package addons_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
)

var publicAddresses = []netip.Addr{netip.MustParseAddr("192.0.2.1")}

func settingsWith(t *testing.T, manifests ...string) addons.Settings {
	t.Helper()

	defaults, err := config.Parse(nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	settings := addons.Settings{
		Version:        "v1.34.3",
		KubeProxyImage: "registry.k8s.io/kube-proxy:v1.34.3",
		Images:         defaults.Hosted.Images,
		Networks:       defaults.Hosted.Networks,
		Host:           "nodes.test",
		APIPort:        30001,
		TunnelPort:     30002,
		CA:             []byte("the CA"),
	}

	for i, text := range manifests {
		settings.Manifests = append(settings.Manifests, addons.Manifest{
			Source: "cni",
			Key:    fmt.Sprint(i, ".yaml"),
			Text:   text,
		})
	}

	return settings
}

func named(objects []*unstructured.Unstructured, kind, name string) []*unstructured.Unstructured {
	var found []*unstructured.Unstructured
	for _, object := range objects {
		if object.GetKind() == kind && object.GetName() == name {
			found = append(found, object)
		}
	}

	return found
}

// A change to a pod template here restarts that add-on in every hosted cluster when the operator is upgraded.
func TestGoldenAddOns(t *testing.T) {
	g := NewWithT(t)

	objects, err := addons.Render(settingsWith(t), publicAddresses)
	g.Expect(err).NotTo(HaveOccurred())

	var documents strings.Builder
	for _, object := range objects {
		document, err := yaml.Marshal(object.Object)
		g.Expect(err).NotTo(HaveOccurred())
		fmt.Fprintf(&documents, "---\n%s", document)
	}

	golden.Check(t, "testdata/built-in.golden.yaml", documents.String())
}

const cniSettings = `# The CNI's settings.
apiVersion: v1
kind: ConfigMap
metadata:
  name: cni
  namespace: kube-system
data:
  net.json: '{"Network": "${POD_NETWORK}", "Services": "${SERVICE_NETWORK}"}'
  host: ${API_SERVER_HOST}
  port: ${API_SERVER_PORT}
  script: echo ${HOME} $POD_NETWORK
`

func TestAManifestGivesTheSameObjectHoweverItWasSaved(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(cniSettings))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	fromWindows := "\ufeff" + strings.ReplaceAll(cniSettings, "\n", "\r\n")
	exported := strings.Replace(cniSettings, "metadata:\n", "metadata:\n  uid: abc\n  resourceVersion: '7'\n", 1)

	for name, configMap := range map[string]corev1.ConfigMap{
		"clean":                {Data: map[string]string{"cni.yaml": cniSettings}},
		"from Windows":         {Data: map[string]string{"cni.yaml": fromWindows}},
		"with empty documents": {Data: map[string]string{"cni.yaml": "---\n# nothing\n---\n" + cniSettings + "---\n"}},
		"from kubectl get":     {Data: map[string]string{"cni.yaml": exported}},
		"from PowerShell":      {BinaryData: map[string][]byte{"cni.yaml": utf16}},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			settings := settingsWith(t)
			settings.Manifests = addons.ManifestsOf(&configMap)

			objects, err := addons.Render(settings, publicAddresses)
			g.Expect(err).NotTo(HaveOccurred())

			g.Expect(objects[len(objects)-1].Object).To(Equal(foreignkind.Fields{
				"apiVersion": "v1",
				"kind":       "ConfigMap",
				"metadata": foreignkind.Fields{
					"name":      "cni",
					"namespace": metav1.NamespaceSystem,
					"labels":    foreignkind.Fields{addons.Label: "true"},
				},
				"data": foreignkind.Fields{
					"net.json": `{"Network": "10.120.0.0/16", "Services": "10.121.0.0/16"}`,
					"host":     "nodes.test",
					"port":     "30001",
					"script":   "echo ${HOME} $POD_NETWORK",
				},
			}))
		})
	}
}

func TestABadManifestIsNamedAndStopsOnlyTheAdministratorsAddOns(t *testing.T) {
	for text, want := range map[string]string{
		"kind: [":                           "key 1.yaml of ConfigMap cni: document 1",
		"just: text":                        "give it an apiVersion and a kind",
		"{apiVersion: v1, kind: ConfigMap}": "a ConfigMap has no metadata.name",
	} {
		g := NewWithT(t)

		objects, err := addons.Render(settingsWith(t, cniSettings, text), publicAddresses)
		g.Expect(err).To(MatchError(ContainSubstring(want)))
		g.Expect(named(objects, "Deployment", "coredns")).To(HaveLen(1))
		g.Expect(named(objects, "ConfigMap", "cni")).To(BeEmpty())
	}
}

func TestAnAdministratorsObjectReplacesTheBuiltInOne(t *testing.T) {
	g := NewWithT(t)

	const own = `
apiVersion: v1
kind: ConfigMap
metadata: {namespace: kube-system, name: coredns}
data: {Corefile: own}
`

	objects, err := addons.Render(settingsWith(t, own), publicAddresses)
	g.Expect(err).NotTo(HaveOccurred())

	found := named(objects, "ConfigMap", "coredns")
	g.Expect(found).To(HaveLen(1))
	g.Expect(foreignkind.Text(found[0], "data", "Corefile")).To(Equal("own"))
}

func TestAClustersValuesFillKeysAndTextButCannotBreakOutOfThem(t *testing.T) {
	g := NewWithT(t)

	manifest := addons.Manifest{
		Source: "cloud",
		Key:    "a.yaml",
		Text: `
apiVersion: v1
kind: ConfigMap
metadata: {name: cloud}
data:
  ${VCENTER_SERVER}.conf: datacenters = "${VCENTER_DATACENTER}"
`,
	}

	settings := addons.Settings{Variables: map[string]string{
		"VCENTER_SERVER":     "vcenter.test",
		"VCENTER_DATACENTER": "Seoul: #1",
	}}

	text, err := manifest.Filled(settings)
	g.Expect(text, err).To(ContainSubstring(`vcenter.test.conf: 'datacenters = "Seoul: #1"'`))

	settings.Variables["VCENTER_DATACENTER"] = "a\"\nserver = \"other.test"
	g.Expect(manifest.Filled(settings)).Error().To(MatchError(ContainSubstring(
		"value for ${VCENTER_DATACENTER} has a quote")))

	manifest.Text = "# stays as it is\necho ${HOME}"
	g.Expect(manifest.Filled(settings)).To(Equal(manifest.Text))
}
