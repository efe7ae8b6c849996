package copytask

import (
	"context"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/convert"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	jobSuffix       = "-worker"
	workerComponent = "etcd-copy-backups-job"

	// taskUIDAnnotation is on the Job's pod template. It holds the task's UID, which distinguishes the task's Job
	// from that of an earlier task with the same name.
	taskUIDAnnotation = "etcd.quartet.dev/copy-task"

	// backoffLimit gives about ten minutes of retries, counting the pauses that Kubernetes makes between them.
	backoffLimit = 6
)

func jobName(task *v1alpha1.EtcdCopyBackupsTask) string {
	return task.Name + jobSuffix
}

func workerLabels(job string) map[string]string {
	return map[string]string{
		operator.NameLabel:      job,
		operator.ComponentLabel: workerComponent,
		operator.ManagedByLabel: operator.Name,
	}
}

func renderJob(state State) ([]runtime.ApplyConfiguration, error) {
	if !needsJob(state) {
		return nil, nil
	}

	name := jobName(state.Task)

	spec := batchv1ac.JobSpec().
		WithBackoffLimit(backoffLimit).
		WithPodFailurePolicy(podFailurePolicy()).
		WithTemplate(jobPodTemplate(state))

	// The API server gives these labels to a Job that has lost all of its own. They would otherwise count as drift.
	defaultLabels := map[string]string{batchv1.JobNameLabel: name, "job-name": name}

	job := batchv1ac.Job(name, state.Task.Namespace).
		WithLabels(workerLabels(name)).
		WithLabels(defaultLabels).
		WithSpec(spec)

	return []runtime.ApplyConfiguration{job}, nil
}

// needsJob reports whether the Job should exist. A task that has ended never gets a new one. It keeps its Job for
// the logs, unless a sidecar keeps that running.
func needsJob(state State) bool {
	if state.Result == nil {
		return true
	}

	return state.Job != nil && !state.Result.HeldBySidecar
}

// jobPodTemplate gives an existing Job the template that it has, whatever admission or an upgrade of the operator
// has changed since. The API server would refuse any other.
//
// That template is labelled with the Job's UID. So if the Job has just been deleted, the API server refuses to
// create a second one from it.
func jobPodTemplate(state State) *corev1ac.PodTemplateSpecApplyConfiguration {
	if state.Job == nil {
		return newPodTemplate(state)
	}

	return convert.Must[*corev1ac.PodTemplateSpecApplyConfiguration](state.Job.Spec.Template)
}

// podFailurePolicy gives up at once on a copy that cannot succeed, and does not count an eviction as an attempt.
func podFailurePolicy() *batchv1ac.PodFailurePolicyApplyConfiguration {
	cannotSucceed := batchv1ac.PodFailurePolicyOnExitCodesRequirement().
		WithContainerName(copyContainer).
		WithOperator(batchv1.PodFailurePolicyOnExitCodesOpIn).
		WithValues(member.ExitCopyImpossible)

	evicted := batchv1ac.PodFailurePolicyOnPodConditionsPattern().
		WithType(corev1.DisruptionTarget).
		WithStatus(corev1.ConditionTrue)

	return batchv1ac.PodFailurePolicy().WithRules(
		batchv1ac.PodFailurePolicyRule().WithAction(batchv1.PodFailurePolicyActionFailJob).WithOnExitCodes(cannotSucceed),
		batchv1ac.PodFailurePolicyRule().WithAction(batchv1.PodFailurePolicyActionIgnore).WithOnPodConditions(evicted),
	)
}

// deleteEarlierJob frees the Job's name. If this task adopted that Job, it would report the earlier task's result.
func deleteEarlierJob(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !isEarlierJobInTheWay(state) {
		return outcome.Done(), nil
	}

	if err := pass.Delete(ctx, state.EarlierJob); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Waiting("ChildTerminating", "the Job of an earlier task of this name is being deleted"), nil
}

func planEarlierJob(state State) []string {
	if !isEarlierJobInTheWay(state) {
		return nil
	}

	return []string{"Job " + state.EarlierJob.Name + ", which an earlier task has left, would be deleted"}
}

func isEarlierJobInTheWay(state State) bool {
	return state.EarlierJob != nil && state.Result == nil
}

func stopSidecars(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if err := state.Run.StopFailedPods(ctx, pass.Client); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
