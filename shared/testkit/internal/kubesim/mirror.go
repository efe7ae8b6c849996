// Package kubesim simulates the parts of Kubernetes that a bare API server lacks: caches, the workload controllers,
// the kubelet, the volume controllers and the garbage collector.
//
// A Mirror keeps Snapshots of the API server's objects, and Cluster.Step runs each controller once on the latest.
// Nothing happens between two steps, so a test decides the schedule. Only the test kit uses the package.
package kubesim

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Mirror keeps a copy of one namespace. It learns of writes from the transports that it wraps, so
// unlike a watch it is never behind, and a run does not depend on timing.
type Mirror struct {
	// Client acts as an administrator.
	Client    client.Client
	Namespace string
	// Everywhere makes it follow the whole cluster, except Kubernetes' own namespaces.
	Everywhere bool

	// kinds are by the name that they have in a URL.
	kinds map[string]schema.GroupVersionKind

	mu sync.Mutex
	// dirty are the kinds that have been written since they were last listed.
	dirty  map[string]bool
	latest Snapshot
}

// NewMirror follows the given kinds in a namespace, as far as the API server has them.
func NewMirror(admin *rest.Config, scheme *runtime.Scheme, namespace string, kinds []client.Object) (*Mirror, error) {
	m := &Mirror{
		Namespace: namespace,
		kinds:     map[string]schema.GroupVersionKind{},
		dirty:     map[string]bool{},
		latest:    Snapshot{scheme: scheme},
	}

	var err error
	m.Client, err = client.New(m.Follow(admin), client.Options{Scheme: scheme})
	if err != nil {
		return nil, err
	}

	for _, kind := range kinds {
		gvk, err := m.Client.GroupVersionKindFor(kind)
		if err != nil {
			return nil, err
		}

		mapping, err := m.Client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
		if meta.IsNoMatchError(err) {
			continue
		}

		if err != nil {
			return nil, err
		}

		m.kinds[mapping.Resource.Resource] = gvk
		m.dirty[mapping.Resource.Resource] = true
	}

	return m, nil
}

// Follow returns a configuration whose writes the mirror notices.
func (m *Mirror) Follow(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return RoundTripper(func(request *http.Request) (*http.Response, error) {
			response, err := next.RoundTrip(request)

			if IsWrite(request) {
				resource, _, _ := strings.Cut(Target(request), "/")
				m.mu.Lock()
				defer m.mu.Unlock()

				m.dirty[resource] = true
			}

			return response, err
		})
	})

	return config
}

// Now returns the namespace as it is.
func (m *Mirror) Now(ctx context.Context) (Snapshot, error) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for resource := range m.dirty {
		if gvk, followed := m.kinds[resource]; followed {
			objects, err := m.list(ctx, gvk)
			if err != nil {
				return Snapshot{}, fmt.Errorf("listing %s: %w", resource, err)
			}

			byKind := map[schema.GroupVersionKind][]client.Object{}
			maps.Copy(byKind, m.latest.byKind)
			byKind[gvk] = objects
			m.latest.byKind = byKind
		}

		delete(m.dirty, resource)
	}

	return m.latest, nil
}

func (m *Mirror) list(ctx context.Context, gvk schema.GroupVersionKind) (objects []client.Object, err error) {
	listKind := gvk.GroupVersion().WithKind(gvk.Kind + "List")
	list, err := m.Client.Scheme().New(listKind)
	if err != nil {
		list = &unstructured.UnstructuredList{}
		list.GetObjectKind().SetGroupVersionKind(listKind)
	}

	scope := client.InNamespace(m.Namespace)
	if m.Everywhere {
		scope = ""
	}

	if err := m.Client.List(ctx, list.(client.ObjectList), scope); err != nil {
		return nil, err
	}

	err = meta.EachListItem(list, func(item runtime.Object) error {
		object := item.(client.Object)
		object.GetObjectKind().SetGroupVersionKind(gvk)

		if m.follows(object) {
			objects = append(objects, object)
		}

		return nil
	})

	return objects, err
}

func (m *Mirror) follows(object client.Object) bool {
	if m.Everywhere {
		return object.GetNamespace() != metav1.NamespaceDefault && !strings.HasPrefix(object.GetNamespace(), "kube-")
	}

	// Of a cluster-scoped kind, only the children of this namespace's resources count.
	owner := object.GetAnnotations()["quartet.dev/owner"]

	return object.GetNamespace() != "" || strings.Contains(owner, "/"+m.Namespace+"/")
}

// Clear removes every object that the mirror follows, finalizers or not.
func (m *Mirror) Clear(ctx context.Context) error {
	now, err := m.Now(ctx)
	if err != nil {
		return err
	}

	return m.Remove(ctx, now.All())
}

// Remove deletes objects, finalizers or not.
func (m *Mirror) Remove(ctx context.Context, objects []client.Object) error {
	for _, object := range objects {
		// With no controller to empty it, a namespace would never go.
		if _, isNamespace := object.(*corev1.Namespace); isNamespace {
			continue
		}

		if err := setFinalizers(ctx, m.Client, object, nil); err != nil {
			return err
		}

		err := m.Client.Delete(ctx, object, client.GracePeriodSeconds(0), inBackground)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
	}

	return nil
}

func setFinalizers(ctx context.Context, writer client.Client, object client.Object, finalizers []string) error {
	if slices.Equal(object.GetFinalizers(), finalizers) {
		return nil
	}

	return change(ctx, writer, object, func(o client.Object) { o.SetFinalizers(finalizers) })
}

// change patches a copy, because a snapshot's objects are shared.
func change[T client.Object](ctx context.Context, writer client.Client, object T, edit func(T)) error {
	changed := object.DeepCopyObject().(T)
	edit(changed)

	err := writer.Patch(ctx, changed, client.MergeFrom(object), client.FieldOwner("kube-controller-manager"))

	return client.IgnoreNotFound(err)
}

// RoundTripper is a function as an http.RoundTripper.
type RoundTripper func(*http.Request) (*http.Response, error)

// RoundTrip implements http.RoundTripper.
func (f RoundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// IsWrite reports whether a request may change something.
func IsWrite(request *http.Request) bool {
	return request.Method != http.MethodGet && !request.URL.Query().Has("dryRun")
}

// Target is what a request is about, as "resource/name/subresource".
func Target(request *http.Request) string {
	parts := strings.Split(strings.Trim(request.URL.Path, "/"), "/")
	prefix := len([]string{"apis", "group", "version"})
	if parts[0] == "api" {
		prefix--
	}

	parts = parts[min(prefix, len(parts)):]
	if len(parts) > 2 && parts[0] == "namespaces" && parts[2] != "finalize" {
		parts = parts[2:]
	}

	return strings.Join(parts, "/")
}
