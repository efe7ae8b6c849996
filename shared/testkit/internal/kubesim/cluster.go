package kubesim

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Cluster plays the controllers for a mirror's namespace.
type Cluster struct {
	*Mirror
	Containers Containers
	// Admission is nil unless the API server changes or refuses pods.
	Admission Admission

	running map[types.UID]*corev1.Pod
	// refusals and admitted are by a workload's UID. The latter holds its generation.
	refusals map[types.UID]string
	admitted map[types.UID]int64
	events   int64
}

// InstallStorageClass makes a default class whose volumes can expand.
func (m *Mirror) InstallStorageClass(ctx context.Context) error {
	return client.IgnoreAlreadyExists(m.Client.Create(ctx, &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{
			Name:        "simulated",
			Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
		},
		Provisioner:          "quartet.dev/simulated",
		AllowVolumeExpansion: new(true),
	}))
}

// Step gives each controller one turn. The kubelet comes last, so a pod that the others delete is gone
// by the end, and any that is terminating between two steps was deleted by somebody else.
func (c *Cluster) Step(ctx context.Context) error {
	for _, controller := range []func(context.Context, Snapshot) error{c.collectGarbage, c.manageClaims, c.manageStatefulSets, c.manageStateless, c.manageCronJobs, c.manageJobs, c.runPods} {
		now, err := c.Now(ctx)
		if err == nil {
			err = controller(ctx, now)
		}

		// A running operator may get in between. The next step sees what it did.
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			return err
		}
	}

	return nil
}

func (c *Cluster) collectGarbage(ctx context.Context, now Snapshot) error {
	all := now.All()
	existing := sets.New[types.UID]()
	for _, object := range all {
		existing.Insert(object.GetUID())
	}

	for _, object := range all {
		owners := object.GetOwnerReferences()
		alive := slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return existing.Has(owner.UID) })
		var err error
		switch {
		case object.GetDeletionTimestamp() != nil:
			err = c.finishDeletion(ctx, object, all)
		case len(owners) > 0 && !alive:
			err = c.delete(ctx, object)
		}

		if err != nil {
			return err
		}
	}

	return nil
}

// finishDeletion does what the orphan and foreground finalizers ask for, and then removes them.
func (c *Cluster) finishDeletion(ctx context.Context, owner client.Object, all []client.Object) error {
	isOwner := func(reference metav1.OwnerReference) bool { return reference.UID == owner.GetUID() }

	orphan := slices.Contains(owner.GetFinalizers(), metav1.FinalizerOrphanDependents)
	if !orphan && !slices.Contains(owner.GetFinalizers(), metav1.FinalizerDeleteDependents) {
		return nil
	}

	waiting := false
	for _, dependent := range all {
		var err error
		switch {
		case !slices.ContainsFunc(dependent.GetOwnerReferences(), isOwner):
		case orphan:
			err = change(ctx, c.Client, dependent, func(o client.Object) { o.SetOwnerReferences(slices.DeleteFunc(o.GetOwnerReferences(), isOwner)) })
		default:
			waiting = true
			err = c.delete(ctx, dependent)
		}

		if err != nil {
			return err
		}
	}

	if waiting {
		return nil
	}

	return setFinalizers(ctx, c.Client, owner, without(owner.GetFinalizers(), metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents))
}

// manageClaims binds and expands claims, and lets a deleted one go once no pod uses it.
func (c *Cluster) manageClaims(ctx context.Context, now Snapshot) error {
	used := sets.New[string]()
	for _, pod := range OfType[*corev1.Pod](now) {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim != nil {
				used.Insert(volume.PersistentVolumeClaim.ClaimName)
			}
		}
	}

	for _, claim := range OfType[*corev1.PersistentVolumeClaim](now) {
		var err error
		switch {
		case claim.DeletionTimestamp != nil && !used.Has(claim.Name):
			err = setFinalizers(ctx, c.Client, claim, without(claim.Finalizers, "kubernetes.io/pvc-protection"))
		case claim.DeletionTimestamp == nil && !claim.Status.Capacity.Storage().Equal(*claim.Spec.Resources.Requests.Storage()):
			bound := claim.DeepCopy()
			if bound.Spec.VolumeName == "" {
				bound.Spec.VolumeName = claim.Name
				err = c.Client.Update(ctx, bound)
			}

			if err == nil {
				bound.Status = corev1.PersistentVolumeClaimStatus{
					Phase:    corev1.ClaimBound,
					Capacity: claim.Spec.Resources.Requests,
				}

				err = c.Client.Status().Update(ctx, bound)
			}
		}

		if err != nil {
			return err
		}
	}

	return nil
}

func (c *Cluster) delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	options = append(options, client.Preconditions{UID: new(object.GetUID())}, inBackground)
	return client.IgnoreNotFound(c.Client.Delete(ctx, object.DeepCopyObject().(client.Object), options...))
}

// inBackground is every kind's default but a Job's, which would leave its pods behind.
const inBackground = client.PropagationPolicy(metav1.DeletePropagationBackground)

func without(finalizers []string, removed ...string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(finalizer string) bool { return slices.Contains(removed, finalizer) })
}
