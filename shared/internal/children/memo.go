package children

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// memo remembers what each apply sent and got back. While both still match, another would change nothing.
type memo struct {
	mu      sync.Mutex
	byOwner map[client.ObjectKey]map[ID]digest
}

type digest [sha256.Size]byte

func (m *memo) remember(owner Owner, child Child, live client.Object) {
	sum, ok := digestOf(child, live)
	if !ok {
		return
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if m.byOwner == nil {
		m.byOwner = map[client.ObjectKey]map[ID]digest{}
	}

	if m.byOwner[owner.key()] == nil {
		m.byOwner[owner.key()] = map[ID]digest{}
	}

	m.byOwner[owner.key()][child.ID()] = sum
}

func (m *memo) recall(owner Owner, id ID) (digest, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	sum, known := m.byOwner[owner.key()][id]

	return sum, known
}

func (m *memo) matches(owner Owner, child Child, live client.Object) bool {
	remembered, known := m.recall(owner, child.ID())
	if !known {
		return false
	}

	sum, ok := digestOf(child, live)

	return ok && sum == remembered
}

// Forget drops what is remembered about a deleted owner's children.
func (s *Store) Forget(owner client.ObjectKey) {
	s.memo.mu.Lock()
	defer s.memo.mu.Unlock()

	delete(s.memo.byOwner, owner)
}

// digestOf hashes a rendered child together with its live object. It leaves out the status and the resource
// version, which change without any drift. The flag is false if either cannot be encoded.
func digestOf(child Child, live client.Object) (digest, bool) {
	if set, ok := live.(*appsv1.StatefulSet); ok {
		// Claim templates name their kind in an apply's JSON, and not in the cache's protobuf.
		set = set.DeepCopy()
		for i := range set.Spec.VolumeClaimTemplates {
			set.Spec.VolumeClaimTemplates[i].TypeMeta = metav1.TypeMeta{}
		}

		live = set
	}

	body, err := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	if err != nil {
		return digest{}, false
	}

	body = maps.Clone(body)
	for _, field := range []string{"apiVersion", "kind", "metadata", "status"} {
		delete(body, field)
	}

	data, err := json.Marshal([]any{
		child.Object, body,
		live.GetUID(), live.GetLabels(), live.GetAnnotations(), live.GetOwnerReferences(), live.GetDeletionTimestamp(),
	})

	return sha256.Sum256(data), err == nil
}
