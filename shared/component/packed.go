package component

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The cache holds the spec and status of pods, claims and StatefulSets as protobuf, which takes a quarter of the
// memory. An informer stores only objects of the kind's own type, so those bytes need a field. They go in the
// managed fields, which the cache would drop anyway, as one entry with this manager name.
const packedBody = "quartet.dev/packed"

// protobufObject is the part of a Kubernetes type that packing needs.
type protobufObject interface {
	Reset()
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// packable returns the object and its metadata if it is of a kind that is packed, and otherwise nil.
func packable(item any) (protobufObject, *metav1.ObjectMeta) {
	switch object := item.(type) {
	case *corev1.Pod:
		return object, &object.ObjectMeta
	case *corev1.PersistentVolumeClaim:
		return object, &object.ObjectMeta
	case *appsv1.StatefulSet:
		return object, &object.ObjectMeta
	}

	return nil, nil
}

func isPacked(metadata *metav1.ObjectMeta) bool {
	return len(metadata.ManagedFields) == 1 && metadata.ManagedFields[0].Manager == packedBody
}

// pack is the cache's transform. It leaves the metadata readable, for selectors and event handlers.
func pack(item any) (any, error) {
	object, metadata := packable(item)
	if object == nil {
		return cache.TransformStripManagedFields()(item)
	}

	if isPacked(metadata) {
		return item, nil
	}

	// The metadata is set aside, so that it is not held twice.
	kept := *metadata
	*metadata = metav1.ObjectMeta{}

	body, err := object.Marshal()
	if err != nil {
		return nil, err
	}

	object.Reset()
	*metadata = kept
	metadata.ManagedFields = []metav1.ManagedFieldsEntry{
		{Manager: packedBody, FieldsV1: metav1.NewFieldsV1(string(body))},
	}

	return item, nil
}

// unpack restores an object in place, so it must be given a copy of the cache's.
func unpack(item runtime.Object) error {
	object, metadata := packable(item)
	if object == nil || !isPacked(metadata) {
		return nil
	}

	kept := *metadata
	err := object.Unmarshal(kept.ManagedFields[0].FieldsV1.GetRawBytes())
	*metadata = kept
	metadata.ManagedFields = nil

	return err
}

// unpacked returns an informer's object with its spec and status.
func unpacked(object client.Object) client.Object {
	if packed, _ := packable(object); packed != nil {
		object = object.DeepCopyObject().(client.Object)

		// These bytes come from Marshal in this process.
		_ = unpack(object)
	}

	return object
}

// unpacking reads from a cache whose transform is pack.
type unpacking struct{ cache.Cache }

func (c unpacking) Get(
	ctx context.Context, key client.ObjectKey, object client.Object, options ...client.GetOption,
) error {
	if err := c.Cache.Get(ctx, key, object, options...); err != nil {
		return err
	}

	return unpack(object)
}

func (c unpacking) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	if err := c.Cache.List(ctx, list, options...); err != nil {
		return err
	}

	return meta.EachListItem(list, unpack)
}

func (c unpacking) IndexField(ctx context.Context, kind client.Object, field string, extract client.IndexerFunc) error {
	return c.Cache.IndexField(ctx, kind, field, func(object client.Object) []string { return extract(unpacked(object)) })
}
