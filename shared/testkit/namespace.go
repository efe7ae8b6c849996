package testkit

import (
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// wholeServer is held by a world that needs the API server to itself.
var wholeServer sync.Mutex

// namespace returns the namespace for a new world. If the suite names one, it first waits until the worlds of other
// tests have ended.
func (s Suite[R, S, M]) namespace(t testing.TB) string {
	t.Helper()

	if s.Namespace == "" {
		return s.Env.Namespace(t)
	}

	wholeServer.Lock()
	t.Cleanup(wholeServer.Unlock)

	admin, err := client.New(s.Env.Config, client.Options{})
	if err != nil {
		t.Fatal(err)
	}

	err = admin.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}})
	if client.IgnoreAlreadyExists(err) != nil {
		t.Fatalf("creating namespace %s: %v", s.Namespace, err)
	}

	return s.Namespace
}

// place returns a copy in the world's namespace, unless the object is cluster-scoped or has its own.
func (w *World[R, S, M]) place(object client.Object) (client.Object, error) {
	object = object.DeepCopyObject().(client.Object)
	namespaced, err := w.Client.IsObjectNamespaced(object)
	if err != nil {
		return nil, err
	}

	keepsItsOwn := w.suite.Namespace != "" && object.GetNamespace() != ""
	if namespaced && !keepsItsOwn {
		object.SetNamespace(w.Namespace)
	}

	return object, nil
}
