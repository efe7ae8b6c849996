package cli

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

func TestAResourceGetsTheNamespaceThatTheAPIServerWouldGiveIt(t *testing.T) {
	tests := map[string]struct {
		namespaced  bool
		given, want string
	}{
		"its own":                   {namespaced: true, given: "blue", want: "blue"},
		"the user's":                {namespaced: true, want: "mine"},
		"cluster-wide":              {},
		"cluster-wide, and has one": {given: "blue"},
	}

	for name, test := range tests {
		resource := input{
			Unstructured: &unstructured.Unstructured{},
			kind:         kind{Schema: &manifest.Schema{Namespaced: test.namespaced}},
		}

		resource.SetNamespace(test.given)

		resource.placeIn("mine")

		NewWithT(t).Expect(resource.GetNamespace()).To(Equal(test.want), name)
	}
}
