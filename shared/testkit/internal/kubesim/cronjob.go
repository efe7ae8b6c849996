package kubesim

import (
	"context"
	"fmt"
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

// manageCronJobs runs one Job at a time for each CronJob, and keeps them all.
func (c *Cluster) manageCronJobs(ctx context.Context, now Snapshot) error {
	timetable, hasTimetable := c.Containers.(Timetable)
	if !hasTimetable {
		return nil
	}

	for _, cronJob := range OfType[*batchv1.CronJob](now) {
		if cronJob.DeletionTimestamp != nil {
			continue
		}

		if err := c.manageCronJob(ctx, now, cronJob, timetable); err != nil {
			return fmt.Errorf("the CronJob %s: %w", cronJob.Name, err)
		}
	}

	return nil
}

func (c *Cluster) manageCronJob(
	ctx context.Context, now Snapshot, cronJob *batchv1.CronJob, timetable Timetable,
) error {
	updated := cronJob.DeepCopy()
	updated.Status = cronJobStatusOf(cronJob, childrenOf[*batchv1.Job](now, cronJob))

	if !equality.Semantic.DeepEqual(updated.Status, cronJob.Status) {
		return c.Client.Status().Update(ctx, updated)
	}

	mayStart := len(updated.Status.Active) == 0 && !ptr.Deref(cronJob.Spec.Suspend, false)
	if !mayStart || !timetable.Due(cronJob) {
		return nil
	}

	owner := metav1.NewControllerRef(cronJob, batchv1.SchemeGroupVersion.WithKind("CronJob"))

	job := &batchv1.Job{ObjectMeta: updated.Spec.JobTemplate.ObjectMeta, Spec: updated.Spec.JobTemplate.Spec}
	job.Namespace = cronJob.Namespace
	job.Name = nextJobName(cronJob, OfType[*batchv1.Job](now))
	job.OwnerReferences = []metav1.OwnerReference{*owner}

	return c.Client.Create(ctx, job)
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
