package jobrun

import (
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	// ReasonPending is the reason for a Job whose pod has not started.
	ReasonPending = "PodPending"

	// schedulingPatience leaves time for a node to be added, or for another pod to free its resources.
	schedulingPatience = 2 * time.Minute
)

// Run is a Job with its pods.
type Run struct {
	Job *batchv1.Job
	// Pods are sorted oldest first.
	Pods []corev1.Pod
	// MainContainers names the containers that do the work. All others count as injected.
	MainContainers []string
}

// New returns the run of a Job, with those of the candidates that the Job controls.
func New(job *batchv1.Job, candidates []corev1.Pod, mainContainers ...string) Run {
	run := Run{Job: job, MainContainers: mainContainers}

	for _, pod := range candidates {
		if metav1.IsControlledBy(&pod, job) {
			run.Pods = append(run.Pods, pod)
		}
	}

	slices.SortFunc(run.Pods, func(a, b corev1.Pod) int {
		return CompareAge(a.ObjectMeta, b.ObjectMeta)
	})

	return run
}

// CompareAge sorts the oldest object first, and objects of the same age by name.
func CompareAge(a, b metav1.ObjectMeta) int {
	if order := a.CreationTimestamp.Compare(b.CreationTimestamp.Time); order != 0 {
		return order
	}

	return strings.Compare(a.Name, b.Name)
}

// FinalCondition returns the Job's condition Complete or Failed. It returns nil while the Job may still start a pod.
func FinalCondition(job *batchv1.Job) *batchv1.JobCondition {
	for _, condition := range job.Status.Conditions {
		isFinal := condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed
		if isFinal && condition.Status == corev1.ConditionTrue {
			return &condition
		}
	}

	return nil
}

// HasSucceeded reports whether the work is done in any pod, even if a sidecar has then made that pod fail.
func (r Run) HasSucceeded() bool {
	return slices.ContainsFunc(r.Pods, func(pod corev1.Pod) bool {
		return r.successOf(&pod) != nil
	})
}

// SuccessMessage returns the termination message of the newest pod whose work has succeeded, or "" if there is none.
func (r Run) SuccessMessage() string {
	for _, pod := range slices.Backward(r.Pods) {
		if success := r.successOf(&pod); success != nil {
			return strings.TrimSpace(success.Message)
		}
	}

	return ""
}

// FailureMessage returns why the newest failed pod has failed, or "" if no pod has.
func (r Run) FailureMessage() string {
	for _, pod := range slices.Backward(r.Pods) {
		if cause := r.failureOf(&pod); cause != "" {
			return cause
		}
	}

	return ""
}

// StartProblem says why the newest pod cannot start. It is Done if the pod runs, or is starting normally.
func (r Run) StartProblem() outcome.Outcome {
	if len(r.Pods) == 0 {
		return outcome.Done()
	}

	newest := &r.Pods[len(r.Pods)-1]

	problem, isFatal := pods.Trouble(newest)
	if problem == "" {
		return outcome.Done()
	}

	const message = "the pod of Job %s cannot start: %s"

	if isFatal {
		return outcome.Blocked(ReasonPending, message, r.Job.Name, problem)
	}

	return outcome.Waiting(ReasonPending, message, r.Job.Name, problem).Within(schedulingPatience)
}

// resultOf returns the first failure among the pod's main containers, or else the last one's success.
// It returns nil until all of them have terminated.
func (r Run) resultOf(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	var result *corev1.ContainerStateTerminated

	for _, name := range r.MainContainers {
		terminated := pods.ContainerStatus(pod, name).State.Terminated
		if terminated == nil {
			return nil
		}

		if result == nil || result.ExitCode == 0 {
			result = terminated
		}
	}

	return result
}

// successOf returns nil unless all of the pod's main containers have succeeded.
func (r Run) successOf(pod *corev1.Pod) *corev1.ContainerStateTerminated {
	result := r.resultOf(pod)
	if result == nil || result.ExitCode != 0 {
		return nil
	}

	return result
}

func (r Run) failureOf(pod *corev1.Pod) string {
	// After an eviction, the pod's message is the cause and the container's exit is only its effect. It is the other
	// way round for a pod that StopFailedPods has stopped.
	failedAsAWhole := pod.Status.Phase == corev1.PodFailed && pod.Status.Message != ""
	if failedAsAWhole && !wasStopped(pod) {
		return pod.Status.Message
	}

	for _, name := range r.requiredContainers(pod) {
		terminated := pods.ContainerStatus(pod, name).State.Terminated
		if terminated == nil || terminated.ExitCode == 0 {
			continue
		}

		if message := strings.TrimSpace(terminated.Message); message != "" {
			return message
		}

		return fmt.Sprintf("the container %s ended with status %d (%s)", name, terminated.ExitCode, terminated.Reason)
	}

	return ""
}

// requiredContainers are the main containers, and the init containers that must succeed before those start.
// Native sidecars are left out, because the kubelet kills them at the end.
func (r Run) requiredContainers(pod *corev1.Pod) []string {
	names := slices.Clone(r.MainContainers)

	for _, container := range pod.Spec.InitContainers {
		isNativeSidecar := container.RestartPolicy != nil
		if !isNativeSidecar {
			names = append(names, container.Name)
		}
	}

	return names
}
