package etcdbackup

import (
	"cmp"
	"context"
	"encoding/json"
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

// outlivedAnnotation holds an outlivedRun as JSON.
const outlivedAnnotation = "etcd.quartet.dev/last-run"

// outlivedRun is a run that has succeeded, and whose Job a sidecar has kept from ending. Neither that Job nor its
// CronJob ever shows the success, so it is recorded before the Job is deleted.
type outlivedRun struct {
	// CronJob voids the record in a copy of the EtcdBackup.
	CronJob types.UID   `json:"cronJob"`
	Job     string      `json:"job"`
	UID     types.UID   `json:"uid"`
	Created metav1.Time `json:"created"`
	Ended   metav1.Time `json:"ended"`
	Message string      `json:"message"`
}

func recordedRun(backup *v1beta1.EtcdBackup, cronJob *batchv1.CronJob) *outlivedRun {
	var run outlivedRun
	if json.Unmarshal([]byte(backup.Annotations[outlivedAnnotation]), &run) != nil || run.CronJob != cronJob.UID {
		return nil
	}

	return &run
}

// covers is true of the run's own Job, and of those before it.
func (r *outlivedRun) covers(job *batchv1.Job) bool {
	if r == nil {
		return false
	}

	return job.UID == r.UID || jobrun.CompareAge(job.ObjectMeta, metav1.ObjectMeta{Name: r.Job, CreationTimestamp: r.Created}) < 0
}

// stopSidecars ends the runs in which only injected containers are left, which would hold up all that follow.
func stopSidecars(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	for _, job := range s.Jobs {
		if jobrun.FinalCondition(&job) != nil || job.DeletionTimestamp != nil {
			continue
		}

		run, err := s.readRun(ctx, pass.Live, &job)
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

		if !s.Outlived.covers(&job) {
			if err := recordRun(ctx, pass, s, &job, success); err != nil {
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

func needsOnePod(job *batchv1.Job) bool {
	return ptr.Deref(job.Spec.Completions, 1) == 1 && ptr.Deref(job.Spec.Parallelism, 1) == 1
}

// readRun asks the API server for the pods of a user's template, which have no label that brings them into the cache.
func (s State) readRun(ctx context.Context, live client.Reader, job *batchv1.Job) (jobrun.Run, error) {
	if s.byAgent() || job.Status.Active == 0 {
		return s.runOf(job), nil
	}

	selector, err := metav1.LabelSelectorAsSelector(job.Spec.Selector)
	if err != nil {
		return jobrun.Run{}, err
	}

	var list corev1.PodList
	if err := live.List(ctx, &list, client.InNamespace(job.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return jobrun.Run{}, fmt.Errorf("listing the pods of Job %s: %w", job.Name, err)
	}

	return jobrun.New(job, list.Items, usersContainers(job)...), nil
}

// usersContainers leaves out those that admission has injected into the Job itself. A Job with no mark is left to all.
func usersContainers(job *batchv1.Job) []string {
	if marked := strings.Fields(job.Annotations[containersAnnotation]); len(marked) > 0 {
		return marked
	}

	var names []string
	for _, container := range job.Spec.Template.Spec.Containers {
		names = append(names, container.Name)
	}

	return names
}

func recordRun(
	ctx context.Context, pass *component.Pass, s State, job *batchv1.Job, success *corev1.ContainerStateTerminated,
) error {
	run := outlivedRun{
		CronJob: s.CronJob.UID,
		Job:     job.Name,
		UID:     job.UID,
		Created: job.CreationTimestamp,
		Ended:   success.FinishedAt,
	}

	// A node's clock may be behind the API server's.
	if run.Ended.Before(&run.Created) {
		run.Ended = run.Created
	}

	// What a user's own container says is not ours to show.
	if s.byAgent() {
		run.Message = strings.TrimSpace(success.Message)
	}

	run.Message = cmp.Or(run.Message, "Job "+job.Name+" has succeeded")

	text, err := json.Marshal(run)
	if err != nil {
		return err
	}

	return pass.Record(ctx, map[string]string{outlivedAnnotation: string(text)})
}
