package component

import (
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// references knows which resources refer to which of other people's objects, and holds the content of just those
// objects. An ID without a name stands for all objects of a kind in a namespace.
type references struct {
	mu         sync.Mutex
	byObject   map[children.ID]*reference
	byResource map[client.ObjectKey]sets.Set[children.ID]
}

type reference struct {
	// readers are the resources that refer to the object.
	readers sets.Set[client.ObjectKey]
	// unmuted are the readers that are reconciled when the object changes.
	unmuted sets.Set[client.ObjectKey]
	content client.Object
}

func newReferences() *references {
	return &references{
		byObject:   map[children.ID]*reference{},
		byResource: map[client.ObjectKey]sets.Set[children.ID]{},
	}
}

// track notes that a resource refers to an object, and returns the object's content if that has been fetched before.
func (r *references) track(id children.ID, resource client.ObjectKey) client.Object {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.byObject[id] == nil {
		r.byObject[id] = &reference{readers: sets.New[client.ObjectKey](), unmuted: sets.New[client.ObjectKey]()}
	}

	if r.byResource[resource] == nil {
		r.byResource[resource] = sets.New[children.ID]()
	}

	r.byObject[id].readers.Insert(resource)
	r.byObject[id].unmuted.Insert(resource)
	r.byResource[resource].Insert(id)

	return r.byObject[id].content
}

func (r *references) setContent(id children.ID, content client.Object) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.byObject[id].content = content
}

func (r *references) mute(id children.ID, resource client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if tracked := r.byObject[id]; tracked != nil {
		tracked.unmuted.Delete(resource)
	}
}

// toReconcile returns the resources that need a pass because the object has changed.
func (r *references) toReconcile(id children.ID) []client.ObjectKey {
	r.mu.Lock()
	defer r.mu.Unlock()

	wholeNamespace := children.ID{Kind: id.Kind, ObjectKey: client.ObjectKey{Namespace: id.Namespace}}

	var readers []client.ObjectKey

	for _, tracked := range []*reference{r.byObject[id], r.byObject[wholeNamespace]} {
		if tracked != nil {
			readers = append(readers, tracked.unmuted.UnsortedList()...)
		}
	}

	return readers
}

// keepOnly drops all of a resource's references except those still used.
func (r *references) keepOnly(resource client.ObjectKey, used sets.Set[children.ID]) {
	r.mu.Lock()
	defer r.mu.Unlock()

	for id := range r.byResource[resource].Difference(used) {
		r.byResource[resource].Delete(id)

		tracked := r.byObject[id]
		tracked.unmuted.Delete(resource)
		tracked.readers.Delete(resource)

		if tracked.readers.Len() == 0 {
			delete(r.byObject, id)
		}
	}

	if r.byResource[resource].Len() == 0 {
		delete(r.byResource, resource)
	}
}
