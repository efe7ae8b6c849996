// Package pods holds what every operator needs to know about pods: how to find a container in one, which pull
// secrets and annotations to give a new one, and why one does not run. Only EventsOf calls the API server.
package pods

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Condition returns the pod's condition of that type, or the zero value.
func Condition(pod *corev1.Pod, conditionType corev1.PodConditionType) corev1.PodCondition {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == conditionType {
			return condition
		}
	}

	return corev1.PodCondition{}
}

// IsReady reports whether the pod is ready and is not being deleted.
func IsReady(pod *corev1.Pod) bool {
	return Condition(pod, corev1.PodReady).Status == corev1.ConditionTrue && pod.DeletionTimestamp == nil
}

// Trouble says why a pod does not run, or returns "" if no cause is known. The flag is true if waiting is unlikely
// to help.
//
// The kubelet alternates between trying and backing off. The text is the same for both, so that a status which
// quotes it is not rewritten each time.
func Trouble(pod *corev1.Pod) (trouble string, fatal bool) {
	scheduled := Condition(pod, corev1.PodScheduled)
	if scheduled.Status == corev1.ConditionFalse {
		return scheduled.Reason + ": " + strings.TrimSuffix(scheduled.Message, "."), false
	}

	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if trouble := containerTrouble(status); trouble != "" {
			return trouble, true
		}
	}

	return "", false
}

func containerTrouble(status corev1.ContainerStatus) string {
	if status.State.Running != nil {
		return ""
	}

	if ended := status.State.Terminated; ended != nil {
		// One failure is not yet a loop.
		if ended.ExitCode == 0 || status.RestartCount == 0 {
			return ""
		}

		return crashLoop(status.Name, ended)
	}

	waiting := status.State.Waiting
	if waiting == nil {
		return ""
	}

	switch waiting.Reason {
	case "", "ContainerCreating", "PodInitializing":
		return ""
	case "ErrImagePull", "ImagePullBackOff":
		return "image " + status.Image + " cannot be pulled (ErrImagePull, ImagePullBackOff)"
	case "CrashLoopBackOff":
		if crash := status.LastTerminationState.Terminated; crash != nil {
			return crashLoop(status.Name, crash)
		}
	}

	return waiting.Reason + ": " + strings.TrimSuffix(waiting.Message, ".")
}

func crashLoop(container string, crash *corev1.ContainerStateTerminated) string {
	return "container " + container + " keeps ending with " + crash.Reason + " (CrashLoopBackOff); see its log"
}
