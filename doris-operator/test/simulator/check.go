package simulator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// Tolerate keeps Check from failing on these types of harm. It is for a test whose user accepts them, for example by
// consenting to the loss of data.
func (m *Model) Tolerate(kinds ...engine.HarmKind) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.tolerated = append(m.tolerated, kinds...)
}

// Must makes the next round fail if err is not nil. It is for a scenario's step, which cannot return an error.
func (m *Model) Must(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.failures = append(m.failures, err)
}

// Check returns an error if the operator has done harm, or if the pods that it is removing will.
//
// The kit calls it after each write of the operator. A pod that still runs then, and is about to go, is going because
// of the operator: Kubernetes has already acted on everybody else's changes.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	var podList corev1.PodList
	if err := objects.List(ctx, &podList); err != nil {
		return fmt.Errorf("listing pods: %w", err)
	}

	var sets appsv1.StatefulSetList
	if err := objects.List(ctx, &sets); err != nil {
		return fmt.Errorf("listing StatefulSets: %w", err)
	}

	var departures []engine.Departure

	for i := range podList.Items {
		pod := &podList.Items[i]

		state := m.stateOf(pod)
		if state == nil || !state.running {
			continue
		}

		forGood := isRemovedForGood(pod, state.container.Ordinal(), sets.Items)
		if !forGood && pod.DeletionTimestamp == nil {
			continue
		}

		// Once the user has deleted the resource, its pods may go in any order.
		if isResourceDeleted(ctx, objects, pod.Namespace, state.owner) {
			continue
		}

		departures = append(departures, engine.Departure{
			ID:        state.container.ID,
			ForGood:   forGood,
			Erased:    isAnyEphemeral(state.container, state.container.DataDirs()),
			LogErased: isAnyEphemeral(state.container, state.container.LogDirs()),
		})
	}

	m.CheckDepartures(departures)

	return m.failure()
}

// failure returns all harms that are not tolerated, and all errors that were passed to Must, as one error.
func (m *Model) failure() error {
	failures := slices.Clone(m.failures)

	for _, harm := range m.Harms() {
		if !slices.Contains(m.tolerated, harm.Kind) {
			failures = append(failures, harm)
		}
	}

	return errors.Join(failures...)
}

// isRemovedForGood reports whether Kubernetes is going to delete the pod without replacing it.
func isRemovedForGood(pod *corev1.Pod, ordinal int, sets []appsv1.StatefulSet) bool {
	for _, set := range sets {
		if !metav1.IsControlledBy(pod, &set) {
			continue
		}

		isSurplus := ordinal >= int(*set.Spec.Replicas)

		orphansPods := slices.Contains(set.Finalizers, metav1.FinalizerOrphanDependents)
		deletesPods := set.DeletionTimestamp != nil && !orphansPods

		return isSurplus || deletesPods
	}

	// The pod's StatefulSet is gone. The garbage collector deletes the pod, unless it was orphaned so that the next
	// StatefulSet can adopt it.
	return metav1.GetControllerOf(pod) != nil
}

// resourceOf returns the resource that controls the pod's StatefulSet, or nil if it finds none. The model remembers
// the result, because the StatefulSet may be gone by the time that it matters.
func resourceOf(ctx context.Context, pod *corev1.Pod, objects client.Reader) *metav1.OwnerReference {
	setReference := metav1.GetControllerOf(pod)
	if setReference == nil {
		return nil
	}

	var set appsv1.StatefulSet
	if err := objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: setReference.Name}, &set); err != nil {
		return nil
	}

	return metav1.GetControllerOf(&set)
}

// isResourceDeleted reports whether the user has deleted the resource. It returns false if owner is nil.
func isResourceDeleted(
	ctx context.Context, objects client.Reader, namespace string, owner *metav1.OwnerReference,
) bool {
	if owner == nil {
		return false
	}

	resource := &metav1.PartialObjectMetadata{
		TypeMeta: metav1.TypeMeta{APIVersion: owner.APIVersion, Kind: owner.Kind},
	}

	if err := objects.Get(ctx, client.ObjectKey{Namespace: namespace, Name: owner.Name}, resource); err != nil {
		return apierrors.IsNotFound(err)
	}

	wasReplaced := resource.UID != owner.UID

	return wasReplaced || resource.DeletionTimestamp != nil
}

// isAnyEphemeral reports whether any of the directories is on no claim, and so ends with the pod.
func isAnyEphemeral(container engine.Container, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		volume, _ := container.VolumeOf(dir)
		return !strings.HasPrefix(volume, claimVolumePrefix)
	})
}
