package component_test

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/component"
)

func gadget(group, namespace string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(group + "/v1")
	object.SetKind("Gadget")
	object.SetNamespace(namespace)
	object.SetName("gadget")

	return object
}

func gadgetComponent(group string) siteComponent {
	return siteComponent{
		Name: "gadget",
		Owns: kinds{{Object: gadget(group, ""), Optional: true}},
		Render: func(s site) (rendered, error) {
			return rendered{client.ApplyConfigurationFromUnstructured(gadget(group, s.Namespace))}, nil
		},
	}
}

const gadgetCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.%[1]s}
spec:
  group: %[1]s
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object}}
`

func (h *harness) installGadgets(group string) {
	crd := &unstructured.Unstructured{}
	h.Expect(yaml.Unmarshal(fmt.Appendf(nil, gadgetCRD, group), crd)).To(Succeed())
	h.create(crd)
}

func TestAMissingKindBlocksOnlyWhatRendersIt(t *testing.T) {
	h := newHarness(t, pageComponent("a"))
	group := h.key.Namespace + ".quartet.dev"
	h.definition.Registry = append(h.definition.Registry, whileExposed(gadgetComponent(group)))
	h.restart()
	h.pass()
	h.Expect(h.condition("Ready")).To(HavePrefix("True"))

	h.editSpec(func(s *spec) {
		s.Expose = true
		s.Page = "two"
	})

	h.pass()
	h.Expect(h.condition("Stalled")).To(And(HavePrefix("True CRDMissing"), ContainSubstring("Gadget."+group)))
	h.Expect(h.servedPage()).To(Equal("two"))

	h.delete(h.site())
	h.pass()
	h.Expect(h.site()).To(BeNil())
}

func TestAKindThatIsInstalledLaterIsNoticedAndWatched(t *testing.T) {
	h := newHarness(t)
	group := h.key.Namespace + ".quartet.dev"
	h.definition.Registry = append(h.definition.Registry, whileExposed(gadgetComponent(group)))
	h.definition.Observe = func(_ context.Context, view *component.View, s site) (site, error) {
		served, err := view.Serves(gadget(group, ""))
		if err != nil {
			return nil, err
		}

		s = s.DeepCopy()
		s.Spec.Expose = served

		return s, nil
	}

	h.startManager()
	h.installGadgets(group)

	read := func() error {
		return h.admin.Get(h.ctx, client.ObjectKey{Namespace: h.key.Namespace, Name: "gadget"}, gadget(group, ""))
	}
	h.Eventually(read).Should(Succeed())

	h.delete(gadget(group, h.key.Namespace))
	h.Eventually(read).Should(Succeed())
}

func TestTakingOverGoesByAnOwnerReferenceThatIsNoController(t *testing.T) {
	taking := pageComponent("a")
	taking.Owns = kinds{{Object: &corev1.ConfigMap{}, TakeOver: true}}
	h := newHarness(t, taking)
	existing := &corev1.ConfigMap{ObjectMeta: h.meta("a")}
	existing.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "example.quartet.dev/v1alpha1",
		Kind:       "Website",
		Name:       h.key.Name,
		UID:        h.site().UID,
	}}

	h.create(existing)
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a")).To(And(
		HaveField("UID", existing.UID),
		HaveField("OwnerReferences", ConsistOf(HaveField("Controller", new(true)))),
	))
}

func TestARecognisedObjectIsFreedFromItsOwner(t *testing.T) {
	taking := pageComponent("a")
	taking.Owns = kinds{{
		Object:     &corev1.ConfigMap{},
		TakeOverIf: func(existing, _ client.Object) bool { return existing.GetLabels()["made-by"] == "predecessor" },
	}}

	h := newHarness(t, taking)
	existing := &corev1.ConfigMap{ObjectMeta: h.meta("a")}
	existing.OwnerReferences = []metav1.OwnerReference{{
		APIVersion: "v1",
		Kind:       "ConfigMap",
		Name:       "other",
		UID:        "1",
		Controller: new(true),
	}}

	h.create(existing)
	h.pass()
	h.Expect(h.condition("Stalled")).To(HavePrefix("True ForeignObject"))

	edit(h, "a", func(c *corev1.ConfigMap) { c.Labels = map[string]string{"made-by": "predecessor"} })
	h.pass()
	h.Expect(get[corev1.ConfigMap](h, "a")).To(And(
		HaveField("UID", existing.UID),
		HaveField("OwnerReferences", ConsistOf(HaveField("Kind", "Website"))),
	))
}
