// Package pods holds what every operator needs to know about pods: how to find its containers in one, what to
// give a new one, and why one does not run.
package pods

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Condition is the zero value if the pod has none of that type.
func Condition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}

	return corev1.PodCondition{}
}

// IsReady is false of a pod that is being deleted.
func IsReady(pod *corev1.Pod) bool {
	return Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue && pod.DeletionTimestamp == nil
}

// Trouble says why a pod does not run, and whether waiting is unlikely to help.
//
// The kubelet alternates between trying and backing off, so the
// words are chosen to be the same for both, and the status stays still.
func Trouble(pod *corev1.Pod) (trouble string, fatal bool) {
	if scheduled := Condition(pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
		return scheduled.Reason + ": " + strings.TrimSuffix(scheduled.Message, "."), false
	}

	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		crash := status.LastTerminationState.Terminated
		switch {
		case status.State.Running != nil:
		case status.State.Terminated != nil && (status.State.Terminated.ExitCode == 0 || status.RestartCount == 0):
		case waiting != nil && (waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff"):
			return "image " + status.Image + " cannot be pulled (ErrImagePull, ImagePullBackOff)", true
		case waiting == nil && status.State.Terminated != nil:
			return crashLoop(status.Name, status.State.Terminated), true
		case waiting != nil && waiting.Reason == "CrashLoopBackOff" && crash != nil:
			return crashLoop(status.Name, crash), true
		case waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason):
			return waiting.Reason + ": " + strings.TrimSuffix(waiting.Message, "."), true
		}
	}

	return "", false
}

func crashLoop(container string, crash *corev1.ContainerStateTerminated) string {
	return "container " + container + " keeps ending with " + crash.Reason + " (CrashLoopBackOff); see its log"
}
