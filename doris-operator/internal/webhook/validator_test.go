package webhook_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/webhook"
)

// rawCluster returns a DorisCluster as it is in a request, or nothing if the spec is empty.
func rawCluster(t *testing.T, spec string) runtime.RawExtension {
	t.Helper()

	if spec == "" {
		return runtime.RawExtension{}
	}

	raw, err := yaml.YAMLToJSON([]byte("{metadata: {name: db}, spec: " + spec + "}"))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	return runtime.RawExtension{Raw: raw}
}

func failGet(context.Context, client.WithWatch, client.ObjectKey, client.Object, ...client.GetOption) error {
	return errors.New("the API server is busy")
}

func TestOnlyASpecThatIsWrongInItselfIsDenied(t *testing.T) {
	const (
		valid   = "{feSpec: {image: fe}}"
		invalid = "{feSpec: {image: fe, podLabels: {'a b': c}}}"
	)

	tests := map[string]struct {
		oldSpec     string
		spec        string
		readsFail   bool
		isUnmanaged bool

		wantDenied  bool
		wantWarning string
	}{
		"a valid spec":                       {spec: valid},
		"an invalid spec":                    {spec: invalid, wantDenied: true},
		"an edit to an invalid spec":         {oldSpec: valid, spec: invalid, wantDenied: true},
		"an invalid spec while reads fail":   {spec: invalid, readsFail: true, wantDenied: true},
		"an update that keeps the spec":      {oldSpec: invalid, spec: invalid},
		"a deletion":                         {oldSpec: invalid},
		"a resource of another installation": {spec: invalid, isUnmanaged: true},
		"a valid spec while reads fail":      {spec: valid, readsFail: true, wantWarning: "could not check"},
		"a missing reference": {
			spec:        "{feSpec: {image: fe}, authSecret: login}",
			wantWarning: "spec.authSecret: Secret login does not exist",
		},
		"an unsupported field": {
			spec:        "{feSpec: {image: fe, feAddress: {ServiceName: other}}}",
			wantWarning: "spec.feSpec.feAddress.ServiceName",
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			apiServer := fake.NewClientBuilder()
			if test.readsFail {
				apiServer.WithInterceptorFuncs(interceptor.Funcs{Get: failGet})
			}

			validator := webhook.Validator[*doriscluster.Resource]{
				New:     func() *doriscluster.Resource { return &doriscluster.Resource{} },
				Resolve: doriscluster.Resolve,
				Live:    apiServer.Build(),
				Manages: func(metav1.Object) bool { return !test.isUnmanaged },
			}

			var request admission.Request
			request.Namespace = "team"
			request.OldObject = rawCluster(t, test.oldSpec)
			request.Object = rawCluster(t, test.spec)

			response := validator.Handle(t.Context(), request)

			g.Expect(response.Allowed).To(Equal(!test.wantDenied))

			if test.wantWarning == "" {
				g.Expect(response.Warnings).To(BeEmpty())
			} else {
				g.Expect(response.Warnings).To(ConsistOf(ContainSubstring(test.wantWarning)))
			}
		})
	}
}
