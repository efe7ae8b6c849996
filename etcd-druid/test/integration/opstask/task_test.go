package opstask_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/opstask"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is one task and the Etcd "db" in a namespace of their own, with assertions.
type world struct {
	*WithT
	testkit.Trial[*task, opstask.State, *model]

	t *testing.T
}

// newWorld creates the task, and does not settle. It makes the test parallel.
func newWorld(t *testing.T, first *task) world {
	t.Parallel()

	w := world{WithT: NewWithT(t), Trial: suite.NewTrial(t), t: t}
	w.Expect(w.Create(first, etcdWithBackups(1)...)).To(Succeed())

	return w
}

func beInState(state v1alpha1.TaskState, description string) OmegaMatcher {
	return And(
		HaveField("Status.State", state),
		HaveField("Status.LastOperation.Description", ContainSubstring(description)),
	)
}

func TestATaskForNoEtcdIsRejectedAndDoesNotExpire(t *testing.T) {
	stray := taskWith(restore)
	stray.Spec.EtcdName = "mistyped"
	stray.Spec.TTLSecondsAfterFinished = new(int32(1))

	w := newWorld(t, stray)
	w.Settled()

	time.Sleep(2 * time.Second)

	rejected := w.Settled()
	w.Expect(rejected).To(beInState(v1alpha1.TaskRejected, "spec.etcdName"))
	w.Expect(rejected.Status.LastErrors).To(HaveLen(1))
}

func TestAnEtcdTakesOneTaskAtATime(t *testing.T) {
	w := newWorld(t, taskWith(deltaSnapshot))
	w.Model.CutOffStores(true)

	first := w.Settled()
	w.Expect(first).To(beInState(v1alpha1.TaskInProgress, "tried again"))
	w.Expect(first.Spec.Config.OnDemandSnapshot.TimeoutSecondsDelta).To(HaveValue(BeEquivalentTo(60)),
		"the first task must not keep the Etcd for ever")

	second := taskWith(restore)
	second.Name = "second"
	w.Expect(w.Create(second)).To(Succeed())

	w.Expect(w.Settled()).To(beInState(v1alpha1.TaskRejected, "busy with task chore"))
}

func TestATaskThatIsRestoredWithoutItsStatusDoesNotRunAgain(t *testing.T) {
	w := newWorld(t, taskWith(restore))

	for w.Now().Status.State != v1alpha1.TaskInProgress {
		w.Expect(w.Round()).To(BeTrue())
	}

	halfWay := w.Now()

	finished := w.Settled()
	w.Expect(finished).To(beInState(v1alpha1.TaskSucceeded, "restored revision 1"))
	w.Expect(finished.Status.Revision).To(BeEquivalentTo(1))

	before := w.Model.State()

	w.Expect(w.restoreFromBackup(finished)).To(beInState(v1alpha1.TaskSucceeded, "restored revision 1"))
	w.Expect(w.Model.State()).To(Equal(before))

	w.Expect(w.restoreFromBackup(halfWay)).To(beInState(v1alpha1.TaskFailed, "not run again"))
	w.Expect(w.Model.State()).To(Equal(before))
}

// restoreFromBackup replaces the task as a backup tool would: with a new UID and no status. It returns it at rest.
func (w world) restoreFromBackup(saved *task) *task {
	w.t.Helper()

	w.Expect(w.Client.Delete(w.t.Context(), saved)).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())

	restored := &task{
		ObjectMeta: metav1.ObjectMeta{Name: saved.Name, Annotations: saved.Annotations},
		Spec:       saved.Spec,
	}
	w.Expect(w.Create(restored)).To(Succeed())

	return w.Settled()
}

func TestAFinishedTaskExpiresAndLeavesItsEtcdFree(t *testing.T) {
	shortLived := taskWith(fullSnapshot)
	shortLived.Spec.TTLSecondsAfterFinished = new(int32(1))
	w := newWorld(t, shortLived)

	readAfterARound := func() error {
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
		_, err := w.Resource()

		return err
	}

	w.Eventually(readAfterARound, time.Minute, 100*time.Millisecond).
		Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal Succeeded")))

	db := &v1alpha1.Etcd{}
	records := &corev1.ConfigMap{}

	w.Expect(w.Read("db", db)).To(BeTrue())
	w.Expect(w.Read("db-etcd-records", records)).To(BeTrue())
	w.Expect(etcd.AssignmentIn(records, db)).To(BeNil())
}

func TestMalformedTasksAreRefusedAtOnce(t *testing.T) {
	t.Parallel()

	w := suite.NewWorld(t)

	cases := []struct{ settings, message string }{
		{settings: "{}", message: "exactly one of"},
		{settings: "{restore: {}, recoverQuorum: {}}", message: "exactly one of"},
		{settings: "{restore: {toRevision: 5, toTime: '2026-03-01T14:05:00Z'}}", message: "not both"},
		{settings: "{restore: {toTime: yesterday}}", message: "spec.config.restore.toTime"},
		{settings: "{onDemandSnapshot: {type: delta, isFinal: true}}", message: "spec.config.onDemandSnapshot.isFinal"},
	}

	for _, c := range cases {
		NewWithT(t).Expect(w.Create(taskWith(c.settings))).To(MatchError(ContainSubstring(c.message)), c.settings)
	}
}
