package etcdbackup

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestARunWhoseJobHasGoneStillCounts(t *testing.T) {
	g := NewWithT(t)
	earlier := metav1.Unix(100, 0)
	later := metav1.Unix(200, 0)

	// Only the earlier run's Job is left.
	stateWith := func(earlierRun batchv1.JobConditionType, lastSuccess metav1.Time) State {
		job := batchv1.Job{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: earlier}}
		job.Status.Conditions = []batchv1.JobCondition{{Type: earlierRun, Status: corev1.ConditionTrue}}

		status := batchv1.CronJobStatus{LastScheduleTime: &later, LastSuccessfulTime: &lastSuccess}

		return State{Jobs: []batchv1.Job{job}, CronJob: &batchv1.CronJob{Status: status}}
	}

	laterRunFailed := latestResult(stateWith(batchv1.JobComplete, earlier))
	g.Expect(laterRunFailed.problem.Message).To(HavePrefix("the last run did not succeed"))

	laterRunSucceeded := latestResult(stateWith(batchv1.JobFailed, later))
	g.Expect(laterRunSucceeded.successMessage).NotTo(BeEmpty())
}

func TestARecordedSuccessCountsUntilTheNextRunIsLost(t *testing.T) {
	const record = `{
		"cronJob": "ours", "created": "1970-01-01T00:01:40Z", "ended": "1970-01-01T00:01:50Z", "message": "stored"}`

	g := NewWithT(t)

	nightly := backupWith()
	nightly.Annotations = map[string]string{"etcd.quartet.dev/last-run": record}

	cronJob := &batchv1.CronJob{ObjectMeta: metav1.ObjectMeta{UID: "ours"}}
	state := State{CronJob: cronJob, RecordedSuccess: readRecordedSuccess(nightly, cronJob)}

	cronJob.Status.LastScheduleTime = new(metav1.Unix(100, 0))
	g.Expect(latestResult(state).successMessage).To(Equal("stored"))

	cronJob.Status.LastScheduleTime = new(metav1.Unix(160, 0))
	g.Expect(latestResult(state).problem.Message).To(HavePrefix("the last run did not succeed"))

	g.Expect(readRecordedSuccess(nightly, &batchv1.CronJob{})).To(BeNil(), "a copy of the manifest has had no run")
}

func TestASidecarInjectedIntoTheJobIsNotTheUsers(t *testing.T) {
	g := NewWithT(t)
	state := State{Backup: backupWith("{job: {jobTemplate: {spec: {template: {spec: {containers: [{name: dump}]}}}}}}")}

	template, err := decodeJobTemplate(state.Backup)
	g.Expect(err).NotTo(HaveOccurred())
	completeUsersJob(template, state)

	injected := decode[batchv1.Job]("{spec: {template: {spec: {containers: [{name: proxy}, {name: dump}]}}}}")
	g.Expect(usersContainers(injected)).To(ConsistOf("proxy", "dump"), "it has no annotation")

	injected.Annotations = template.Annotations
	g.Expect(usersContainers(injected)).To(ConsistOf("dump"))
}
