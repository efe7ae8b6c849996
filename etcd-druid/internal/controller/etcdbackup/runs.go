package etcdbackup

import (
	"cmp"
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

func (s State) runOf(job *batchv1.Job) jobrun.Run { return jobrun.New(job, s.Pods, agentContainer) }

func judgeRuns(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	verdict, _ := lastRun(s)
	if len(s.Jobs) == 0 {
		return outcome.Worst(verdict, overdue(s)), nil
	}

	newest := &s.Jobs[len(s.Jobs)-1]

	refusal, err := refusalOf(ctx, pass.Live, s, newest)
	if err != nil {
		return outcome.Outcome{}, err
	}

	// The edit may be the cure, and a Job that cannot start would keep it from being tried until its deadline.
	isStuck := !refusal.Done() || !s.runOf(newest).StartProblem().Done()
	if isStuck && s.isOutdated(newest) {
		return outcome.Waiting(jobrun.ReasonPending,
			"deleting Job %s, which cannot start, and is of an earlier spec",
			newest.Name), pass.Delete(ctx, newest)
	}

	return outcome.Worst(refusal, verdict, overdue(s)), nil
}

func (s State) isOutdated(job *batchv1.Job) bool {
	return s.byAgent() && jobrun.FinalCondition(job) == nil && job.Annotations[revisionAnnotation] != revisionOf(agentPod(s))
}

// refusalOf also explains a Job that was started by hand, or has reached its deadline, which the CronJob does not list.
func refusalOf(ctx context.Context, live client.Reader, s State, job *batchv1.Job) (outcome.Outcome, error) {
	hasHadPods := job.Status.Active+job.Status.Succeeded+job.Status.Failed > 0
	if hasHadPods || s.Outlived.covers(job) || job.CreationTimestamp.Before(s.lastSuccess()) {
		return outcome.Done(), nil
	}

	events, err := pods.EventsOf(ctx, live, job)
	if err != nil {
		return outcome.Outcome{}, err
	}

	refusal := pods.Refusal(events)
	if refusal == "" {
		return outcome.Done(), nil
	}

	return outcome.Blocked(pods.ReasonRefused,
		"Job %s cannot create a pod: %s. Remove the cause, or fit the EtcdBackup's spec to it",
		job.Name, strings.TrimSuffix(refusal, ".")), nil
}

// lastRun is the verdict on the newest run that has shown anything. Success is empty until there has been one.
func lastRun(s State) (verdict outcome.Outcome, success string) {
	if s.CronJob == nil {
		return outcome.Done(), ""
	}

	succeeded := s.lastSuccess()

	for _, job := range slices.Backward(s.Jobs) {
		run := s.runOf(&job)

		end := jobrun.FinalCondition(&job)
		switch {
		case s.Outlived.covers(&job):
		case end == nil:
			if trouble := troubleOf(run); !trouble.Done() {
				return trouble, ""
			}
		case end.Type == batchv1.JobComplete && isLost(s):
		case end.Type == batchv1.JobComplete || run.HasSucceeded():
			return outcome.Done(), cmp.Or(run.SuccessMessage(), "Job "+job.Name+" has succeeded")
		// A later Job may have succeeded, and have been cleared away.
		case !job.CreationTimestamp.Before(succeeded):
			problem := source.ParseReport(cmp.Or(run.FailureMessage(), end.Message, end.Reason))
			return outcome.Blocked(problem.Reason,
				"Job %s has failed: %s. The next run tries again", job.Name, problem.Message), ""
		}
	}

	switch {
	case isLost(s):
		return outcome.Blocked(source.Failed,
			"the last run did not succeed, and its Job has gone; "+
				"the next run tries again, and says why if spec.job.failedJobsHistoryLimit is above 0"), ""
	case s.Outlived != nil && s.Outlived.Ended.Equal(succeeded):
		return outcome.Done(), s.Outlived.Message
	case succeeded != nil:
		return outcome.Done(), "the last run has succeeded"
	}

	return outcome.Done(), ""
}

// lastSuccess is nil until a run has succeeded.
func (s State) lastSuccess() (last *metav1.Time) {
	var times []*metav1.Time

	if s.CronJob != nil {
		times = append(times, s.CronJob.Status.LastSuccessfulTime)
	}

	if s.Outlived != nil {
		times = append(times, &s.Outlived.Ended)
	}

	// A CronJob need not count a Job that was started by hand.
	for _, job := range s.Jobs {
		times = append(times, job.Status.CompletionTime)
	}

	for _, ended := range times {
		if last == nil || last.Before(ended) {
			last = ended
		}
	}

	return last
}

// isLost is true if the last run that was due has ended without success, and no Job of that time is left.
func isLost(s State) bool {
	due := s.CronJob.Status.LastScheduleTime
	succeeded := s.lastSuccess()

	if due == nil || len(s.CronJob.Status.Active) > 0 {
		return false
	}

	hasJob := slices.ContainsFunc(s.Jobs, func(job batchv1.Job) bool { return !job.CreationTimestamp.Before(due) })

	return !hasJob && (succeeded == nil || succeeded.Before(due))
}

// troubleOf is done for a Job that is merely under way.
func troubleOf(run jobrun.Run) outcome.Outcome {
	if obstacle := run.StartProblem(); !obstacle.Done() {
		return obstacle
	}

	if words := run.FailureMessage(); words != "" {
		problem := source.ParseReport(words)
		return outcome.Waiting(problem.Reason, "Job %s is trying again after this: %s", run.Job.Name, problem.Message).Within(deadline)
	}

	return outcome.Done()
}
