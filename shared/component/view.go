package component

import (
	"context"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// Mode says what an observation is for.
type Mode int

const (
	// Reconciling is the controller's own pass.
	Reconciling Mode = iota
	// Planning is the plan command. It can read the cluster, but must not call the outside system.
	Planning
	// Rendering is the render command. It can read only the objects in the user's files.
	Rendering
)

// View is what Observe reads through. Its Reader sees only objects with the operator's managed-by
// label, and may lag.
type View struct {
	client.Reader
	Mode Mode

	live       client.Reader
	scheme     *runtime.Scheme
	store      *children.Store
	references *references
	resource   client.ObjectKey
	used       sets.Set[children.ID]
	records    *records
	pollers    []Poller
	sampled    sets.Set[Poller]
}

// Reference reads somebody else's object, of a kind in Definition.References. From then on its
// creation, change or deletion starts a pass. Its content is fetched again only after a change.
func (v *View) Reference(ctx context.Context, key client.ObjectKey, into client.Object) error {
	if v.Mode != Reconciling {
		return v.live.Get(ctx, key, into)
	}

	gvk, err := apiutil.GVKForObject(into, v.scheme)
	if err != nil {
		return err
	}

	id := children.ID{Kind: gvk.GroupKind(), ObjectKey: key}
	v.used.Insert(id)

	// Tracking comes before reading, so that no change falls between the two.
	content := v.references.track(id, v.resource)

	current := &metav1.PartialObjectMetadata{}
	current.SetGroupVersionKind(gvk)

	if err := v.Get(ctx, key, current); err != nil {
		return err
	}

	if content != nil && content.GetResourceVersion() == current.ResourceVersion {
		// This is *into = *content, for a type that is not known here.
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(content.DeepCopyObject()).Elem())
		return nil
	}

	if err := v.live.Get(ctx, key, into); err != nil {
		return err
	}

	v.references.setContent(id, into.DeepCopyObject().(client.Object))

	return nil
}

// Names lists the names of a namespace's objects of a kind in Definition.References, for Reference to read. From
// then on the creation, change or deletion of any such object starts a pass.
func (v *View) Names(ctx context.Context, namespace string, kind client.Object) ([]string, error) {
	gvk, err := apiutil.GVKForObject(kind, v.scheme)
	if err != nil {
		return nil, err
	}

	if v.Mode == Reconciling {
		all := children.ID{Kind: gvk.GroupKind(), ObjectKey: client.ObjectKey{Namespace: namespace}}
		v.used.Insert(all)
		v.references.track(all, v.resource)
	}

	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))

	if err := v.List(ctx, list, client.InNamespace(namespace)); err != nil {
		return nil, err
	}

	var names []string
	for _, item := range list.Items {
		names = append(names, item.Name)
	}

	slices.Sort(names)

	return names, nil
}

// Mute undoes the watch that Reference has just set: until the next pass, a change of the object starts none.
// Use it for an object that many resources share, once this resource has what it was waiting for.
func (v *View) Mute(key client.ObjectKey, kind client.Object) error {
	if v.Mode != Reconciling {
		return nil
	}

	gvk, err := apiutil.GVKForObject(kind, v.scheme)
	if err != nil {
		return err
	}

	v.references.mute(children.ID{Kind: gvk.GroupKind(), ObjectKey: key}, v.resource)

	return nil
}

// Live returns a reader that asks the API server. Use it only where a cache that lags would cause a false alarm,
// since each read is a request.
func (v *View) Live() client.Reader {
	return v.live
}
