package common

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
)

// restartPod deletes a pod, provided that neither it nor the resource has changed. The StatefulSet may be nil.
func restartPod(ctx context.Context, pass *component.Pass, pod *corev1.Pod, set *appsv1.StatefulSet) error {
	options := &client.DeleteOptions{
		Preconditions: &metav1.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion},
	}

	// The grace period comes from the template, because pods that release 0.1.0 created have none of their own.
	if set != nil {
		options.GracePeriodSeconds = set.Spec.Template.Spec.TerminationGracePeriodSeconds
	}

	if err := pass.Confirm(ctx); err != nil {
		return err
	}

	err := pass.Client.Delete(ctx, pod, options)

	return client.IgnoreNotFound(err)
}

func setPodAnnotations(
	ctx context.Context, pass *component.Pass, pod *corev1.Pod, annotations map[string]string,
) error {
	changed := pod.DeepCopy()
	for key, value := range annotations {
		metav1.SetMetaDataAnnotation(&changed.ObjectMeta, key, value)
	}

	return patchPod(ctx, pass, pod, changed)
}

func removePodAnnotations(ctx context.Context, pass *component.Pass, pod *corev1.Pod, keys ...string) error {
	changed := pod.DeepCopy()
	for _, key := range keys {
		delete(changed.Annotations, key)
	}

	return patchPod(ctx, pass, pod, changed)
}

// patchPod changes exactly this pod, and fails on a later pod with the same name.
func patchPod(ctx context.Context, pass *component.Pass, original, changed *corev1.Pod) error {
	// Clearing the UID in the base puts the UID into the patch. The API server refuses to change a pod's UID.
	base := original.DeepCopy()
	base.UID = ""

	err := pass.Client.Patch(ctx, changed, client.MergeFrom(base))

	return client.IgnoreNotFound(err)
}
