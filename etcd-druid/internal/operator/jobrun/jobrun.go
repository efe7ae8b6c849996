// Package jobrun judges a Job by the containers that were meant to run in it. Admission may add a sidecar that
// never ends, and then neither the pod nor the Job does.
package jobrun

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// ReasonPending is that of a Job whose pod has not started.
	ReasonPending = "PodPending"

	// patienceWithScheduler lets a node be added, or a pod that is in the way stop.
	patienceWithScheduler = 2 * time.Minute
)

// Run is a Job and its pods, oldest first.
type Run struct {
	Job  *batchv1.Job
	Pods []corev1.Pod
	// Own names the containers that do the work.
	Own []string
}

// Of picks the Job's pods from among others.
func Of(job *batchv1.Job, candidates []corev1.Pod, own ...string) Run {
	owned := slices.DeleteFunc(slices.Clone(candidates), func(pod corev1.Pod) bool { return !metav1.IsControlledBy(&pod, job) })
	slices.SortFunc(owned, func(a, b corev1.Pod) int { return ByAge(a.ObjectMeta, b.ObjectMeta) })

	return Run{Job: job, Pods: owned, Own: own}
}

// ByAge sorts the oldest first.
func ByAge(a, b metav1.ObjectMeta) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
}

// End is the Job's condition Complete or Failed, and nil while it may yet start a pod.
func End(job *batchv1.Job) *batchv1.JobCondition {
	for _, condition := range job.Status.Conditions {
		if condition.Status == corev1.ConditionTrue && (condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed) {
			return &condition
		}
	}

	return nil
}

// HasSucceeded is true once the work is done in any pod, even if a sidecar's failure has then failed that pod.
func (r Run) HasSucceeded() bool {
	return slices.ContainsFunc(r.Pods, func(pod corev1.Pod) bool {
		ended, over := r.endOf(&pod)

		return over && ended.ExitCode == 0
	})
}

// Success is the termination message of the newest pod whose work has succeeded, if there is one.
func (r Run) Success() string {
	for _, pod := range slices.Backward(r.Pods) {
		if ended, over := r.endOf(&pod); over && ended.ExitCode == 0 {
			return strings.TrimSpace(ended.Message)
		}
	}

	return ""
}

// Failure is why the newest pod that has failed did so, if there is one.
func (r Run) Failure() string {
	for _, pod := range slices.Backward(r.Pods) {
		if cause := r.failureOf(&pod); cause != "" {
			return cause
		}
	}

	return ""
}

func (r Run) failureOf(pod *corev1.Pod) string {
	// An eviction is the cause of whatever the container then said. The deadline that StopFailed sets is not.
	if pod.Status.Phase == corev1.PodFailed && pod.Status.Message != "" && !wasStopped(pod) {
		return pod.Status.Message
	}

	// Any init container that fails keeps the work from beginning. A sidecar is merely killed at the end.
	names := slices.Clone(r.Own)

	for _, container := range pod.Spec.InitContainers {
		if container.RestartPolicy == nil {
			names = append(names, container.Name)
		}
	}

	for _, name := range names {
		if ended := pods.ContainerStatus(pod, name).State.Terminated; ended != nil && ended.ExitCode != 0 {
			return cmp.Or(strings.TrimSpace(ended.Message), fmt.Sprintf("the container %s ended with status %d (%s)", name, ended.ExitCode, ended.Reason))
		}
	}

	return ""
}

// endOf is the first failure among the pod's own containers, or else the last one's success, once all have ended.
func (r Run) endOf(pod *corev1.Pod) (end corev1.ContainerStateTerminated, over bool) {
	for _, name := range r.Own {
		ended := pods.ContainerStatus(pod, name).State.Terminated
		if ended == nil {
			return end, false
		}

		if end.ExitCode == 0 {
			end = *ended
		}
	}

	return end, len(r.Own) > 0
}

// hasIntruder is true while a container that is not the pod's own keeps it from ending. A native sidecar does not.
func (r Run) hasIntruder(pod *corev1.Pod) bool {
	if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
		return false
	}

	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return !slices.Contains(r.Own, status.Name) && status.State.Terminated == nil
	})
}

// Outlived is how the work has succeeded, if a sidecar keeps the Job from showing that. Only deleting the Job ends it
// well: one whose pod is stopped does the work again.
func (r Run) Outlived() *corev1.ContainerStateTerminated {
	for _, pod := range r.Pods {
		if ended, over := r.endOf(&pod); over && ended.ExitCode == 0 && r.hasIntruder(&pod) {
			return &ended
		}
	}

	return nil
}

// StopFailed has the kubelet end each pod in which only a sidecar outlives a failure, so that the Job counts it, and tries
// again. Unlike a deleted pod, it keeps its log and its termination message.
func (r Run) StopFailed(ctx context.Context, writer client.Writer) error {
	for _, pod := range r.Pods {
		ended, over := r.endOf(&pod)
		hasFailed := over && ended.ExitCode != 0 && pod.Spec.RestartPolicy == corev1.RestartPolicyNever

		if !hasFailed || !r.hasIntruder(&pod) || wasStopped(&pod) {
			continue
		}

		stopped := pod.DeepCopy()
		stopped.Spec.ActiveDeadlineSeconds = new(int64(1))

		err := writer.Patch(ctx, stopped, client.MergeFromWithOptions(&pod, client.MergeFromWithOptimisticLock{}))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("stopping the sidecar of pod %s: %w", pod.Name, err)
		}
	}

	return nil
}

func wasStopped(pod *corev1.Pod) bool {
	deadline := pod.Spec.ActiveDeadlineSeconds

	return deadline != nil && *deadline == 1
}

// Obstacle is why the newest pod cannot start. It is done if that merely has not started yet.
func (r Run) Obstacle() outcome.Outcome {
	if len(r.Pods) == 0 {
		return outcome.Done()
	}

	trouble, fatal := pods.Trouble(&r.Pods[len(r.Pods)-1])

	switch {
	case trouble == "":
		return outcome.Done()
	case fatal:
		return outcome.Blocked(ReasonPending, "the pod of Job %s cannot start: %s", r.Job.Name, trouble)
	}

	return outcome.Waiting(ReasonPending, "the pod of Job %s cannot start: %s", r.Job.Name, trouble).Within(patienceWithScheduler)
}
