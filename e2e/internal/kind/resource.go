package kind

import (
	"context"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Resource is an object of any kind, handled as YAML, the way that its user would.
type Resource struct {
	unstructured.Unstructured
	api client.Client
}

// Create makes the object that a manifest describes.
func Create(ctx context.Context, api client.Client, manifest string) *Resource {
	GinkgoHelper()
	r := &Resource{api: api}
	Expect(yaml.Unmarshal([]byte(manifest), &r.Object)).To(Succeed())
	Expect(api.Create(ctx, &r.Unstructured, client.FieldValidation("Strict"))).To(Succeed())

	return r
}

// Patch merges YAML into the object.
func (r *Resource) Patch(ctx context.Context, format string, args ...any) error {
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		return err
	}

	return r.api.Patch(ctx, &r.Unstructured, client.RawPatch(types.MergePatchType, patch))
}

// Read brings the object up to date.
func (r *Resource) Read(ctx context.Context) error {
	return r.api.Get(ctx, client.ObjectKeyFromObject(r), &r.Unstructured)
}

// Text is a field as it was last read.
func (r *Resource) Text(path ...string) string {
	text, _, _ := unstructured.NestedString(r.Object, path...)
	return text
}

// Conditions returns a function for Eventually, whose lines read "Type=Status Reason: message". It leaves out
// those that are about an earlier spec.
func (r *Resource) Conditions(ctx context.Context) func() ([]string, error) {
	return func() (lines []string, err error) {
		err = r.Read(ctx)

		conditions, _, _ := unstructured.NestedSlice(r.Object, "status", "conditions")
		for _, item := range conditions {
			if c := item.(map[string]any); c["observedGeneration"] == r.GetGeneration() {
				lines = append(lines, fmt.Sprintf("%s=%s %s: %s", c["type"], c["status"], c["reason"], c["message"]))
			}
		}

		return lines, err
	}
}

// Settles waits until the resource is ready, with nothing left to do.
func (r *Resource) Settles(ctx context.Context) {
	GinkgoHelper()
	Eventually(ctx, r.Conditions(ctx)).
		Should(ContainElements(HavePrefix("Ready=True"), HavePrefix("Reconciling=False")))
}
