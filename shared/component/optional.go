package component

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"
)

// discoveryPeriod is how often the operator asks for a kind that is missing.
const discoveryPeriod = 10 * time.Second

// onceServed starts a watch as soon as its kind exists, and then has every resource looked at again.
func (r *Reconciler[R, S]) onceServed(gvk schema.GroupVersionKind, watch source.SyncingSource) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		go func() {
			err := wait.PollUntilContextCancel(ctx, discoveryPeriod, true, func(context.Context) (bool, error) {
				served, _ := r.store.Discover(gvk)
				return served, nil
			})
			if err != nil {
				return
			}

			if err = watch.Start(ctx, queue); err == nil {
				err = watch.WaitForSync(ctx)
			}

			if err != nil {
				log.FromContext(ctx).Error(err, "Cannot watch a kind", "kind", gvk.String())
			}

			r.versions.Range(func(key, _ any) bool {
				queue.Add(reconcile.Request{NamespacedName: key.(client.ObjectKey)})
				return true
			})
		}()

		return nil
	})
}

// Serves reports whether the cluster has a kind that the registry marks as Optional. Once it appears, a
// pass follows. With no cluster to ask, as for render, it has none.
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
