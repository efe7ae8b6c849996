package etcdbackup

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestARefusedRunSaysWhyAndGivesWayToTheCure(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	w := suite.NewWorld(t)

	restricted := map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	g.Expect(w.Client.Update(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace, Labels: restricted}})).To(Succeed())
	g.Expect(w.Create(backupWith(plain, "{store: {provider: Local, prefix: db}}"), keys("keys"))).To(Succeed())

	running(0, "stored")(w.Model)
	nightly := settled(g, w)
	g.Expect(conditionOf(nightly, "Stalled")).To(And(HavePrefix("True PodRefused"), ContainSubstring("violates PodSecurity")))
	g.Expect(conditionOf(nightly, "Ready")).To(HavePrefix("False"))

	running(0, "stored")(w.Model)
	g.Expect(w.Edit(editing(toS3))).To(Succeed())
	g.Expect(conditionOf(settled(g, w), "BackupReady")).To(Equal("True BackupSucceeded: stored"))
}

func TestASuspendedScheduleIsNotReady(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	w := suite.NewWorld(t)

	g.Expect(w.Create(backupWith(plain, toCOS, "{job: {suspend: true}}"))).To(Succeed())
	nightly := settled(g, w)
	g.Expect(conditionOf(nightly, "Ready")).To(HavePrefix("False Suspended"))
	g.Expect(conditionOf(nightly, "Stalled")).To(HavePrefix("False"))

	g.Expect(w.Edit(editing("{job: {suspend: false}}"))).To(Succeed())
	g.Expect(conditionOf(settled(g, w), "Ready")).To(HavePrefix("True"))
}

func TestAScheduleThatHasStoppedIsOverdue(t *testing.T) {
	succeeded := metav1.Date(2026, 3, 2, 3, 0, 30, 0, time.UTC)
	underWay := func(since time.Duration) []batchv1.Job {
		return []batchv1.Job{{
			ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.NewTime(succeeded.Add(since))},
			Spec:       batchv1.JobSpec{ActiveDeadlineSeconds: new(int64(3600))},
		}}
	}

	for _, c := range []struct {
		schedule string
		after    time.Duration
		jobs     []batchv1.Job
		expected outcome.State
	}{
		{"* * * * *", 5 * time.Minute, nil, outcome.IsDone},
		{"* * * * *", 7 * time.Minute, nil, outcome.IsWaiting},
		{"* * * * *", 50 * time.Minute, underWay(time.Minute), outcome.IsDone},
		{"* * * * *", 70 * time.Minute, underWay(time.Minute), outcome.IsBlocked},
		{"* * * * *", 80 * time.Minute, underWay(79 * time.Minute), outcome.IsWaiting},
		{"0 3 * * *", 25 * time.Hour, nil, outcome.IsDone},
		{"0 3 * * *", 26 * time.Hour, nil, outcome.IsWaiting},
		// In some time zone, that run was the last of the working day.
		{"0 9-17 * * *", 16 * time.Hour, nil, outcome.IsDone},
		{"0 9-17 * * *", 18 * time.Hour, nil, outcome.IsWaiting},
	} {
		s := State{
			Backup:  backupWith("{job: {schedule: '" + c.schedule + "'}}"),
			CronJob: &batchv1.CronJob{Status: batchv1.CronJobStatus{LastSuccessfulTime: &succeeded}},
			Jobs:    c.jobs,
			Now:     succeeded.Add(c.after),
		}

		NewWithT(t).Expect(overdue(s).State).To(Equal(c.expected), "%s after %s", c.schedule, c.after)
	}
}

func TestARunThatASidecarOutlivedCountsUntilTheNextIsLost(t *testing.T) {
	g := NewWithT(t)
	due := metav1.Unix(100, 0)
	cronJob := testkit.FromYAML[batchv1.CronJob]("{metadata: {uid: ours}}")
	cronJob.Status.LastScheduleTime = &due

	nightly := backupWith()
	nightly.Annotations = map[string]string{outlivedAnnotation: `{"cronJob": "ours", "created": "1970-01-01T00:01:40Z", "ended": "1970-01-01T00:01:50Z", "message": "stored"}`}
	s := State{CronJob: cronJob, Outlived: recordedRun(nightly, cronJob)}

	_, success := lastRun(s)
	g.Expect(success).To(Equal("stored"))

	due = metav1.Unix(160, 0)
	verdict, _ := lastRun(s)
	g.Expect(verdict.Message).To(HavePrefix("the last run did not succeed"))

	g.Expect(recordedRun(nightly, &batchv1.CronJob{})).To(BeNil(), "a copy of the manifest has had no run")
}

func TestASidecarInTheJobsOwnTemplateIsNotTheUsers(t *testing.T) {
	g := NewWithT(t)

	s := State{Backup: backupWith("{job: {jobTemplate: {spec: {template: {spec: {containers: [{name: dump}]}}}}}}")}

	template, err := s.jobTemplate()
	g.Expect(err).NotTo(HaveOccurred())
	completeUsersJob(template, s)

	injected := testkit.FromYAML[batchv1.Job]("{spec: {template: {spec: {containers: [{name: proxy}, {name: dump}]}}}}")
	g.Expect(usersContainers(injected)).To(ConsistOf("proxy", "dump"), "it has no mark")

	injected.Annotations = template.Annotations
	g.Expect(usersContainers(injected)).To(ConsistOf("dump"))
}
