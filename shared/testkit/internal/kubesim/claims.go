package kubesim

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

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
		if err := c.manageClaim(ctx, claim, used); err != nil {
			return err
		}
	}

	return nil
}

func (c *Cluster) manageClaim(ctx context.Context, claim *corev1.PersistentVolumeClaim, used sets.Set[string]) error {
	if claim.DeletionTimestamp != nil {
		if used.Has(claim.Name) {
			return nil
		}

		return setFinalizers(ctx, c.Client, claim, without(claim.Finalizers, "kubernetes.io/pvc-protection"))
	}

	if claim.Status.Capacity.Storage().Equal(*claim.Spec.Resources.Requests.Storage()) {
		return nil
	}

	bound := claim.DeepCopy()
	if bound.Spec.VolumeName == "" {
		bound.Spec.VolumeName = claim.Name
		if err := c.Client.Update(ctx, bound); err != nil {
			return err
		}
	}

	bound.Status = corev1.PersistentVolumeClaimStatus{Phase: corev1.ClaimBound, Capacity: claim.Spec.Resources.Requests}

	return c.Client.Status().Update(ctx, bound)
}
