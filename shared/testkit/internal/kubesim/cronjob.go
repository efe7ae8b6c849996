package kubesim

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Timetable is for Containers that say when a CronJob runs. No schedule is read.
type Timetable interface {
	// Due is asked while the CronJob may start a Job, and starts one if it is true.
	Due(cronJob *batchv1.CronJob) bool
}

// manageCronJobs runs one Job at a time, and keeps them all.
func (c *Cluster) manageCronJobs(ctx context.Context, now Snapshot) error {
	timetable, _ := c.Containers.(Timetable)
	for _, cronJob := range OfType[*batchv1.CronJob](now) {
		if timetable == nil || cronJob.DeletionTimestamp != nil {
			continue
		}

		jobs := slices.DeleteFunc(OfType[*batchv1.Job](now), func(job *batchv1.Job) bool { return !metav1.IsControlledBy(job, cronJob) })
		updated := cronJob.DeepCopy()
		updated.Status = cronJobStatusOf(cronJob, jobs)
		var err error
		if !equality.Semantic.DeepEqual(updated.Status, cronJob.Status) {
			err = c.Client.Status().Update(ctx, updated)
		} else if len(updated.Status.Active) == 0 && !ptr.Deref(cronJob.Spec.Suspend, false) && timetable.Due(cronJob) {
			template := updated.Spec.JobTemplate
			job := &batchv1.Job{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
			job.Namespace = cronJob.Namespace
			job.Name = nextJobName(cronJob, OfType[*batchv1.Job](now))
			job.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(cronJob, batchv1.SchemeGroupVersion.WithKind("CronJob"))}
			err = c.Client.Create(ctx, job)
		}

		if err != nil {
			return fmt.Errorf("the CronJob %s: %w", cronJob.Name, err)
		}
	}

	return nil
}

// nextJobName sorts after those of all the Jobs that are left.
func nextJobName(cronJob *batchv1.CronJob, jobs []*batchv1.Job) string {
	next := 0

	for _, job := range jobs {
		if number, err := strconv.Atoi(strings.TrimPrefix(job.Name, cronJob.Name+"-")); err == nil {
			next = max(next, number+1)
		}
	}

	return fmt.Sprintf("%s-%03d", cronJob.Name, next)
}

// cronJobStatusOf keeps the times of a Job that has been deleted, and drops it from the active ones.
func cronJobStatusOf(cronJob *batchv1.CronJob, jobs []*batchv1.Job) batchv1.CronJobStatus {
	status := *cronJob.Status.DeepCopy()
	status.Active = nil

	for _, job := range jobs {
		status.LastScheduleTime = &jobTime
		if len(job.Status.Conditions) == 0 {
			status.Active = append(status.Active, corev1.ObjectReference{
				Kind:      "Job",
				Namespace: job.Namespace,
				Name:      job.Name,
			})
		} else if job.Status.CompletionTime != nil {
			status.LastSuccessfulTime = job.Status.CompletionTime
		}
	}

	return status
}
