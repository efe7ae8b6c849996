package kubesim

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// pollsPerSecond keeps the waiting pods of a large fleet from taking the processors from the operator.
const pollsPerSecond = 100

// Fleet plays the StatefulSet controller and the kubelet from watches, for more objects than a Mirror
// could list again and again. It creates no claims.
type Fleet struct {
	// ContainersOf returns what runs in a StatefulSet's pods, and a function that lets time pass for them.
	ContainersOf func(*appsv1.StatefulSet) (containers Containers, tick func() (busy bool))

	client   client.Client
	clusters sync.Map
	count    atomic.Int64
}

// Register adds the fleet's controller to a manager.
func (f *Fleet) Register(mgr manager.Manager) error {
	f.client = mgr.GetClient()
	return builder.ControllerManagedBy(mgr).For(&appsv1.StatefulSet{}).Owns(&corev1.Pod{}).
		WithOptions(controller.Options{MaxConcurrentReconciles: 4}).Complete(reconcile.AsReconciler(f.client, f))
}

// Reconcile gives one StatefulSet and its pods a turn.
func (f *Fleet) Reconcile(ctx context.Context, set *appsv1.StatefulSet) (reconcile.Result, error) {
	for _, claim := range set.Spec.VolumeClaimTemplates {
		scratch := corev1.Volume{
			Name:         claim.Name,
			VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		}

		set.Spec.Template.Spec.Volumes = append(set.Spec.Template.Spec.Volumes, scratch)
	}

	set.Spec.VolumeClaimTemplates = nil
	now, err := f.surroundings(ctx, set)
	if err != nil {
		return reconcile.Result{}, err
	}

	containers, tick := f.ContainersOf(set)
	stored, known := f.clusters.LoadOrStore(set.UID, &Cluster{
		Mirror:     &Mirror{Client: f.client},
		Containers: containers,
	})

	if !known {
		f.count.Add(1)
	}

	cluster := stored.(*Cluster)
	err = errors.Join(cluster.manageStatefulSets(ctx, now), cluster.runPods(ctx, now))
	if tick() || apierrors.IsConflict(err) {
		return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil
	}

	// A pod may be waiting for a pod of another StatefulSet, and no event announces that one.
	if err == nil && set.Status.ReadyReplicas < *set.Spec.Replicas {
		pause := time.Duration(f.count.Load()) * time.Second / pollsPerSecond
		return reconcile.Result{RequeueAfter: max(time.Second, pause)}, nil
	}

	return reconcile.Result{}, err
}

// surroundings are the StatefulSet, its pods, and the ConfigMaps and Secrets that they mount.
func (f *Fleet) surroundings(ctx context.Context, set *appsv1.StatefulSet) (Snapshot, error) {
	now := Snapshot{scheme: f.client.Scheme(), byKind: map[schema.GroupVersionKind][]client.Object{}}
	now.byKind[appsv1.SchemeGroupVersion.WithKind("StatefulSet")] = []client.Object{set}
	add := func(kind, name string, object client.Object) error {
		err := f.client.Get(ctx, client.ObjectKey{Namespace: set.Namespace, Name: name}, object)
		if gvk := corev1.SchemeGroupVersion.WithKind(kind); err == nil {
			now.byKind[gvk] = append(now.byKind[gvk], object)
		}

		return err
	}

	var failures []error
	for ordinal := range int(*set.Spec.Replicas) {
		failures = append(failures, client.IgnoreNotFound(add("Pod", set.Name+"-"+strconv.Itoa(ordinal), &corev1.Pod{})))
	}

	for _, volume := range set.Spec.Template.Spec.Volumes {
		if volume.ConfigMap != nil {
			failures = append(failures, add("ConfigMap", volume.ConfigMap.Name, &corev1.ConfigMap{}))
		}

		if volume.Secret != nil {
			failures = append(failures, add("Secret", volume.Secret.SecretName, &corev1.Secret{}))
		}
	}

	return now, errors.Join(failures...)
}
