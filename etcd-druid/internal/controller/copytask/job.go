package copytask

import (
	"context"
	"encoding/json"
	"errors"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	batchv1ac "k8s.io/client-go/applyconfigurations/batch/v1"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	nameLabel      = "app.kubernetes.io/name"
	componentLabel = "app.kubernetes.io/component"
	managedByLabel = "app.kubernetes.io/managed-by"
	// partOfLabel is what an Etcd selects its pods by, so a worker never has it.
	partOfLabel     = "app.kubernetes.io/part-of"
	workerComponent = "etcd-copy-backups-job"
	// taskAnnotation has the task's UID, which tells its Job from that of an earlier task of its name.
	taskAnnotation = "etcd.quartet.dev/copy-task"

	jobSuffix = "-worker"
	// retries, with the Job controller's pauses, span about ten minutes.
	retries = 6
)

func jobName(task *v1alpha1.EtcdCopyBackupsTask) string { return task.Name + jobSuffix }

func workerLabels(job string) map[string]string {
	return map[string]string{nameLabel: job, componentLabel: workerComponent, managedByLabel: operatorName}
}

func renderJob(s State) ([]runtime.ApplyConfiguration, error) {
	template := &corev1ac.PodTemplateSpecApplyConfiguration{}
	switch {
	case s.Ending != nil && s.Ending.Outlived:
		return nil, nil
	case s.Job != nil:
		// A Job keeps its template through any upgrade of the operator, and as admission has rewritten it: the API
		// server would refuse any other. The template is labelled with its Job's UID, so the API server would not
		// make a second Job from it, should this one have just gone.
		text, err := json.Marshal(s.Job.Spec.Template)
		if err = errors.Join(err, json.Unmarshal(text, template)); err != nil {
			return nil, err
		}
	case s.Ending != nil:
		return nil, nil
	default:
		template = podTemplate(s)
	}

	hopeless := batchv1ac.PodFailurePolicyOnExitCodesRequirement().
		WithContainerName(copyContainer).WithOperator(batchv1.PodFailurePolicyOnExitCodesOpIn).WithValues(member.ExitCopyImpossible)
	evicted := batchv1ac.PodFailurePolicyOnPodConditionsPattern().WithType(corev1.DisruptionTarget).WithStatus(corev1.ConditionTrue)
	name := jobName(s.Task)

	// The API server gives a Job that has lost all its labels these of its template.
	job := batchv1ac.Job(name, s.Task.Namespace).WithLabels(workerLabels(name)).WithLabels(map[string]string{batchv1.JobNameLabel: name, "job-name": name})

	return []runtime.ApplyConfiguration{job.WithSpec(batchv1ac.JobSpec().
		WithBackoffLimit(retries).
		WithPodFailurePolicy(batchv1ac.PodFailurePolicy().WithRules(
			batchv1ac.PodFailurePolicyRule().WithAction(batchv1.PodFailurePolicyActionFailJob).WithOnExitCodes(hopeless),
			batchv1ac.PodFailurePolicyRule().WithAction(batchv1.PodFailurePolicyActionIgnore).WithOnPodConditions(evicted))).
		WithTemplate(template))}, nil
}

// removeOrphan frees the Job's name. Taking that Job over would pass its result for this task's.
func removeOrphan(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if planOrphan(s) == nil {
		return outcome.Done(), nil
	}

	return outcome.Waiting("ChildTerminating",
		"the Job of an earlier task of this name is being deleted"), pass.Delete(ctx, s.Orphan)
}

func planOrphan(s State) []string {
	if s.Orphan == nil || s.Ending != nil {
		return nil
	}

	return []string{"Job " + s.Orphan.Name + ", which an earlier task has left, would be deleted"}
}
