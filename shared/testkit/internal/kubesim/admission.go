package kubesim

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Admission is for a cluster whose API server changes or refuses pods.
type Admission interface {
	// Prepare is called before a pod is created in a namespace.
	Prepare(ctx context.Context, namespace string) error
	// AsWritten returns a pod without what was injected, and with its own images. That is what Containers run.
	AsWritten(pod *corev1.Pod) *corev1.Pod
}

// Refusals are the API server's reasons for the pods that workloads still cannot create.
func (c *Cluster) Refusals() []string { return slices.Sorted(maps.Values(c.refusals)) }

func (c *Cluster) asWritten(pod *corev1.Pod) *corev1.Pod {
	if c.Admission == nil {
		return pod
	}

	return c.Admission.AsWritten(pod)
}

// submitPod creates a workload's pod. Like the real controllers, it reports a refusal in an event.
func (c *Cluster) submitPod(
	ctx context.Context, owner client.Object, pod *corev1.Pod, options ...client.CreateOption,
) (created bool, err error) {
	if c.Admission != nil {
		if err := c.Admission.Prepare(ctx, pod.Namespace); err != nil {
			return false, err
		}
	}

	earlier := c.refusals[owner.GetUID()]

	err = c.Client.Create(ctx, pod, options...)
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
		return false, c.noteRefusal(ctx, owner, err.Error())
	}

	if err != nil {
		return false, err
	}

	// The library reads the event of a success only to learn that a refusal is over, so no other is recorded.
	if earlier == "" {
		return true, nil
	}

	delete(c.refusals, owner.GetUID())

	return true, c.recordEvent(ctx, owner, corev1.EventTypeNormal, "SuccessfulCreate", "a pod has been created")
}

func (c *Cluster) noteRefusal(ctx context.Context, owner client.Object, refusal string) error {
	if c.refusals[owner.GetUID()] != "" {
		return nil
	}

	if c.refusals == nil {
		c.refusals = map[types.UID]string{}
	}

	c.refusals[owner.GetUID()] = refusal

	return c.recordEvent(ctx, owner, corev1.EventTypeWarning, "FailedCreate", refusal)
}

// recordEvent gives each event a second of its own, so that their order does not depend on timing.
func (c *Cluster) recordEvent(ctx context.Context, about client.Object, eventType, reason, message string) error {
	c.events++

	return c.Client.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: about.GetNamespace(), GenerateName: "event-"},
		InvolvedObject: corev1.ObjectReference{
			Namespace: about.GetNamespace(),
			Name:      about.GetName(),
			UID:       about.GetUID(),
		},
		Type:          eventType,
		Reason:        reason,
		Message:       message,
		LastTimestamp: metav1.NewTime(time.Unix(c.events, 0)),
	})
}
