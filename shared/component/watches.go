package component

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	runtimemetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

const (
	defaultWorkers = 4
	passDeadline   = time.Minute
	// The default back-off reaches a quarter of an hour, and the status would be that stale too.
	longestBackOff = 30 * time.Second
)

// ClientsOf returns a manager's clients, with events reported in the operator's name.
func ClientsOf(mgr manager.Manager, operator string) Clients {
	return Clients{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Events: mgr.GetEventRecorder(operator)}
}

// Register makes the definition's reconciler, and has the manager run it.
func (d Definition[R, S]) Register(mgr manager.Manager, controllerName string) error {
	reconciler, err := NewReconciler(d, ClientsOf(mgr, controllerName))
	if err != nil {
		return err
	}

	return reconciler.RegisterWithManager(mgr, controllerName)
}

// RegisterWithManager starts a controller whose watches follow from the definition. The manager's
// cache must come from NewCache.
func (r *Reconciler[R, S]) RegisterWithManager(mgr manager.Manager, controllerName string) error {
	if err := r.metrics.register(runtimemetrics.Registry); err != nil {
		return err
	}

	backOff := workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](retryStaleAfter, longestBackOff)
	options := controller.Options{
		MaxConcurrentReconciles: cmp.Or(r.definition.Workers, defaultWorkers),
		ReconciliationTimeout:   passDeadline,
		RateLimiter:             backOff,
		NewQueue:                newQueue(r.definition.Rest, mgr.GetLogger()),
	}

	build := builder.ControllerManagedBy(mgr).Named(controllerName).For(r.definition.New()).WithOptions(options)
	r.watchChildren(mgr, build)
	r.watchRecords(build)

	for _, watch := range r.definition.Watches {
		build.Watches(watch.Object, enqueue(func(object client.Object) []client.ObjectKey {
			return []client.ObjectKey{watch.Resource(unpacked(object))}
		}))
	}

	if err := r.watchReferences(mgr, build); err != nil {
		return err
	}

	for _, poller := range r.definition.Pollers {
		build.WatchesRawSource(poller)
	}

	return build.Complete(r)
}

func (r *Reconciler[R, S]) watchChildren(mgr manager.Manager, build *builder.Builder) {
	toOwner := enqueue(func(child client.Object) []client.ObjectKey {
		owner, _ := children.OwnerOf(child, r.gvk.GroupKind())
		return []client.ObjectKey{owner}
	})

	watched := sets.New[schema.GroupVersionKind]()

	for _, kinds := range r.kinds {
		for _, kind := range kinds {
			if watched.Has(kind.GVK) {
				continue
			}

			watched.Insert(kind.GVK)

			if kind.Optional {
				build.WatchesRawSource(r.onceServed(kind.GVK, source.Kind(mgr.GetCache(), kind.Object, toOwner)))
			} else {
				build.Watches(kind.Object, toOwner)
			}
		}
	}
}

func (r *Reconciler[R, S]) watchRecords(build *builder.Builder) {
	if r.definition.RecordsIn == nil {
		return
	}

	build.Watches(&corev1.ConfigMap{}, enqueue(func(configMap client.Object) []client.ObjectKey {
		return []client.ObjectKey{ownerOfRecords(configMap, r.gvk.GroupKind())}
	}))
}

// watchReferences watches only metadata, so that other people's Secrets are not held in memory.
func (r *Reconciler[R, S]) watchReferences(mgr manager.Manager, build *builder.Builder) error {
	for _, kind := range r.definition.References {
		gvk, err := mgr.GetClient().GroupVersionKindFor(kind)
		if err != nil {
			return err
		}

		toReaders := enqueue(func(object client.Object) []client.ObjectKey {
			id := children.ID{Kind: gvk.GroupKind(), ObjectKey: client.ObjectKeyFromObject(object)}
			return r.references.toReconcile(id)
		})

		if _, isOptional := kind.(runtime.Unstructured); !isOptional {
			build.WatchesMetadata(kind, toReaders)
			continue
		}

		metadata := &metav1.PartialObjectMetadata{}
		metadata.SetGroupVersionKind(gvk)
		build.WatchesRawSource(r.onceServed(gvk, source.Kind[client.Object](mgr.GetCache(), metadata, toReaders)))
	}

	return nil
}

// enqueue returns a handler that starts a pass for each resource that the function names. It skips empty names.
func enqueue(resources func(client.Object) []client.ObjectKey) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []reconcile.Request {
		var requests []reconcile.Request

		for _, key := range resources(object) {
			if key.Name != "" {
				requests = append(requests, reconcile.Request{NamespacedName: key})
			}
		}

		return requests
	})
}
