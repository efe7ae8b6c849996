package jobrun

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// stopDeadlineSeconds is the smallest activeDeadlineSeconds, so the kubelet stops the pod at once. The value also marks
// a pod as stopped by the operator.
const stopDeadlineSeconds int64 = 1

// SuccessHeldBySidecar returns the result of work that has succeeded in a pod that a sidecar keeps running, or nil.
// The caller has to delete such a Job. If only the pod were stopped, the Job would do the work again.
func (r Run) SuccessHeldBySidecar() *corev1.ContainerStateTerminated {
	for _, pod := range r.Pods {
		if success := r.successOf(&pod); success != nil && r.hasRunningSidecar(&pod) {
			return success
		}
	}

	return nil
}

// StopFailedPods makes the kubelet end each pod whose work has failed and whose sidecar still runs, so that the Job
// counts the failure and tries again. Unlike a deleted pod, a stopped one keeps its log and its termination message.
func (r Run) StopFailedPods(ctx context.Context, writer client.Writer) error {
	for _, pod := range r.Pods {
		needsStop := r.hasFailedForGood(&pod) && r.hasRunningSidecar(&pod) && !wasStopped(&pod)
		if !needsStop {
			continue
		}

		stopped := pod.DeepCopy()
		stopped.Spec.ActiveDeadlineSeconds = new(stopDeadlineSeconds)

		err := writer.Patch(ctx, stopped, client.MergeFromWithOptions(&pod, client.MergeFromWithOptimisticLock{}))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("stopping the sidecar of pod %s: %w", pod.Name, err)
		}
	}

	return nil
}

// hasFailedForGood reports whether a main container has failed, and the kubelet will not restart it.
func (r Run) hasFailedForGood(pod *corev1.Pod) bool {
	result := r.resultOf(pod)
	if result == nil || result.ExitCode == 0 {
		return false
	}

	return pod.Spec.RestartPolicy == corev1.RestartPolicyNever
}

// hasRunningSidecar reports whether an injected container keeps the pod from ending. A native sidecar never does.
func (r Run) hasRunningSidecar(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
		return false
	}

	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		isInjected := !slices.Contains(r.MainContainers, status.Name)

		return isInjected && status.State.Terminated == nil
	})
}

func wasStopped(pod *corev1.Pod) bool {
	deadline := pod.Spec.ActiveDeadlineSeconds

	return deadline != nil && *deadline == stopDeadlineSeconds
}
