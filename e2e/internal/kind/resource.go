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

// Resource is an object of any kind. A spec creates and patches it with YAML, as a user would.
type Resource struct {
	unstructured.Unstructured
	api client.Client
}

// Create creates the object that a manifest describes. An unknown field fails the spec.
func Create(ctx context.Context, api client.Client, manifest string) *Resource {
	GinkgoHelper()

	resource := &Resource{api: api}
	Expect(yaml.Unmarshal([]byte(manifest), &resource.Object)).To(Succeed())
	Expect(api.Create(ctx, &resource.Unstructured, client.FieldValidation("Strict"))).To(Succeed())

	return resource
}

// Patch applies a merge patch that is written in YAML. It takes a format and arguments, like fmt.Sprintf.
func (r *Resource) Patch(ctx context.Context, format string, args ...any) error {
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	if err != nil {
		return err
	}

	return r.api.Patch(ctx, &r.Unstructured, client.RawPatch(types.MergePatchType, patch))
}

// Read fetches the object again from the API server.
func (r *Resource) Read(ctx context.Context) error {
	return r.api.Get(ctx, client.ObjectKeyFromObject(r), &r.Unstructured)
}

// StringField returns a field as it was last read, or an empty string if it is missing.
func (r *Resource) StringField(path ...string) string {
	text, _, _ := unstructured.NestedString(r.Object, path...)
	return text
}

// Conditions returns a function for Eventually that reads the object's conditions, each as
// "Type=Status Reason: message". It leaves out conditions that are about an earlier generation.
func (r *Resource) Conditions(ctx context.Context) func() ([]string, error) {
	return func() ([]string, error) {
		if err := r.Read(ctx); err != nil {
			return nil, err
		}

		conditions, _, _ := unstructured.NestedSlice(r.Object, "status", "conditions")

		var lines []string

		for _, item := range conditions {
			condition := item.(map[string]any)
			if condition["observedGeneration"] != r.GetGeneration() {
				continue
			}

			lines = append(lines, fmt.Sprintf("%s=%s %s: %s",
				condition["type"], condition["status"], condition["reason"], condition["message"]))
		}

		return lines, nil
	}
}

// AwaitSettled waits until the resource is ready and its operator has nothing left to do.
func (r *Resource) AwaitSettled(ctx context.Context) {
	GinkgoHelper()

	Eventually(ctx, r.Conditions(ctx)).
		Should(ContainElements(HavePrefix("Ready=True"), HavePrefix("Reconciling=False")))
}
