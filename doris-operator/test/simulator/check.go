package simulator

import (
	"context"
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/test/simulator/engine"
)

// Tolerate is for a test whose user accepts a harm, such as by consenting to the loss of data.
func (m *Model) Tolerate(kinds ...engine.HarmKind) {
	defer m.lock()()

	m.tolerated = append(m.tolerated, kinds...)
}

// Must fails the next round with an error, for a scenario's step, which cannot return one.
func (m *Model) Must(err error) {
	defer m.lock()()

	m.failures = append(m.failures, err)
}

// Check holds the operator to the invariants. A pod that still runs, and is about to go, is the operator's
// doing: Kubernetes has had its turn on anybody else's.
func (m *Model) Check(ctx context.Context, objects client.Reader) error {
	defer m.lock()()

	var running corev1.PodList
	var sets appsv1.StatefulSetList
	if err := errors.Join(objects.List(ctx, &running), objects.List(ctx, &sets)); err != nil {
		return err
	}

	var departures []engine.Departure
	for i := range running.Items {
		pod := &running.Items[i]
		p := m.pods[pod.Name]
		if p == nil || p.uid != string(pod.UID) || !p.running {
			continue
		}

		forGood := isRemoved(pod, p.container.Ordinal(), sets.Items)
		if (forGood || pod.DeletionTimestamp != nil) && !p.isRetired(ctx, pod, objects) {
			departures = append(departures, engine.Departure{
				ID:        p.container.ID,
				ForGood:   forGood,
				Erased:    isEphemeral(p.container, p.container.DataDirs()),
				LogErased: isEphemeral(p.container, p.container.LogDirs()),
			})
		}
	}

	m.Blame(departures)

	return m.broken()
}

func (m *Model) broken() error {
	failures := slices.Clone(m.failures)
	for _, harm := range m.Harms() {
		if !slices.Contains(m.tolerated, harm.Kind) {
			failures = append(failures, harm)
		}
	}

	return errors.Join(failures...)
}

// isRemoved is false for a pod that its StatefulSet has left behind, to be taken up by the next.
func isRemoved(pod *corev1.Pod, ordinal int, sets []appsv1.StatefulSet) bool {
	for _, set := range sets {
		if metav1.IsControlledBy(pod, &set) {
			return ordinal >= int(*set.Spec.Replicas) || set.DeletionTimestamp != nil && !slices.Contains(set.Finalizers, metav1.FinalizerOrphanDependents)
		}
	}

	return metav1.GetControllerOf(pod) != nil
}

// noteOwner remembers the resource of a pod's StatefulSet, which may be gone when it matters.
func (p *podState) noteOwner(ctx context.Context, pod *corev1.Pod, objects client.Reader) {
	var set appsv1.StatefulSet
	owner := metav1.GetControllerOf(pod)
	if p.owner == nil && owner != nil && objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: owner.Name}, &set) == nil {
		p.owner = metav1.GetControllerOf(&set)
	}
}

// isRetired is true once the user has deleted the resource, whose pods may then go in any order.
func (p *podState) isRetired(ctx context.Context, pod *corev1.Pod, objects client.Reader) bool {
	if p.owner == nil {
		return false
	}

	resource := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{
		APIVersion: p.owner.APIVersion,
		Kind:       p.owner.Kind,
	}}

	err := objects.Get(ctx, client.ObjectKey{Namespace: pod.Namespace, Name: p.owner.Name}, resource)

	return apierrors.IsNotFound(err) || err == nil && (resource.UID != p.owner.UID || resource.DeletionTimestamp != nil)
}

func isEphemeral(c engine.Container, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool {
		volume, _ := c.VolumeOf(dir)
		return !strings.HasPrefix(volume, claimPrefix)
	})
}
