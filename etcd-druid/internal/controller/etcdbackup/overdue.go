package etcdbackup

import (
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/etcd-druid/internal/schedule"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonOverdue = "BackupOverdue"

	// lateness is how long after its time a run may start.
	lateness = 5 * time.Minute
	// longestOwnRun is for a user's Job that has no deadline.
	longestOwnRun = 6 * time.Hour
	// catchingUp lets a CronJob start the run that it has missed, as it does once it is resumed or rescheduled.
	catchingUp = 2 * time.Minute
)

func (s State) isSuspended() bool { return ptr.Deref(s.Backup.Spec.Job.Suspend, false) }

// overdue is done unless the schedule has stopped producing backups, with no failure to show for it.
func overdue(s State) outcome.Outcome {
	timetable, err := schedule.Parse(scheduleOf(s.Backup))
	if err != nil || s.CronJob == nil || s.isSuspended() {
		return outcome.Done()
	}

	since := s.CronJob.CreationTimestamp.Time
	if last := s.lastSuccess(); last != nil && last.After(since) {
		since = last.Time
	}

	lateBy := s.Now.Sub(timetable.NextAnywhere(since).Add(lateness))
	if lateBy < 0 {
		return outcome.Done()
	}

	missing := "no run has succeeded since " + since.UTC().Format(time.RFC3339)

	for _, job := range s.Jobs {
		if jobrun.FinalCondition(&job) != nil {
			continue
		}

		if s.Now.Sub(job.CreationTimestamp.Time).Seconds() >= allowedSeconds(&job) {
			return outcome.Blocked(reasonOverdue,
				"%s, and Job %s has not ended in its time. See its pod's log, and delete it", missing, job.Name)
		}

		if lateBy.Seconds() < allowedSeconds(&job) {
			return outcome.Done()
		}

		// Under the policy Replace, there is always a young Job, and none ever fails.
		return outcome.Waiting(reasonOverdue, "%s, although one is under way. If each run is replaced by the next before it ends, "+
			"set spec.job.concurrencyPolicy to Forbid", missing).Within(longestOwnRun)
	}

	return outcome.Waiting(reasonOverdue, "%s, and none is under way. The events of CronJob %s may say why; "+
		"check spec.job.startingDeadlineSeconds, and any quota on Jobs", missing, s.CronJob.Name).Within(catchingUp)
}

func allowedSeconds(job *batchv1.Job) float64 {
	if job.Spec.ActiveDeadlineSeconds == nil {
		return longestOwnRun.Seconds()
	}

	return float64(*job.Spec.ActiveDeadlineSeconds) + lateness.Seconds()
}
