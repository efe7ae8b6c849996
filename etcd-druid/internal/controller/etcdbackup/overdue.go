package etcdbackup

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonOverdue = "BackupOverdue"

	// startGrace is how long after its time a run may start.
	startGrace = 5 * time.Minute
	// maxRunWithoutDeadline applies to a user's Job that has no deadline of its own.
	maxRunWithoutDeadline = 6 * time.Hour
	// catchUpPatience lets a CronJob start the run that it has missed, as it does once it is resumed or rescheduled.
	catchUpPatience = 2 * time.Minute
)

// checkOverdue reports a schedule that has stopped producing backups. That can happen without any failed run.
func checkOverdue(state State) outcome.Outcome {
	if state.CronJob == nil || state.isSuspended() {
		return outcome.Done()
	}

	// checkSchedule reports a line that does not parse.
	runs, err := schedule.Parse(scheduleOf(state.Backup))
	if err != nil {
		return outcome.Done()
	}

	since := state.CronJob.CreationTimestamp.Time
	if lastSuccess := state.lastSuccessTime(); lastSuccess != nil && lastSuccess.After(since) {
		since = lastSuccess.Time
	}

	// The operator does not know the time zone in which Kubernetes reads the schedule.
	latestStart := runs.NextAnywhere(since).Add(startGrace)

	lateBy := state.Now.Sub(latestStart)
	if lateBy < 0 {
		return outcome.Done()
	}

	noSuccess := "no run has succeeded since " + since.UTC().Format(time.RFC3339)

	job := oldestActiveJob(state)
	if job == nil {
		return outcome.Waiting(reasonOverdue,
			"%s, and none is under way. The events of CronJob %s may say why; "+
				"check spec.job.startingDeadlineSeconds, and any quota on Jobs",
			noSuccess, state.CronJob.Name).Within(catchUpPatience)
	}

	age := state.Now.Sub(job.CreationTimestamp.Time)

	switch {
	case age.Seconds() >= allowedSeconds(job):
		return outcome.Blocked(reasonOverdue,
			"%s, and Job %s has not ended within its time limit. See its pod's log, and delete it", noSuccess, job.Name)
	case lateBy.Seconds() < allowedSeconds(job):
		return outcome.Done()
	default:
		// Under the policy Replace, there is always a young Job, and none ever fails.
		return outcome.Waiting(reasonOverdue,
			"%s, although one is under way. If each run is replaced by the next before it ends, "+
				"set spec.job.concurrencyPolicy to Forbid",
			noSuccess).Within(maxRunWithoutDeadline)
	}
}

func oldestActiveJob(state State) *batchv1.Job {
	for i := range state.Jobs {
		if job := &state.Jobs[i]; jobrun.FinalCondition(job) == nil {
			return job
		}
	}

	return nil
}

// allowedSeconds is how long a Job may run. It is not a time.Duration, because a user's deadline could overflow one.
func allowedSeconds(job *batchv1.Job) float64 {
	if job.Spec.ActiveDeadlineSeconds == nil {
		return maxRunWithoutDeadline.Seconds()
	}

	return float64(*job.Spec.ActiveDeadlineSeconds) + startGrace.Seconds()
}
