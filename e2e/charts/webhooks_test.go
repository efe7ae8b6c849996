package charts_test

import (
	"testing"

	. "github.com/onsi/gomega"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/testenv"
)

const protection = "crds.enabled=false,operatorConfig.webhooks.etcdComponentProtection.enabled=true"

// renderEtcdChart returns etcd-druid's chart, rendered with those arguments, as YAML.
func renderEtcdChart(t *testing.T, helmArgs ...string) string {
	t.Helper()

	testenv.Program(t, "helm")

	objects, err := testenv.RenderChart(t.Context(), etcdChart, helmArgs...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	text, err := yaml.Marshal(objects)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(text)
}

func TestProtectionIsOffUntilOneValueTurnsItOn(t *testing.T) {
	g := NewWithT(t)
	withoutProtection := []string{
		"crds.enabled=false",
		"crds.enabled=false,operatorConfig=null",
		"crds.enabled=false,operatorConfig.webhooks=null",
	}

	for _, values := range withoutProtection {
		g.Expect(renderEtcdChart(t, "--set", values)).
			NotTo(Or(ContainSubstring("admissionregistration"), ContainSubstring("-webhook")), values)
	}

	g.Expect(renderEtcdChart(t, "--set", protection)).
		To(And(ContainSubstring("--enable-webhooks"), ContainSubstring("containerPort: 9443")))

	for _, port := range []string{"port=2750", "server.port=2750"} {
		g.Expect(renderEtcdChart(t, "--set", protection+",operatorConfig.server.webhooks."+port)).
			To(ContainSubstring("containerPort: 2750"))
	}
}

func TestReleasesOfOneNameKeepTheirOwnWebhooksThroughAnUpgrade(t *testing.T) {
	server := newServer(t)

	// The rest of the test works on the second release.
	namespaces := []string{server.Namespace(t), server.Namespace(t)}
	for _, namespace := range namespaces {
		server.namespace = namespace
		server.helm("install", "etcd-druid", etcdChart, "--set", protection)
	}

	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	key := client.ObjectKey{Name: "etcd-druid." + server.namespace}
	server.Expect(server.Get(t.Context(), key, configuration)).To(Succeed())

	configuration.Webhooks[0].ClientConfig.CABundle = []byte("the operator's")
	server.Expect(server.Update(t.Context(), configuration)).To(Succeed())

	server.helm("upgrade", "etcd-druid", etcdChart, "--set", protection+",watchNamespace=default")
	server.Expect(server.Get(t.Context(), key, configuration)).To(Succeed())
	server.Expect(configuration.Webhooks[0].NamespaceSelector.MatchExpressions).
		To(ConsistOf(HaveField("Values", ConsistOf("default"))))
	server.Expect(configuration.Webhooks[0].ClientConfig.CABundle).To(BeEquivalentTo("the operator's"))

	server.helm("uninstall", "etcd-druid")

	var left admissionregistrationv1.ValidatingWebhookConfigurationList
	server.Expect(server.List(t.Context(), &left)).To(Succeed())
	server.Expect(left.Items).To(HaveLen(1))
}
