package kubesim

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

// Snapshot is a namespace at one moment. It never changes, so keeping one is keeping a stale cache.
type Snapshot struct {
	scheme *runtime.Scheme
	byKind map[schema.GroupVersionKind][]client.Object
}

// Name is "Kind name".
func Name(object client.Object) string {
	return object.GetObjectKind().GroupVersionKind().Kind + " " + object.GetName()
}

// All returns every object, sorted by Name. They must not be changed.
func (s Snapshot) All() []client.Object {
	all := slices.Concat(slices.Collect(maps.Values(s.byKind))...)
	slices.SortFunc(all, func(a, b client.Object) int { return strings.Compare(Name(a), Name(b)) })

	return all
}

// Versions is equal for two snapshots if nothing happened between them.
func (s Snapshot) Versions() string {
	var versions []string
	for _, object := range s.All() {
		versions = append(versions, object.GetResourceVersion())
	}

	return strings.Join(versions, " ")
}

// OfType returns a snapshot's objects of one Go type.
func OfType[T client.Object](s Snapshot) (objects []T) {
	for _, object := range s.All() {
		if typed, ok := object.(T); ok {
			objects = append(objects, typed)
		}
	}

	return objects
}

// Filter returns the snapshot with only the objects to keep.
func (s Snapshot) Filter(keep func(client.Object) bool) Snapshot {
	result := Snapshot{scheme: s.scheme, byKind: map[schema.GroupVersionKind][]client.Object{}}
	for gvk, objects := range s.byKind {
		result.byKind[gvk] = slices.DeleteFunc(slices.Clone(objects), func(o client.Object) bool { return !keep(o) })
	}

	return result
}

// Mix returns the snapshot with the chosen kinds as they are in another, as separate watches can leave a cache.
func (s Snapshot) Mix(other Snapshot, chosen func(schema.GroupVersionKind) bool) Snapshot {
	result := Snapshot{scheme: s.scheme, byKind: maps.Clone(s.byKind)}
	inOrder := func(a, b schema.GroupVersionKind) int { return strings.Compare(a.String(), b.String()) }
	for _, gvk := range slices.SortedFunc(maps.Keys(s.byKind), inOrder) {
		if chosen(gvk) {
			result.byKind[gvk] = other.byKind[gvk]
		}
	}

	return result
}

// Get implements client.Reader.
func (s Snapshot) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	gvk, err := apiutil.GVKForObject(into, s.scheme)
	if err != nil {
		return err
	}

	for _, object := range s.byKind[gvk] {
		if client.ObjectKeyFromObject(object) != key {
			continue
		}

		if reflect.TypeOf(into) == reflect.TypeOf(object) {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object.DeepCopyObject()).Elem())
			return nil
		}

		content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
		if err != nil {
			return err
		}

		return runtime.DefaultUnstructuredConverter.FromUnstructured(content, into)
	}

	return apierrors.NewNotFound(schema.GroupResource{Group: gvk.Group, Resource: gvk.Kind}, key.Name)
}

// List implements client.Reader.
func (s Snapshot) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	gvk, err := apiutil.GVKForObject(list, s.scheme)
	if err != nil {
		return err
	}

	gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	wanted := (&client.ListOptions{LabelSelector: labels.Everything()}).ApplyOptions(options)
	var items []runtime.Object
	for _, object := range s.byKind[gvk] {
		elsewhere := wanted.Namespace != "" && object.GetNamespace() != "" && object.GetNamespace() != wanted.Namespace
		if elsewhere || !wanted.LabelSelector.Matches(labels.Set(object.GetLabels())) {
			continue
		}

		if _, onlyMetadata := list.(*metav1.PartialObjectMetadataList); onlyMetadata {
			items = append(items, meta.AsPartialObjectMetadata(object).DeepCopy())
		} else {
			items = append(items, object.DeepCopyObject())
		}
	}

	return meta.SetList(list, items)
}
