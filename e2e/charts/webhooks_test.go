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

func rendered(t *testing.T, helmArgs ...string) string {
	t.Helper()
	testenv.Program(t, "helm")
	objects, err := testenv.RenderChart(t.Context(), chart, helmArgs...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	text, err := yaml.Marshal(objects)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return string(text)
}

func TestProtectionIsOffUntilOneValueTurnsItOn(t *testing.T) {
	g := NewWithT(t)
	for _, values := range []string{"crds.enabled=false", "crds.enabled=false,operatorConfig=null", "crds.enabled=false,operatorConfig.webhooks=null"} {
		g.Expect(rendered(t, "--set", values)).
			NotTo(Or(ContainSubstring("admissionregistration"), ContainSubstring("-webhook")), values)
	}

	g.Expect(rendered(t, "--set", protection)).
		To(And(ContainSubstring("--enable-webhooks"), ContainSubstring("containerPort: 9443")))

	for _, port := range []string{"port=2750", "server.port=2750"} {
		g.Expect(rendered(t, "--set", protection+",operatorConfig.server.webhooks."+port)).
			To(ContainSubstring("containerPort: 2750"))
	}
}

func TestReleasesOfOneNameKeepTheirOwnWebhooksThroughAnUpgrade(t *testing.T) {
	s := newSite(t)
	for _, s.namespace = range []string{s.Namespace(t), s.Namespace(t)} {
		s.helm("install", "etcd-druid", chart, "--set", protection)
	}

	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	key := client.ObjectKey{Name: "etcd-druid." + s.namespace}
	s.Expect(s.Get(t.Context(), key, configuration)).To(Succeed())
	configuration.Webhooks[0].ClientConfig.CABundle = []byte("the operator's")
	s.Expect(s.Update(t.Context(), configuration)).To(Succeed())

	s.helm("upgrade", "etcd-druid", chart, "--set", protection+",watchNamespace=default")
	s.Expect(s.Get(t.Context(), key, configuration)).To(Succeed())
	s.Expect(configuration.Webhooks[0].NamespaceSelector.MatchExpressions).
		To(ConsistOf(HaveField("Values", ConsistOf("default"))))
	s.Expect(configuration.Webhooks[0].ClientConfig.CABundle).To(BeEquivalentTo("the operator's"))

	s.helm("uninstall", "etcd-druid")
	var left admissionregistrationv1.ValidatingWebhookConfigurationList
	s.Expect(s.List(t.Context(), &left)).To(Succeed())
	s.Expect(left.Items).To(HaveLen(1))
}
