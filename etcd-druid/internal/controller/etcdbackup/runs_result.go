package etcdbackup

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// runResult is what a run has shown. At most one of its fields is set, and the zero value means nothing yet.
type runResult struct {
	problem        outcome.Outcome
	successMessage string
}

func (r runResult) isKnown() bool {
	return !r.problem.Done() || r.successMessage != ""
}

// latestResult returns the result of the newest run that has one.
func latestResult(state State) runResult {
	if state.CronJob == nil {
		return runResult{}
	}

	for _, job := range slices.Backward(state.Jobs) {
		if result := resultOfJob(state, &job); result.isKnown() {
			return result
		}
	}

	return resultWithoutJob(state)
}

func resultOfJob(state State, job *batchv1.Job) runResult {
	if state.RecordedSuccess.covers(job) {
		return runResult{}
	}

	run := state.cachedRun(job)

	final := jobrun.FinalCondition(job)
	if final == nil {
		return runResult{problem: problemOfActiveRun(run)}
	}

	isComplete := final.Type == batchv1.JobComplete

	switch {
	case isComplete && isLastRunLost(state):
		// A later run has failed, and its Job has been cleaned up.
		return runResult{}
	case isComplete || run.HasSucceeded():
		return runResult{successMessage: successMessageOf(run)}
	case job.CreationTimestamp.Before(state.lastSuccessTime()):
		// A later run has succeeded, and its Job has been cleaned up.
		return runResult{}
	default:
		return runResult{problem: problemOfFailedRun(run, final)}
	}
}

// resultWithoutJob is for runs whose Jobs are gone. It uses the CronJob's status and the recorded success.
func resultWithoutJob(state State) runResult {
	lastSuccess := state.lastSuccessTime()
	recorded := state.RecordedSuccess

	switch {
	case isLastRunLost(state):
		return runResult{problem: outcome.Blocked(source.Failed,
			"the last run did not succeed, and its Job has gone; "+
				"the next run tries again, and says why if spec.job.failedJobsHistoryLimit is above 0")}
	case recorded != nil && recorded.Ended.Equal(lastSuccess):
		return runResult{successMessage: recorded.Message}
	case lastSuccess != nil:
		return runResult{successMessage: "the last run has succeeded"}
	default:
		return runResult{}
	}
}

// problemOfActiveRun says why a Job cannot start or is trying again. It returns Done for one that is simply running.
func problemOfActiveRun(run jobrun.Run) outcome.Outcome {
	if problem := run.StartProblem(); !problem.Done() {
		return problem
	}

	failure := run.FailureMessage()
	if failure == "" {
		return outcome.Done()
	}

	problem := source.ParseReport(failure)
	retrying := outcome.Waiting(problem.Reason, "Job %s is trying again after this: %s", run.Job.Name, problem.Message)

	return retrying.Within(agentDeadline)
}

func problemOfFailedRun(run jobrun.Run, final *batchv1.JobCondition) outcome.Outcome {
	failure := run.FailureMessage()
	if failure == "" {
		failure = final.Message
	}

	if failure == "" {
		failure = final.Reason
	}

	problem := source.ParseReport(failure)

	return outcome.Blocked(problem.Reason,
		"Job %s has failed: %s. The next run tries again", run.Job.Name, problem.Message)
}

func successMessageOf(run jobrun.Run) string {
	if message := run.SuccessMessage(); message != "" {
		return message
	}

	return defaultSuccessMessage(run.Job)
}

func defaultSuccessMessage(job *batchv1.Job) string {
	return "Job " + job.Name + " has succeeded"
}

// lastSuccessTime returns nil until a run has succeeded.
func (s State) lastSuccessTime() *metav1.Time {
	var candidates []*metav1.Time

	if s.CronJob != nil {
		candidates = append(candidates, s.CronJob.Status.LastSuccessfulTime)
	}

	if s.RecordedSuccess != nil {
		candidates = append(candidates, &s.RecordedSuccess.Ended)
	}

	// A CronJob does not always count a Job that was started by hand.
	for _, job := range s.Jobs {
		candidates = append(candidates, job.Status.CompletionTime)
	}

	var latest *metav1.Time

	// A nil candidate never replaces a time, because Before returns false for nil.
	for _, candidate := range candidates {
		if latest == nil || latest.Before(candidate) {
			latest = candidate
		}
	}

	return latest
}

// isLastRunLost reports whether the last run that was due has ended without success, and has left no Job.
func isLastRunLost(state State) bool {
	status := state.CronJob.Status

	due := status.LastScheduleTime
	if due == nil || len(status.Active) > 0 {
		return false
	}

	hasJob := slices.ContainsFunc(state.Jobs, func(job batchv1.Job) bool {
		return !job.CreationTimestamp.Before(due)
	})
	if hasJob {
		return false
	}

	lastSuccess := state.lastSuccessTime()

	return lastSuccess == nil || lastSuccess.Before(due)
}
