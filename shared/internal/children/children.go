// Package children makes the API server's objects match the rendered ones, for package component.
//
// Store.Apply creates or updates one child (apply.go), and Store.Prune deletes those that are no longer rendered
// (prune.go). owner.go decides whose an object is. Every write is preceded by Owner.Confirm, and every update and
// deletion names the UID and resource version that were checked. The one exception is carry.go, which restores
// labels on an object that was just created. The package knows no operator and no registry.
package children

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/convert"
)

// Policy is how children of one kind are treated. component.Kind documents the fields.
type Policy struct {
	Object            client.Object
	Retain            bool
	Elsewhere         bool
	ReplaceOn         []string
	ExpandVolumes     bool
	KeepForeignFields bool
	TakeOver          bool
	TakeOverIf        func(existing, resource client.Object) bool
	Optional          bool
}

// Kind is a Policy with its kind resolved.
type Kind struct {
	Policy
	GVK schema.GroupVersionKind
	// othersMayControl is true if a child stays ours when another controller becomes its owner.
	othersMayControl bool
}

// NewKind resolves a policy's kind. A volume claim is always retained, and what the volume
// controllers write in it is always kept.
func NewKind(policy Policy, gvk schema.GroupVersionKind) Kind {
	kind := Kind{Policy: policy, GVK: gvk, othersMayControl: policy.Retain && policy.KeepForeignFields}

	if gvk.GroupKind() == (schema.GroupKind{Kind: "PersistentVolumeClaim"}) {
		kind.Retain = true
		kind.KeepForeignFields = true
	}

	return kind
}

// Child is one rendered object, marked as its owner's.
type Child struct {
	*unstructured.Unstructured
	Kind Kind
}

// ID identifies an object of any kind.
type ID struct {
	Kind schema.GroupKind
	client.ObjectKey
}

func (id ID) String() string { return id.Kind.Kind + " " + id.Name }

// ID identifies the child.
func (c Child) ID() ID { return c.Kind.id(c) }

func (k Kind) id(object client.Object) ID {
	return ID{Kind: k.GVK.GroupKind(), ObjectKey: client.ObjectKeyFromObject(object)}
}

// New turns what a component rendered into a child of the owner.
func New(owner Owner, component string, kinds []Kind, rendered runtime.ApplyConfiguration) (Child, error) {
	object, err := convert.To[*unstructured.Unstructured](rendered)
	if err != nil {
		return Child{}, fmt.Errorf("reading what %s rendered: %w", component, err)
	}

	if object == nil {
		return Child{}, fmt.Errorf("%s rendered a nil object", component)
	}

	for _, kind := range kinds {
		if kind.GVK != object.GroupVersionKind() {
			continue
		}

		child := Child{Unstructured: object, Kind: kind}
		if !kind.Elsewhere && !owner.mayControl(child) {
			return Child{}, fmt.Errorf(
				"%s rendered %s outside the owner's namespace without declaring Elsewhere", component, child.ID())
		}

		owner.mark(child, component)

		return child, nil
	}

	return Child{}, fmt.Errorf("%s rendered a %s, which it does not declare in Owns", component, object.GetKind())
}

// Store reads and writes children.
type Store struct {
	// Client reads from the cache, which may lag and misses whatever lost its label.
	Client client.Client
	Live   client.Reader
	// Wrote is called after each change, for logs and metrics.
	Wrote func(ctx context.Context, verb string, id ID)

	memo   memo
	served served
}

func (s *Store) getCached(ctx context.Context, child Child) (client.Object, error) {
	object := child.Kind.empty()
	if err := s.Client.Get(ctx, child.ID().ObjectKey, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	return object, nil
}

func (s *Store) getLive(ctx context.Context, child Child) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(child.Kind.GVK)

	if err := s.Live.Get(ctx, child.ID().ObjectKey, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	return object, nil
}

func (k Kind) empty() client.Object { return k.Object.DeepCopyObject().(client.Object) }

// typed converts an object to the Go type that the cache holds for its kind.
func (k Kind) typed(object *unstructured.Unstructured) (client.Object, error) {
	if _, untyped := k.Object.(runtime.Unstructured); untyped {
		return object, nil
	}

	converted := k.empty()
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, converted); err != nil {
		return nil, err
	}

	return converted, nil
}
