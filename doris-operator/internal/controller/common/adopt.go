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

// adoptAnnotation holds the name of a resource. With it, a person hands an object over to that resource.
const adoptAnnotation = "quartet.dev/adopt"

// apacheFinalizers are on the claims that Apache's operator has created. Nothing else would ever remove them.
var apacheFinalizers = []string{"selectdb.doris.com/pvc-finalizer", "apache.doris.org/pvc-finalizer"}

// Adopt puts the tracking labels on the StatefulSets, pods and claims that Apache's operator has created for this
// resource, so that the cache shows them. The pods count as up to date, so none restarts until the spec is edited.
func Adopt(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	result := outcome.Done()

	for _, group := range state.Cluster.Groups {
		adoption := groupAdoption{pass: pass, cluster: state.Cluster, group: group}

		tookOver, err := adoption.run(ctx, state)
		if err != nil {
			return outcome.Outcome{}, fmt.Errorf("taking StatefulSet %s over: %w", group.Name, err)
		}

		if tookOver {
			result = outcome.Waiting("Adopting", "taking StatefulSet %s over", group.Name).After(retryStepAfter)
		}
	}

	return result, nil
}

// groupAdoption adopts the objects of one group.
type groupAdoption struct {
	pass    *component.Pass
	cluster nodegroup.Cluster
	group   nodegroup.Group
}

// run reports whether it has taken over the group's StatefulSet.
func (a groupAdoption) run(ctx context.Context, state State) (bool, error) {
	// Claim templates cannot change, so a StatefulSet that was adopted earlier goes on creating claims with no labels.
	if tracked := state.workload.sets[a.group.Name]; tracked != nil {
		if !state.workload.lacksPodsOrClaimsOf(tracked) {
			return false, nil
		}

		return false, a.labelPodsAndClaims(ctx, func(*corev1.Pod) {})
	}

	set := &appsv1.StatefulSet{}
	key := client.ObjectKey{Namespace: a.cluster.Namespace, Name: a.group.Name}

	if err := a.pass.Live.Get(ctx, key, set); err != nil {
		return false, client.IgnoreNotFound(err)
	}

	if !mayAdopt(state.Resource, set) {
		return false, nil
	}

	if err := a.takeOver(ctx, set); err != nil {
		return false, err
	}

	return true, nil
}

// lacksPodsOrClaimsOf reports whether the StatefulSet has pods or claims that the workload does not show.
func (w workload) lacksPodsOrClaimsOf(set *appsv1.StatefulSet) bool {
	knownPods := w.podsOf(set.Name)
	if len(knownPods) < int(set.Status.Replicas) {
		return true
	}

	for _, pod := range knownPods {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim == nil {
				continue
			}

			claimName := volume.PersistentVolumeClaim.ClaimName
			isFromTemplate := claimName == nodegroup.ClaimName(volume.Name, pod.Name)

			if isFromTemplate && w.claims[claimName] == nil {
				return true
			}
		}
	}

	return false
}

// mayAdopt reports whether the StatefulSet already belongs to the resource, or a person has offered it.
func mayAdopt(resource client.Object, set *appsv1.StatefulSet) bool {
	if set.DeletionTimestamp != nil {
		return false
	}

	for _, owner := range set.OwnerReferences {
		if owner.UID == resource.GetUID() {
			return true
		}
	}

	isOffered := set.Annotations[adoptAnnotation] == resource.GetName()
	hasController := metav1.GetControllerOf(set) != nil

	return isOffered && !hasController
}

// takeOver labels the StatefulSet last. If the operator crashes before that, the next pass starts the adoption again.
func (a groupAdoption) takeOver(ctx context.Context, set *appsv1.StatefulSet) error {
	hasSpecImage, err := a.hasSpecImage(ctx, set)
	if err != nil {
		return err
	}

	revision := a.cluster.Revision(a.group)

	markAsUpToDate := func(pod *corev1.Pod) {
		// A pod that the other operator had not updated yet gets no revision, and so is restarted.
		isUpdated := hasSpecImage && isFromCurrentTemplate(pod, set)
		hasRevision := pod.Annotations[nodegroup.RevisionAnnotation] != ""

		if isUpdated && !hasRevision {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, nodegroup.RevisionAnnotation, revision)
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, nodegroup.ImageAnnotation, a.group.Image)
		}
	}

	if err := a.labelPodsAndClaims(ctx, markAsUpToDate); err != nil {
		return err
	}

	changed := set.DeepCopy()
	changed.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: appsv1.OnDeleteStatefulSetStrategyType}

	if hasSpecImage {
		metav1.SetMetaDataAnnotation(&changed.Spec.Template.ObjectMeta, nodegroup.ImageAnnotation, a.group.Image)
	}

	return a.labelAndPatch(ctx, set, changed)
}

// hasSpecImage reports whether the StatefulSet was created with the image that the spec has now.
func (a groupAdoption) hasSpecImage(ctx context.Context, set *appsv1.StatefulSet) (bool, error) {
	current := nodegroup.DorisContainer(set.Spec.Template.Spec)
	if current.Image == a.group.Image {
		return true, nil
	}

	// An admission webhook may have rewritten the image. A dry run shows what it makes of the spec's image.
	trial := set.DeepCopy()
	pods.Container(&trial.Spec.Template.Spec, current.Name).Image = a.group.Image

	if err := a.pass.Client.Patch(ctx, trial, client.StrategicMergeFrom(set), client.DryRunAll); err != nil {
		return false, fmt.Errorf("trying the spec's image: %w", err)
	}

	admitted := nodegroup.DorisContainer(trial.Spec.Template.Spec)

	return admitted.Image == current.Image, nil
}

// labelPodsAndClaims labels the pods and claims that the group's selector matches, and removes Apache's finalizers
// from the claims. A change that editPod makes to a pod goes into the same patch as its labels.
func (a groupAdoption) labelPodsAndClaims(ctx context.Context, editPod func(*corev1.Pod)) error {
	livePods, err := listPods(ctx, a.pass.Live, a.cluster.Namespace, a.group.Selector)
	if err != nil {
		return err
	}

	liveClaims, err := listClaims(ctx, a.pass.Live, a.cluster.Namespace, a.group.Selector)
	if err != nil {
		return err
	}

	for _, pod := range livePods {
		changed := pod.DeepCopy()
		editPod(changed)

		if err := a.labelAndPatch(ctx, &pod, changed); err != nil {
			return err
		}
	}

	for _, claim := range liveClaims {
		changed := claim.DeepCopy()
		changed.Finalizers = slices.DeleteFunc(changed.Finalizers, func(finalizer string) bool {
			return slices.Contains(apacheFinalizers, finalizer)
		})

		if err := a.labelAndPatch(ctx, &claim, changed); err != nil {
			return err
		}
	}

	return nil
}

// labelAndPatch adds the tracking labels to the changed object, and writes it. If the original has the labels, it
// has been adopted already, and nothing is written.
func (a groupAdoption) labelAndPatch(ctx context.Context, original, changed client.Object) error {
	trackingLabels := a.cluster.TrackingLabels(a.group)

	isAdopted := labels.SelectorFromSet(trackingLabels).Matches(labels.Set(original.GetLabels()))
	if isAdopted {
		return nil
	}

	changed.SetLabels(labels.Merge(changed.GetLabels(), trackingLabels))

	if err := a.pass.Confirm(ctx); err != nil {
		return err
	}

	patch := client.MergeFromWithOptions(original, client.MergeFromWithOptimisticLock{})
	err := a.pass.Client.Patch(ctx, changed, patch)

	return client.IgnoreNotFound(err)
}
