package kubesim

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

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
			err = change(ctx, c.Client, dependent, func(released client.Object) {
				released.SetOwnerReferences(slices.DeleteFunc(released.GetOwnerReferences(), isOwner))
			})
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

	remaining := without(owner.GetFinalizers(), metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents)

	return setFinalizers(ctx, c.Client, owner, remaining)
}
