package etcdbackup

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
)

func TestAScheduleThatHasStoppedIsOverdue(t *testing.T) {
	const (
		everyMinute  = "* * * * *"
		nightly      = "0 3 * * *"
		workingHours = "0 9-17 * * *"
	)

	lastSuccess := metav1.Date(2026, time.March, 2, 3, 0, 30, 0, time.UTC)

	// All times count from the last success.
	startedAfter := func(delay time.Duration) []batchv1.Job {
		return []batchv1.Job{{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(lastSuccess.Add(delay))},
			Spec:       batchv1.JobSpec{ActiveDeadlineSeconds: new(int64(3600))},
		}}
	}

	cases := []struct {
		schedule string
		now      time.Duration
		jobs     []batchv1.Job
		expected outcome.State
	}{
		{schedule: everyMinute, now: 5 * time.Minute, expected: outcome.IsDone},
		{schedule: everyMinute, now: 7 * time.Minute, expected: outcome.IsWaiting},
		{schedule: everyMinute, now: 50 * time.Minute, jobs: startedAfter(time.Minute), expected: outcome.IsDone},
		{schedule: everyMinute, now: 70 * time.Minute, jobs: startedAfter(time.Minute), expected: outcome.IsBlocked},
		{schedule: everyMinute, now: 80 * time.Minute, jobs: startedAfter(79 * time.Minute), expected: outcome.IsWaiting},
		{schedule: nightly, now: 25 * time.Hour, expected: outcome.IsDone},
		{schedule: nightly, now: 26 * time.Hour, expected: outcome.IsWaiting},
		// In some time zone, the last success was the last run of the working day.
		{schedule: workingHours, now: 16 * time.Hour, expected: outcome.IsDone},
		{schedule: workingHours, now: 18 * time.Hour, expected: outcome.IsWaiting},
	}

	for _, c := range cases {
		state := State{
			Backup:  backupWith("{job: {schedule: '" + c.schedule + "'}}"),
			CronJob: &batchv1.CronJob{Status: batchv1.CronJobStatus{LastSuccessfulTime: &lastSuccess}},
			Jobs:    c.jobs,
			Now:     lastSuccess.Add(c.now),
		}

		NewWithT(t).Expect(checkOverdue(state).State).To(Equal(c.expected), "%s after %s", c.schedule, c.now)
	}
}
