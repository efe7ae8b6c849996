package opstask

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type world struct {
	*WithT
	*testkit.World[*task, State, *model]
}

func newWorld(t *testing.T, first *task) world {
	t.Parallel()
	w := world{NewWithT(t), suite.NewWorld(t)}
	w.Expect(w.Create(first, cluster(1)...)).To(Succeed())

	return w
}

// settled returns the task once all is at rest.
func (w world) settled() *task {
	w.Expect(w.Settle()).To(Succeed())
	result, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return result
}

func inState(state v1alpha1.TaskState, text string) OmegaMatcher {
	return And(HaveField("Status.State", state), HaveField("Status.LastOperation.Description", ContainSubstring(text)))
}

func TestATaskForNoEtcdIsRejectedAndDoesNotExpire(t *testing.T) {
	stray := taskWith("{restore: {}}")
	stray.Spec.EtcdName = "mistyped"
	stray.Spec.TTLSecondsAfterFinished = new(int32(1))
	w := newWorld(t, stray)
	w.settled()
	time.Sleep(2 * time.Second)
	w.Expect(w.settled()).To(And(inState(v1alpha1.TaskRejected, "spec.etcdName"), HaveField("Status.LastErrors", HaveLen(1))))
}

func TestOneTaskAtATimeUntilItTimesOut(t *testing.T) {
	w := newWorld(t, taskWith("{onDemandSnapshot: {type: delta}}"))
	w.Model.CutOffStores(true)
	first := w.settled()
	w.Expect(first).To(inState(v1alpha1.TaskInProgress, "tried again"))

	second := taskWith("{restore: {}}")
	second.Name = "second"
	w.Expect(w.Create(second)).To(Succeed())
	w.Expect(w.settled()).To(inState(v1alpha1.TaskRejected, "busy with task chore"))

	s, err := State{
		Task:   first,
		Record: readRecord(first),
		Now:    time.Now().Add(61 * time.Second),
	}.afresh(t.Context(), w.Client)

	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(decide(s).end).To(HaveField("Message", HavePrefix("the task has not ended after 1m0s")))
}

func TestATaskThatIsRestoredWithoutItsStatusDoesNotRunAgain(t *testing.T) {
	w := newWorld(t, taskWith("{restore: {}}"))
	for {
		if now, _ := w.Resource(); now.Status.State == v1alpha1.TaskInProgress {
			defer w.expectRestoredCopy(t, now, inState(v1alpha1.TaskFailed, "not run again"))

			break
		}

		w.Expect(w.Round()).To(BeTrue())
	}

	done := w.settled()
	w.Expect(done).To(And(inState(v1alpha1.TaskSucceeded, "restored revision 1"), HaveField("Status.Revision", int64(1))))
	w.expectRestoredCopy(t, done, inState(v1alpha1.TaskSucceeded, "restored revision 1"))
}

func (w world) expectRestoredCopy(t *testing.T, saved *task, expected OmegaMatcher) {
	before := w.Model.State()
	w.Expect(w.Client.Delete(t.Context(), saved)).To(Succeed())
	w.Expect(w.Settle()).To(Succeed())

	w.Expect(w.Create(&task{
		ObjectMeta: metav1.ObjectMeta{Name: saved.Name, Annotations: saved.Annotations},
		Spec:       saved.Spec,
	})).To(Succeed())

	w.Expect(w.settled()).To(expected)
	w.Expect(w.Model.State()).To(Equal(before))
}

func TestAFinishedTaskExpiresAndLeavesItsEtcdFree(t *testing.T) {
	brief := taskWith("{onDemandSnapshot: {type: full}}")
	brief.Spec.TTLSecondsAfterFinished = new(int32(1))
	w := newWorld(t, brief)
	w.Eventually(func() error {
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
		_, err := w.Resource()

		return err
	}, time.Minute, 100*time.Millisecond).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))

	w.Expect(w.Events()).To(ContainElement(HavePrefix("Normal Succeeded")))

	db := &v1alpha1.Etcd{}
	w.Expect(w.Client.Get(t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "db"}, db)).To(Succeed())

	records := &corev1.ConfigMap{}
	w.Expect(w.Client.Get(t.Context(), client.ObjectKey{
		Namespace: w.Namespace,
		Name:      etcd.RecordsName(db),
	}, records)).To(Succeed())

	w.Expect(etcd.AssignmentIn(records, db)).To(BeNil())
}

func TestMalformedTasksAreRefusedAtOnce(t *testing.T) {
	t.Parallel()

	w := suite.NewWorld(t)
	for config, problem := range map[string]string{
		"{}":                               "exactly one of",
		"{restore: {}, recoverQuorum: {}}": "exactly one of",
		"{restore: {toRevision: 5, toTime: '2026-03-01T14:05:00Z'}}": "not both",
		"{restore: {toTime: yesterday}}":                             "spec.config.restore.toTime",
		"{onDemandSnapshot: {type: delta, isFinal: true}}":           "spec.config.onDemandSnapshot.isFinal",
	} {
		NewWithT(t).Expect(w.Create(taskWith(config))).To(MatchError(ContainSubstring(problem)), config)
	}
}
