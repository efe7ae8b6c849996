package manifest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/internal/decodable"
)

// Overlay reads as if the objects of a user's files had been applied to a cluster.
type Overlay struct {
	Scheme  *runtime.Scheme
	Objects []*unstructured.Unstructured
	// Namespace is that of the objects which name none.
	Namespace string
	// Cluster answers for all other objects. Nil stands for an empty cluster.
	Cluster client.Reader
}

// Get implements client.Reader.
func (o Overlay) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(into, o.Scheme)
	if err != nil {
		return err
	}

	for _, object := range slices.Backward(o.Objects) {
		inNamespace := key.Namespace == object.GetNamespace() || key.Namespace == cmp.Or(object.GetNamespace(), o.Namespace)
		if object.GroupVersionKind() == gvk && object.GetName() == key.Name && inNamespace {
			return o.decode(object, into, key.Namespace)
		}
	}

	if o.Cluster != nil {
		return o.Cluster.Get(ctx, key, into, options...)
	}

	return apierrors.NewNotFound(schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}, key.Name)
}

// List implements client.Reader. Resources refer to objects by name, so the files add nothing to a list.
func (o Overlay) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if o.Cluster != nil {
		return o.Cluster.List(ctx, list, options...)
	}

	return meta.SetList(list, nil)
}

func (o Overlay) decode(object *unstructured.Unstructured, into client.Object, namespace string) error {
	if err := decodable.Check(o.Scheme, object); err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}

	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.DeepCopy().Object, into); err != nil {
		return fmt.Errorf("%s %s: %w", object.GetKind(), object.GetName(), err)
	}

	into.SetNamespace(namespace)

	if secret, ok := into.(*corev1.Secret); ok {
		mergeStringData(secret)
	}

	return nil
}

// mergeStringData does what the API server does when a Secret is written.
func mergeStringData(secret *corev1.Secret) {
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}

	for key, value := range secret.StringData {
		secret.Data[key] = []byte(value)
	}

	secret.StringData = nil
}
