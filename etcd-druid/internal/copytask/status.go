package copytask

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonCopied   = "Copied"
	reasonFailed   = "CopyFailed"
	reasonCopying  = "Copying"
	reasonRetrying = "Retrying"
	reasonPending  = "PodPending"
)

func awaitCopy(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	return progress(s), nil
}

func progress(s State) outcome.Outcome {
	job := jobName(s.Task)
	switch {
	case s.Ending != nil && s.Ending.Succeeded:
		return outcome.Done()
	case s.Ending != nil:
		return outcome.Blocked(reasonFailed, "%s. To try again, delete the task and create it anew", s.Ending.Message)
	case len(s.Pods) == 0:
		return outcome.Waiting(reasonPending, "Job %s has no pod yet; if that lasts, its events say why", job)
	}
	if obstacle := obstacleOf(s.Pods[len(s.Pods)-1]); obstacle != "" {
		return outcome.Waiting(reasonPending, "the pod of Job %s cannot start: %s", job, obstacle)
	} else if failure := lastWords(s.Pods, corev1.PodFailed); failure != "" {
		return outcome.Waiting(reasonRetrying, "Job %s is trying again after this: %s", job, failure)
	} else if wait := s.Task.Spec.WaitForFinalSnapshot; wait != nil && wait.Enabled {
		return outcome.Waiting(reasonCopying, "Job %s is waiting for the final snapshot, or copying", job)
	}
	return outcome.Waiting(reasonCopying, "Job %s is copying", job)
}

// obstacleOf is empty for a pod that merely has not started yet.
func obstacleOf(pod corev1.Pod) string {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return cmp.Or(condition.Message, condition.Reason)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		switch waiting := container.State.Waiting; {
		case waiting == nil || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing":
		case waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff":
			// The kubelet alternates between the two.
			return "the image " + container.Image + " cannot be pulled"
		default:
			return cmp.Or(waiting.Message, waiting.Reason)
		}
	}
	return ""
}

func writeStatus(task *v1alpha1.EtcdCopyBackupsTask, s State, report component.Report) []metav1.Condition {
	now := report.Outcome()
	reason, message, lastError := cmp.Or(now.Reason, "Deleting"), now.Message, lastWords(s.Pods, corev1.PodFailed)
	var succeeded, failed bool
	switch {
	case s.Ending != nil && s.Ending.Succeeded:
		succeeded, reason, message = true, reasonCopied, s.Ending.Message
	case s.Ending != nil:
		failed, reason, message, lastError = true, reasonFailed, s.Ending.Message, s.Ending.Message
	case now.Blocked() || report.Err() != nil:
		lastError = now.Message
	}
	if task.Status.LastError = nil; lastError != "" {
		task.Status.LastError = &lastError
	}
	return []metav1.Condition{
		component.Condition(v1alpha1.EtcdCopyBackupsTaskSucceeded, succeeded, reason, message),
		component.Condition(v1alpha1.EtcdCopyBackupsTaskFailed, failed, reason, message),
	}
}
