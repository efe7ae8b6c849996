package component_test

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/example/api"
)

func TestAnUndecodableResourceIsReportedAndLeftAsItIs(t *testing.T) {
	h := newHarness(t, pageComponent("page"))
	h.pass()

	gvk, err := h.admin.GroupVersionKindFor(&api.Website{})
	h.Expect(err).NotTo(HaveOccurred())

	stored := &unstructured.Unstructured{}
	stored.SetNamespace(h.key.Namespace)
	stored.SetName(h.key.Name)

	released, _ := env.ServeReleased(t, gvk)
	stored.SetGroupVersionKind(released)
	patch := func(spec string) {
		body := []byte(`{"spec": ` + spec + `}`)
		h.Expect(h.admin.Patch(h.ctx, stored, client.RawPatch(types.MergePatchType, body))).To(Succeed())
	}

	patch(`{"replicas": 9999999999, "page": "two"}`)
	h.Expect(h.pass()).To(ConsistOf("PUT websites/site/status"))

	var sites api.WebsiteList
	h.Expect(h.cache.Client.List(h.ctx, &sites, client.InNamespace(h.key.Namespace))).To(Succeed())

	h.Expect(sites.Items[0].Status.Conditions).To(ContainElement(And(
		HaveField("Type", component.ConditionStalled),
		HaveField("Reason", component.ReasonUndecodable),
		HaveField("Message", HavePrefix(
			"spec.replicas: must be a whole number from -2147483648 to 2147483647. Correct")),
	)))

	h.Expect(h.cache.Update(h.ctx, &sites.Items[0])).
		To(MatchError(ContainSubstring("undecodable fields to correct first")))
	h.Expect(get[corev1.ConfigMap](h, "page").Data).To(HaveKeyWithValue("page", "one"))

	patch(`{"replicas": 2}`)
	h.pass()
	h.Expect(h.condition(component.ConditionReady)).To(HavePrefix("True"))
	h.Expect(get[corev1.ConfigMap](h, "page").Data).To(HaveKeyWithValue("page", "two"))
}
