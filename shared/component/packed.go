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

// packedBody names the entry in an object's managed fields, which the cache drops anyway, that holds its spec and
// status as protobuf. They take a quarter of the space that way, and an informer's store has no other place for them.
const packedBody = "quartet.dev/packed"

type message interface {
	Reset()
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// bulky recognises the kinds that take most of a fleet's memory.
func bulky(item any) (message, *metav1.ObjectMeta) {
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
	object, metadata := bulky(item)
	if object == nil {
		return cache.TransformStripManagedFields()(item)
	}

	if isPacked(metadata) {
		return item, nil
	}

	kept := *metadata
	*metadata = metav1.ObjectMeta{}
	body, err := object.Marshal()
	object.Reset()
	*metadata = kept
	metadata.ManagedFields = []metav1.ManagedFieldsEntry{{
		Manager:  packedBody,
		FieldsV1: metav1.NewFieldsV1(string(body)),
	}}

	return item, err
}

// unpack restores an object in place, so it must be given a copy of the cache's.
func unpack(item runtime.Object) error {
	object, metadata := bulky(item)
	if object == nil || !isPacked(metadata) {
		return nil
	}

	kept := *metadata
	err := object.Unmarshal(kept.ManagedFields[0].FieldsV1.GetRawBytes())
	*metadata = kept
	metadata.ManagedFields = nil

	return err
}

// whole returns an informer's object with its spec and status.
func whole(object client.Object) client.Object {
	if packed, _ := bulky(object); packed != nil {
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
	return c.Cache.IndexField(ctx, kind, field, func(object client.Object) []string { return extract(whole(object)) })
}
