package driverset

import (
	"context"
	"fmt"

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

// redHatFinalizer is the finalizer that Red Hat's operator puts on the ConfigMap, which owns its workloads.
const redHatFinalizer = "ocs-client-operator.ocs.openshift.io/storageused"

// OperatorConfigMapReconciler writes the DriverSet from the ConfigMap of the same name. Users edit the ConfigMap.
// The DriverSet exists because a ConfigMap has no status in which to report problems.
type OperatorConfigMapReconciler struct {
	Client client.Client
	Live   client.Reader
	// OperatorNamespace holds both objects.
	OperatorNamespace string
	// OnMasters makes the node plugins tolerate the taint of OpenShift's control plane.
	OnMasters bool
}

// SetupWithManager starts the controller.
func (r *OperatorConfigMapReconciler) SetupWithManager(mgr manager.Manager) error {
	key := client.ObjectKey{Namespace: r.OperatorNamespace, Name: Name}

	hasKey := predicate.NewPredicateFuncs(func(object client.Object) bool {
		return client.ObjectKeyFromObject(object) == key
	})

	// This first request creates the DriverSet in a cluster that has neither object.
	atStart := func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		queue.Add(reconcile.Request{NamespacedName: key})

		return nil
	}

	return builder.ControllerManagedBy(mgr).
		Named("operatorconfigmap").
		WithEventFilter(hasKey).
		For(&corev1.ConfigMap{}, builder.OnlyMetadata).
		Watches(&storage.DriverSet{}, &handler.EnqueueRequestForObject{}).
		WatchesRawSource(source.Func(atStart)).
		Complete(r)
}

// Reconcile implements reconcile.Reconciler. While the ConfigMap is missing or invalid, the DriverSet keeps its spec.
func (r *OperatorConfigMapReconciler) Reconcile(
	ctx context.Context, request reconcile.Request,
) (reconcile.Result, error) {
	configMap := &corev1.ConfigMap{}
	if err := r.Live.Get(ctx, request.NamespacedName, configMap); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, fmt.Errorf("reading ConfigMap %s: %w", request.Name, err)
	}

	set := &storage.DriverSet{ObjectMeta: metav1.ObjectMeta{Namespace: request.Namespace, Name: request.Name}}
	if err := r.Live.Get(ctx, request.NamespacedName, set); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, fmt.Errorf("reading DriverSet %s: %w", request.Name, err)
	}

	// Deleting the ConfigMap does not reset an existing DriverSet to the defaults.
	lostConfigMap := set.UID != "" && configMap.UID == ""
	if lostConfigMap || set.DeletionTimestamp != nil {
		return reconcile.Result{}, nil
	}

	return reconcile.Result{}, r.updateDriverSet(ctx, configMap, set)
}

func (r *OperatorConfigMapReconciler) updateDriverSet(
	ctx context.Context, configMap *corev1.ConfigMap, current *storage.DriverSet,
) error {
	runsODF, err := r.runsODF()
	if err != nil {
		return err
	}

	spec, err := parseSettings(configMap.Data, environment{runsODF: runsODF, onMasters: r.OnMasters})
	if err != nil {
		return r.reportInvalid(ctx, current, err)
	}

	desired := current.DeepCopy()
	desired.Spec = spec
	delete(desired.Annotations, configErrorAnnotation)

	// The CRD's validation also checks the ConfigMap's content.
	err = r.write(ctx, current, desired)
	if apierrors.IsInvalid(err) {
		return r.reportInvalid(ctx, current, err)
	}
	if err != nil {
		return err
	}

	return r.removeRedHatFinalizer(ctx, configMap, desired)
}

// runsODF reports whether OpenShift Data Foundation itself is installed in this cluster.
func (r *OperatorConfigMapReconciler) runsODF() (bool, error) {
	kind := platform.StorageCluster.New().GroupVersionKind().GroupKind()

	_, err := r.Client.RESTMapper().RESTMapping(kind)
	if meta.IsNoMatchError(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("looking for the kind %s: %w", kind, err)
	}

	return true, nil
}

// reportInvalid notes on the DriverSet what is wrong with the ConfigMap. The step "settings" puts it in the status.
func (r *OperatorConfigMapReconciler) reportInvalid(
	ctx context.Context, current *storage.DriverSet, cause error,
) error {
	annotated := current.DeepCopy()
	metav1.SetMetaDataAnnotation(&annotated.ObjectMeta, configErrorAnnotation, cause.Error())

	return r.write(ctx, current, annotated)
}

func (r *OperatorConfigMapReconciler) write(ctx context.Context, current, desired *storage.DriverSet) error {
	if current.UID == "" {
		return r.Client.Create(ctx, desired)
	}

	if equality.Semantic.DeepEqual(current, desired) {
		return nil
	}

	return r.Client.Patch(ctx, desired, client.MergeFrom(current))
}

// removeRedHatFinalizer waits until the DriverSet is ready. Red Hat's workloads have then been taken over, and would
// not be deleted with the ConfigMap.
func (r *OperatorConfigMapReconciler) removeRedHatFinalizer(
	ctx context.Context, configMap *corev1.ConfigMap, set *storage.DriverSet,
) error {
	isReady := meta.IsStatusConditionTrue(set.Status.Conditions, component.ConditionReady)
	if !isReady || !controllerutil.ContainsFinalizer(configMap, redHatFinalizer) {
		return nil
	}

	controllerutil.RemoveFinalizer(configMap, redHatFinalizer)

	return r.Client.Update(ctx, configMap)
}
