package common

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// adoptAnnotation is how a person hands any object to a resource.
const adoptAnnotation = "quartet.dev/adopt"

// upstreamFinalizers are on the claims that Apache's operator has made, and nothing ever removes them.
var upstreamFinalizers = []string{"selectdb.doris.com/pvc-finalizer", "apache.doris.org/pvc-finalizer"}

// adopt marks what Apache's operator has made for this resource, so that the cache sees it. Its pods count as
// up to date, and so none restarts until the spec is edited.
func adopt[X any](ctx context.Context, pass *component.Pass, s State[X]) (result outcome.Outcome, err error) {
	for _, g := range s.Cluster.Groups {
		a := adoption{Pass: pass, group: g, namespace: s.Cluster.Namespace, marks: s.Cluster.Marks(g)}
		set := s.workload.sets[g.Name]
		if set != nil {
			// Claim templates cannot change, so an adopted StatefulSet goes on making claims with no marks.
			if s.workload.missesSome(g.Name, set) {
				err = a.markDependants(ctx, nil)
			}
		} else if set, err = a.find(ctx, s.Resource); set != nil {
			result = outcome.Waiting("Adopting", "taking StatefulSet %s over", g.Name).After(retryStepAfter)
			err = a.takeOver(ctx, set, s.Cluster.Revision(g))
		}

		if err != nil {
			return result, fmt.Errorf("taking StatefulSet %s over: %w", g.Name, err)
		}
	}

	return result, nil
}

func (w workload) missesSome(group string, set *appsv1.StatefulSet) bool {
	running := w.podsOf(group)
	for _, pod := range running {
		for _, volume := range pod.Spec.Volumes {
			claim := volume.PersistentVolumeClaim
			if claim != nil && claim.ClaimName == volume.Name+"-"+pod.Name && w.claims[claim.ClaimName] == nil {
				return true
			}
		}
	}

	return len(running) < int(set.Status.Replicas)
}

type adoption struct {
	*component.Pass
	group     nodegroup.Group
	namespace string
	marks     map[string]string
}

// find returns nil unless there is a StatefulSet that is the resource's, or has been offered to it.
func (a adoption) find(ctx context.Context, resource client.Object) (*appsv1.StatefulSet, error) {
	set := &appsv1.StatefulSet{}
	if err := a.Live.Get(ctx, client.ObjectKey{Namespace: a.namespace, Name: a.group.Name}, set); err != nil {
		return nil, client.IgnoreNotFound(err)
	}

	owned := slices.ContainsFunc(set.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == resource.GetUID() })
	if set.DeletionTimestamp != nil || !owned && (set.Annotations[adoptAnnotation] != resource.GetName() || metav1.GetControllerOf(set) != nil) {
		return nil, nil
	}

	return set, nil
}

// takeOver marks the StatefulSet last, so that a crash on the way leaves it to be found again.
func (a adoption) takeOver(ctx context.Context, set *appsv1.StatefulSet, revision string) error {
	hasImage, err := a.hasImage(ctx, set)
	if err != nil {
		return err
	}

	err = a.markDependants(ctx, func(pod *corev1.Pod) {
		// One that the other operator had yet to update stays due.
		isUpdated := hasImage && pod.Labels[appsv1.StatefulSetRevisionLabel] == set.Status.UpdateRevision
		if isUpdated && pod.Annotations[nodegroup.RevisionAnnotation] == "" {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, nodegroup.RevisionAnnotation, revision)
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, nodegroup.ImageAnnotation, a.group.Image)
		}
	})
	if err != nil {
		return err
	}

	return mark(ctx, a, set, func(set *appsv1.StatefulSet) {
		set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}
		if hasImage {
			metav1.SetMetaDataAnnotation(&set.Spec.Template.ObjectMeta, nodegroup.ImageAnnotation, a.group.Image)
		}
	})
}

// hasImage reports whether a StatefulSet with no marks was made with the spec's image. Admission may have rewritten
// that, so a dry run shows what it makes of the spec's.
func (a adoption) hasImage(ctx context.Context, set *appsv1.StatefulSet) (bool, error) {
	present := nodegroup.DorisContainer(set.Spec.Template.Spec)
	if present.Image == a.group.Image {
		return true, nil
	}

	trial := set.DeepCopy()
	pods.Container(&trial.Spec.Template.Spec, present.Name).Image = a.group.Image

	if err := a.Client.Patch(ctx, trial, client.StrategicMergeFrom(set), client.DryRunAll); err != nil {
		return false, fmt.Errorf("trying the spec's image: %w", err)
	}

	return nodegroup.DorisContainer(trial.Spec.Template.Spec).Image == present.Image, nil
}

func (a adoption) markDependants(ctx context.Context, stamp func(*corev1.Pod)) error {
	var running corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	for _, list := range []client.ObjectList{&running, &claims} {
		if err := a.Live.List(ctx, list, client.InNamespace(a.namespace), client.MatchingLabels(a.group.Selector)); err != nil {
			return err
		}
	}

	for i := range running.Items {
		if err := mark(ctx, a, &running.Items[i], stamp); err != nil {
			return err
		}
	}

	for i := range claims.Items {
		if err := mark(ctx, a, &claims.Items[i], func(claim *corev1.PersistentVolumeClaim) {
			claim.Finalizers = slices.DeleteFunc(claim.Finalizers, func(name string) bool { return slices.Contains(upstreamFinalizers, name) })
		}); err != nil {
			return err
		}
	}

	return nil
}

func mark[T client.Object](ctx context.Context, a adoption, object T, change func(T)) error {
	if labels.SelectorFromSet(a.marks).Matches(labels.Set(object.GetLabels())) {
		return nil
	}

	marked := object.DeepCopyObject().(T)
	marked.SetLabels(labels.Merge(marked.GetLabels(), a.marks))

	if change != nil {
		change(marked)
	}

	if err := a.Confirm(ctx); err != nil {
		return err
	}

	return client.IgnoreNotFound(a.Client.Patch(ctx, marked, client.MergeFromWithOptions(object, client.MergeFromWithOptimisticLock{})))
}
