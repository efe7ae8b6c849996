package kubesim

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const exitCodeOfSIGKILL = 137

// jobTime is when every Job starts and ends, so that two runs compare equal.
var jobTime = metav1.NewTime(time.Unix(1e9, 0))

// manageJobs runs each Job to one completion, a pod at a time and with no pause between them. Of a pod
// failure policy, it knows the rule that fails a Job on an exit code.
func (c *Cluster) manageJobs(ctx context.Context, now Snapshot) error {
	if err := c.expirePods(ctx, now); err != nil {
		return err
	}

	for _, job := range OfType[*batchv1.Job](now) {
		if job.DeletionTimestamp != nil || len(job.Status.Conditions) > 0 || ptr.Deref(job.Spec.Suspend, false) {
			continue
		}

		if err := c.manageJob(ctx, now, job); err != nil {
			return fmt.Errorf("the Job %s: %w", job.Name, err)
		}
	}

	return nil
}

func (c *Cluster) manageJob(ctx context.Context, now Snapshot, job *batchv1.Job) error {
	updated := job.DeepCopy()
	updated.Status = jobStatusOf(job, childrenOf[*corev1.Pod](now, job))

	if updated.Status.Active == 0 && len(updated.Status.Conditions) == 0 {
		created, err := c.createJobPod(ctx, now, job)
		if err != nil {
			return err
		}

		if created {
			updated.Status.Active = 1
		}
	}

	if equality.Semantic.DeepEqual(updated.Status, job.Status) {
		return nil
	}

	return c.Client.Status().Update(ctx, updated)
}

// expirePods fails each pod that has the shortest possible deadline, as the kubelet's active_deadline.go does. It
// kills the containers that still run, and those that have ended keep their state.
func (c *Cluster) expirePods(ctx context.Context, now Snapshot) error {
	for _, pod := range OfType[*corev1.Pod](now) {
		if ptr.Deref(pod.Spec.ActiveDeadlineSeconds, 0) != 1 || pod.Status.Phase != corev1.PodRunning {
			continue
		}

		expired := pod.DeepCopy()
		expired.Status.Phase = corev1.PodFailed
		expired.Status.Reason = "DeadlineExceeded"
		expired.Status.Message = "the pod has passed its deadline"

		for i, status := range expired.Status.ContainerStatuses {
			if status.State.Terminated == nil {
				killed := &corev1.ContainerStateTerminated{ExitCode: exitCodeOfSIGKILL}
				expired.Status.ContainerStatuses[i].State = corev1.ContainerState{Terminated: killed}
			}
		}

		if err := c.Client.Status().Update(ctx, expired); err != nil {
			return err
		}
	}

	return nil
}

func jobStatusOf(job *batchv1.Job, pods []*corev1.Pod) batchv1.JobStatus {
	status := batchv1.JobStatus{StartTime: &jobTime}
	fatal := false
	for _, pod := range pods {
		switch pod.Status.Phase {
		case corev1.PodSucceeded:
			status.Succeeded++
		case corev1.PodFailed:
			status.Failed++
			fatal = fatal || failsJob(job.Spec.PodFailurePolicy, pod)
		default:
			status.Active++
		}
	}

	// The API server lets no count fall, as it would when a pod is deleted.
	status.Failed = max(status.Failed, job.Status.Failed)
	end := func(reason, message string, types ...batchv1.JobConditionType) {
		for _, conditionType := range types {
			status.Conditions = append(status.Conditions, batchv1.JobCondition{
				Type:    conditionType,
				Status:  corev1.ConditionTrue,
				Reason:  reason,
				Message: message,
			})
		}
	}

	switch {
	case status.Active > 0:
	case status.Succeeded > 0:
		status.CompletionTime = &jobTime
		end(batchv1.JobReasonCompletionsReached, "a pod has succeeded", batchv1.JobSuccessCriteriaMet, batchv1.JobComplete)
	case fatal:
		end(batchv1.JobReasonPodFailurePolicy, "a pod's exit code fails the Job", batchv1.JobFailureTarget, batchv1.JobFailed)
	case status.Failed > *job.Spec.BackoffLimit:
		end(batchv1.JobReasonBackoffLimitExceeded, "too many pods have failed", batchv1.JobFailureTarget, batchv1.JobFailed)
	}

	return status
}

func failsJob(policy *batchv1.PodFailurePolicy, pod *corev1.Pod) bool {
	if policy == nil {
		return false
	}

	for _, rule := range policy.Rules {
		if rule.Action != batchv1.PodFailurePolicyActionFailJob || rule.OnExitCodes == nil {
			continue
		}

		for _, container := range pod.Status.ContainerStatuses {
			if matchesExitCodes(*rule.OnExitCodes, container) {
				return true
			}
		}
	}

	return false
}

func matchesExitCodes(codes batchv1.PodFailurePolicyOnExitCodesRequirement, container corev1.ContainerStatus) bool {
	ended := container.State.Terminated
	if ended == nil || ptr.Deref(codes.ContainerName, container.Name) != container.Name {
		return false
	}

	isListed := slices.Contains(codes.Values, ended.ExitCode)
	if codes.Operator == batchv1.PodFailurePolicyOnExitCodesOpIn {
		return isListed
	}

	return !isListed
}

// createJobPod takes the first name that is free, where Kubernetes takes a random one.
func (c *Cluster) createJobPod(ctx context.Context, now Snapshot, job *batchv1.Job) (created bool, err error) {
	template := job.Spec.Template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace = job.Namespace
	pod.Spec.NodeName = "node-0"
	pod.OwnerReferences = []metav1.OwnerReference{
		*metav1.NewControllerRef(job, batchv1.SchemeGroupVersion.WithKind("Job")),
	}

	for number := 0; ; number++ {
		pod.Name = fmt.Sprintf("%s-%d", job.Name, number)

		isFree := now.Get(ctx, client.ObjectKeyFromObject(pod), &corev1.Pod{}) != nil
		if isFree {
			return c.submitPod(ctx, job, pod)
		}
	}
}
