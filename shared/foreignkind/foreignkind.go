// Package foreignkind handles the kinds of other projects as unstructured objects. Those kinds have no Go type here,
// and a cluster may lack their CRDs.
package foreignkind

import (
	"context"
	"fmt"
	"io"
	"maps"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
)

// Fields is the content of an object.
type Fields = map[string]any

// Kind names another project's kind.
type Kind struct {
	APIVersion string
	Name       string
}

// New returns an empty object.
func (k Kind) New() *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: Fields{"apiVersion": k.APIVersion, "kind": k.Name}}
}

// List returns the objects of the kind. If the cluster lacks the kind, there are none.
func (k Kind) List(
	ctx context.Context, reader client.Reader, options ...client.ListOption,
) ([]unstructured.Unstructured, error) {
	list := &unstructured.UnstructuredList{Object: Fields{"apiVersion": k.APIVersion, "kind": k.Name + "List"}}

	err := reader.List(ctx, list, options...)
	if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("listing each %s: %w", k.Name, err)
	}

	return list.Items, nil
}

// Render returns an object for a component. Its body may hold anything that has a JSON form.
func (k Kind) Render(metadata metav1.ObjectMeta, body Fields) runtime.ApplyConfiguration {
	object := k.New()
	maps.Copy(object.Object, body)
	object.Object["metadata"] = metadata

	return client.ApplyConfigurationFromUnstructured(object)
}

// Read returns the objects in a stream of YAML or JSON documents, as `render` reads a file.
func Read(source io.Reader) ([]*unstructured.Unstructured, error) {
	return manifest.Read(source)
}

// Text returns the string at that path, or "".
func Text(object *unstructured.Unstructured, path ...string) string {
	text, _, _ := unstructured.NestedString(object.Object, path...)
	return text
}

// Number returns the integer at that path, or 0.
func Number(object *unstructured.Unstructured, path ...string) int64 {
	number, _, _ := unstructured.NestedInt64(object.Object, path...)
	return number
}

// Condition returns a condition from an object's status. It is unknown if it is missing, or is about an earlier
// generation.
func Condition(object *unstructured.Unstructured, name string) metav1.Condition {
	// A condition that does not have the standard form counts as missing.
	status, _ := convert.To[struct{ Conditions []metav1.Condition }](object.Object["status"])

	found := meta.FindStatusCondition(status.Conditions, name)
	if found != nil && found.ObservedGeneration == object.GetGeneration() {
		return *found
	}

	return metav1.Condition{
		Type:    name,
		Status:  metav1.ConditionUnknown,
		Message: "it has not reported on its present spec yet",
	}
}
