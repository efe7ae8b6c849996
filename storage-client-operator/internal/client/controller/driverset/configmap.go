package driverset

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/quartet-operators/quartet/shared/component"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// upstreamFinalizer holds the ConfigMap, which owned Red Hat's workloads.
const upstreamFinalizer = "ocs-client-operator.ocs.openshift.io/storageused"

// OperatorConfigMapReconciler keeps the DriverSet as the ConfigMap describes it. A ConfigMap has no status in
// which to say what is stuck, which is why there are two.
type OperatorConfigMapReconciler struct {
	Client client.Client
	Live   client.Reader
	// OperatorNamespace holds both.
	OperatorNamespace string
	// OnMasters has the node plugins tolerate OpenShift's control plane.
	OnMasters bool
}

// SetupWithManager starts the controller, with a first pass even if neither object exists.
func (r *OperatorConfigMapReconciler) SetupWithManager(mgr manager.Manager) error {
	request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: r.OperatorNamespace, Name: Name}}
	named := predicate.NewPredicateFuncs(func(object client.Object) bool { return client.ObjectKeyFromObject(object) == request.NamespacedName })

	return builder.ControllerManagedBy(mgr).Named("operatorconfigmap").WithEventFilter(named).
		For(&corev1.ConfigMap{}, builder.OnlyMetadata).Watches(&storage.DriverSet{}, &handler.EnqueueRequestForObject{}).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			queue.Add(request)
			return nil
		})).Complete(r)
}

// Reconcile leaves the DriverSet as it is while the ConfigMap is missing or wrong.
func (r *OperatorConfigMapReconciler) Reconcile(
	ctx context.Context, request reconcile.Request,
) (reconcile.Result, error) {
	config := &corev1.ConfigMap{}
	set := &storage.DriverSet{ObjectMeta: metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}}
	if err := errors.Join(client.IgnoreNotFound(r.Live.Get(ctx, request.NamespacedName, config)), client.IgnoreNotFound(r.Live.Get(ctx, request.NamespacedName, set))); err != nil {
		return reconcile.Result{}, err
	}

	if set.DeletionTimestamp != nil || set.UID != "" && config.UID == "" {
		return reconcile.Result{}, nil
	}

	_, err := r.Client.RESTMapper().RESTMapping(platform.StorageCluster.New().GroupVersionKind().GroupKind())
	if err != nil && !meta.IsNoMatchError(err) {
		return reconcile.Result{}, err
	}

	var fault error
	wanted := set.DeepCopy()
	delete(wanted.Annotations, faultAnnotation)

	wanted.Spec, fault = specOf(config.Data, err == nil, r.OnMasters)
	if fault == nil {
		fault = r.write(ctx, set, wanted)
		if !apierrors.IsInvalid(fault) {
			return reconcile.Result{}, cmp.Or(fault, r.release(ctx, config, wanted))
		}
	}

	wanted = set.DeepCopy()
	metav1.SetMetaDataAnnotation(&wanted.ObjectMeta, faultAnnotation, fault.Error())

	return reconcile.Result{}, r.write(ctx, set, wanted)
}

func (r *OperatorConfigMapReconciler) write(ctx context.Context, before, after *storage.DriverSet) error {
	if before.UID == "" {
		return r.Client.Create(ctx, after)
	}

	if equality.Semantic.DeepEqual(before, after) {
		return nil
	}

	return r.Client.Patch(ctx, after, client.MergeFrom(before))
}

// release waits until the workloads have been taken over, and would no longer go with the ConfigMap.
func (r *OperatorConfigMapReconciler) release(
	ctx context.Context, config *corev1.ConfigMap, set *storage.DriverSet,
) error {
	if !meta.IsStatusConditionTrue(set.Status.Conditions, component.ConditionReady) || !controllerutil.RemoveFinalizer(config, upstreamFinalizer) {
		return nil
	}

	return r.Client.Update(ctx, config)
}
