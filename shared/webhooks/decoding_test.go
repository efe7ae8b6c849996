package webhooks

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/example/api"
)

func TestAnUndecodableResourceCanBeCorrectedReportedAndDeletedButNotStored(t *testing.T) {
	g := NewWithT(t)

	scheme := runtime.NewScheme()
	g.Expect(api.AddToScheme(scheme)).To(Succeed())

	handler := decoding{
		scheme: scheme,
		next: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
			g.Expect(admission.NewDecoder(scheme).DecodeRaw(request.OldObject, &api.Website{})).To(Succeed())

			return admission.Allowed("")
		}),
	}

	withReplicas := func(replicas string) runtime.RawExtension {
		const start = `{"apiVersion": "example.quartet.dev/v1alpha1", "kind": "Website", "spec": {"replicas": `

		return runtime.RawExtension{Raw: []byte(start + replicas + "}}")}
	}

	change := func(subresource string, to runtime.RawExtension) admission.Response {
		return handler.Handle(t.Context(), admission.Request{AdmissionRequest: admissionv1.AdmissionRequest{
			Kind:        metav1.GroupVersionKind{Group: "example.quartet.dev"},
			SubResource: subresource,
			OldObject:   withReplicas("9999999999"),
			Object:      to,
		}})
	}

	g.Expect(change("", withReplicas("2")).Allowed).To(BeTrue())
	g.Expect(change("status", withReplicas("9999999999")).Allowed).To(BeTrue())
	g.Expect(change("", runtime.RawExtension{}).Allowed).To(BeTrue())

	refusal := change("", withReplicas("9999999998"))
	g.Expect(refusal.Allowed).To(BeFalse())
	g.Expect(refusal.Result.Message).To(HavePrefix("spec.replicas: must be a whole number"))
}
