package component

import (
	"context"
	"reflect"
	"slices"
	"sync"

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
	// Planning has a cluster to read, but runs outside it and must not call the outside system.
	Planning
	// Rendering has only the objects in the user's files.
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
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(content.DeepCopyObject()).Elem())
		return nil
	}

	if err := v.live.Get(ctx, key, into); err != nil {
		return err
	}

	v.references.keep(id, into.DeepCopyObject().(client.Object))

	return nil
}

// Names lists the objects of a kind in Definition.References that a namespace has, for Reference to read. From
// then on the creation, change or deletion of any of them starts a pass.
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

// Mute keeps an object that Reference has just read from starting a pass; the next pass sees it as it is then.
// It is for an object that many resources share, when this one has what it was waiting for.
func (v *View) Mute(key client.ObjectKey, kind client.Object) error {
	if v.Mode != Reconciling {
		return nil
	}

	gvk, err := apiutil.GVKForObject(kind, v.scheme)
	v.references.mute(children.ID{Kind: gvk.GroupKind(), ObjectKey: key}, v.resource)

	return err
}

// references knows which resources refer to which objects, and holds the content of just those.
type references struct {
	mu         sync.Mutex
	byObject   map[children.ID]*reference
	byResource map[client.ObjectKey]sets.Set[children.ID]
}

type reference struct {
	readers sets.Set[client.ObjectKey]
	// alert are the readers that a change wakes.
	alert   sets.Set[client.ObjectKey]
	content client.Object
}

func newReferences() *references {
	return &references{byObject: map[children.ID]*reference{}, byResource: map[client.ObjectKey]sets.Set[children.ID]{}}
}

func (r *references) track(id children.ID, resource client.ObjectKey) client.Object {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.byObject[id] == nil {
		r.byObject[id] = &reference{readers: sets.New[client.ObjectKey](), alert: sets.New[client.ObjectKey]()}
	}

	if r.byResource[resource] == nil {
		r.byResource[resource] = sets.New[children.ID]()
	}

	r.byObject[id].readers.Insert(resource)
	r.byObject[id].alert.Insert(resource)
	r.byResource[resource].Insert(id)

	return r.byObject[id].content
}

func (r *references) keep(id children.ID, content client.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.byObject[id].content = content
}

func (r *references) mute(id children.ID, resource client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if ref := r.byObject[id]; ref != nil {
		ref.alert.Delete(resource)
	}
}

func (r *references) toWake(id children.ID) []client.ObjectKey {
	r.mu.Lock()
	defer r.mu.Unlock()

	// A reference without a name is to all of a namespace's objects of the kind.
	all := children.ID{Kind: id.Kind, ObjectKey: client.ObjectKey{Namespace: id.Namespace}}

	var readers []client.ObjectKey
	for _, ref := range []*reference{r.byObject[id], r.byObject[all]} {
		if ref != nil {
			readers = append(readers, ref.alert.UnsortedList()...)
		}
	}

	return readers
}

// narrow drops all of a resource's references but those still used.
func (r *references) narrow(resource client.ObjectKey, used sets.Set[children.ID]) {
	r.mu.Lock()
	defer r.mu.Unlock()

	for id := range r.byResource[resource].Difference(used) {
		r.byResource[resource].Delete(id)
		r.byObject[id].alert.Delete(resource)

		if r.byObject[id].readers.Delete(resource).Len() == 0 {
			delete(r.byObject, id)
		}
	}

	if r.byResource[resource].Len() == 0 {
		delete(r.byResource, resource)
	}
}

// Live reads from the API server, for the rare observation that a cache which lags would turn into a false alarm.
func (v *View) Live() client.Reader { return v.live }
