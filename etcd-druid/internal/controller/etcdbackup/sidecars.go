package etcdbackup

import (
	"context"
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/cluster/v1beta1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// successRecord is an annotation of the EtcdBackup.
var successRecord = component.Record[recordedSuccess]{Key: "etcd.quartet.dev/last-run"}

// recordedSuccess is a run that has succeeded, and whose Job a sidecar has kept from ending. Neither that Job nor
// its CronJob ever shows the success, so it is recorded before the Job is deleted.
type recordedSuccess struct {
	// CronJobUID makes a copy of the EtcdBackup, which has another CronJob, ignore the record.
	CronJobUID types.UID   `json:"cronJob"`
	JobName    string      `json:"job"`
	JobUID     types.UID   `json:"uid"`
	Created    metav1.Time `json:"created"`
	Ended      metav1.Time `json:"ended"`
	Message    string      `json:"message"`
}

// readRecordedSuccess returns nil if the annotation is missing, damaged, or about another CronJob.
func readRecordedSuccess(backup *v1beta1.EtcdBackup, cronJob *batchv1.CronJob) *recordedSuccess {
	success, _ := successRecord.Read(backup, backup.Annotations)
	if success == nil || success.CronJobUID != cronJob.UID {
		return nil
	}

	return success
}

// covers reports whether a Job is that of the recorded run, or an older one. The receiver may be nil.
func (r *recordedSuccess) covers(job *batchv1.Job) bool {
	if r == nil {
		return false
	}

	recordedJob := metav1.ObjectMeta{Name: r.JobName, CreationTimestamp: r.Created}

	return job.UID == r.JobUID || jobrun.CompareAge(job.ObjectMeta, recordedJob) < 0
}

// endRunsHeldBySidecars ends the runs in which only injected containers are left. They would hold up all later runs.
func endRunsHeldBySidecars(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	for _, job := range state.Jobs {
		if jobrun.FinalCondition(&job) != nil || job.DeletionTimestamp != nil {
			continue
		}

		run, err := readRun(ctx, pass.Live, state, &job)
		if err != nil {
			return outcome.Outcome{}, err
		}

		if err := run.StopFailedPods(ctx, pass.Client); err != nil {
			return outcome.Outcome{}, err
		}

		success := run.SuccessHeldBySidecar()
		if success == nil || !needsOnePod(&job) {
			continue
		}

		// The success must be on record before its Job goes. After Record, a new pass starts and deletes the Job.
		if !state.RecordedSuccess.covers(&job) {
			entry := successRecord.Entry(state.Backup, newRecordedSuccess(state, &job, success))
			if err := pass.Record(ctx, entry); err != nil {
				return outcome.Outcome{}, err
			}

			return outcome.Done(), nil
		}

		if err := pass.Delete(ctx, &job); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

// needsOnePod reports whether one successful pod completes the Job.
func needsOnePod(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.Completions, 1) == 1 && ptr.Deref(job.Spec.Parallelism, 1) == 1
}

// readRun asks the API server for the pods of a user's Job. They lack the label that would bring them into the cache.
func readRun(ctx context.Context, live client.Reader, state State, job *batchv1.Job) (jobrun.Run, error) {
	if state.usesAgent() || job.Status.Active == 0 {
		return state.cachedRun(job), nil
	}

	selector, err := metav1.LabelSelectorAsSelector(job.Spec.Selector)
	if err != nil {
		return jobrun.Run{}, fmt.Errorf("reading the selector of Job %s: %w", job.Name, err)
	}

	var list corev1.PodList

	err = live.List(ctx, &list, client.InNamespace(job.Namespace), client.MatchingLabelsSelector{Selector: selector})
	if err != nil {
		return jobrun.Run{}, fmt.Errorf("listing the pods of Job %s: %w", job.Name, err)
	}

	return jobrun.New(job, list.Items, usersContainers(job)...), nil
}

func newRecordedSuccess(state State, job *batchv1.Job, result *corev1.ContainerStateTerminated) recordedSuccess {
	success := recordedSuccess{
		CronJobUID: state.CronJob.UID,
		JobName:    job.Name,
		JobUID:     job.UID,
		Created:    job.CreationTimestamp,
		Ended:      result.FinishedAt,
		Message:    defaultSuccessMessage(job),
	}

	// A node's clock may be behind the API server's.
	if success.Ended.Before(&success.Created) {
		success.Ended = success.Created
	}

	// The message of a user's own container may hold anything, so only the agent's is shown.
	if message := strings.TrimSpace(result.Message); message != "" && state.usesAgent() {
		success.Message = message
	}

	return success
}
