package component

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// discoveryPeriod is how often the operator asks for a kind that is missing.
const discoveryPeriod = 10 * time.Second

// onceServed returns a source that starts the watch as soon as the cluster has its kind.
func (r *Reconciler[R, S]) onceServed(gvk schema.GroupVersionKind, watch source.SyncingSource) source.Source {
	return source.Func(func(ctx context.Context, queue workQueue) error {
		go r.watchOnceServed(ctx, gvk, watch, queue)
		return nil
	})
}

func (r *Reconciler[R, S]) watchOnceServed(
	ctx context.Context, gvk schema.GroupVersionKind, watch source.SyncingSource, queue workQueue,
) {
	err := wait.PollUntilContextCancel(ctx, discoveryPeriod, true, func(context.Context) (bool, error) {
		served, _ := r.store.Discover(gvk) // After a failure, the next poll asks again.
		return served, nil
	})
	if err != nil {
		return // The operator is stopping.
	}

	if err := startAndSync(ctx, watch, queue); err != nil {
		log.FromContext(ctx).Error(err, "Cannot watch a kind", "kind", gvk.String())
	}

	// Any resource may have been waiting for the kind.
	for key := range r.versions.Range {
		queue.Add(reconcile.Request{NamespacedName: key.(client.ObjectKey)})
	}
}

func startAndSync(ctx context.Context, watch source.SyncingSource, queue workQueue) error {
	if err := watch.Start(ctx, queue); err != nil {
		return err
	}

	return watch.WaitForSync(ctx)
}

// Serves reports whether the cluster has a kind that the registry marks as Optional. When the kind is installed
// later, a pass follows. It is false for the render command, which has no cluster.
func (v *View) Serves(object client.Object) (bool, error) {
	if v.store == nil {
		return false, nil
	}

	gvk, err := v.store.Client.GroupVersionKindFor(object)
	if err != nil {
		return false, err
	}

	return v.store.Serves(gvk)
}

// AssignsUserIDs reports whether the cluster is OpenShift, which gives each namespace a range of user IDs and
// refuses a pod that names another. It is false for render.
func (v *View) AssignsUserIDs() (bool, error) {
	if v.store == nil {
		return false, nil
	}

	return v.store.Serves(schema.GroupVersionKind{
		Group:   "security.openshift.io",
		Version: "v1",
		Kind:    "SecurityContextConstraints",
	})
}
