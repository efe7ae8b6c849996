package copytask

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type world struct {
	*testkit.World[*task, State, *model]
	*WithT
	t *testing.T
}

func newWorld(t *testing.T, next *exit) world {
	t.Parallel()
	w := world{suite.NewWorld(t), NewWithT(t), t}
	ending(next)(w.Model)

	return w
}

// after settles once a change has been made.
func (w world) after(err error) {
	w.t.Helper()
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(w.Settle()).To(Succeed())
}

func (w world) task() *task {
	resource, err := w.Resource()
	w.Expect(err).NotTo(HaveOccurred())

	return resource
}

// says is a condition as "Status Reason: Message".
func (w world) says(conditionType string) string {
	found := meta.FindStatusCondition(w.task().GetConditions(), conditionType)
	return string(found.Status) + " " + found.Reason + ": " + found.Message
}

func (w world) job() (*batchv1.Job, error) {
	job := &batchv1.Job{}
	return job, w.Client.Get(w.t.Context(), client.ObjectKey{Namespace: w.Namespace, Name: "move-worker"}, job)
}

func (w world) deleteJob() error {
	job, err := w.job()
	w.Expect(err).NotTo(HaveOccurred())

	return w.Client.Delete(w.t.Context(), job, client.PropagationPolicy(metav1.DeletePropagationBackground))
}

func (w world) setStatus(status v1alpha1.EtcdCopyBackupsTaskStatus) error {
	resource := w.task()
	resource.Status = status

	return w.Client.Status().Update(w.t.Context(), resource)
}

func TestATaskRunsOnce(t *testing.T) {
	w := newWorld(t, nil)
	w.after(w.Create(taskWith("{}"), keys("keys")))
	w.Expect(w.says("Reconciling")).To(Equal("True Copying: Job move-worker is copying"))
	running, err := w.job()
	w.Expect(err).NotTo(HaveOccurred())

	w.Define = defineWith("example.invalid/agent:2")
	w.after(w.Restart())
	w.Expect(w.job()).To(And(HaveField("UID", running.UID), HaveField("Spec", running.Spec)))

	ending(success)(w.Model)
	w.after(w.Client.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "keys"}}))
	w.Expect(w.says("Ready")).To(HavePrefix("True"))

	// What is rendered for a finished task while the cache still shows its Job can make no other.
	rendered, err := renderJob(State{Task: w.task(), Job: running, Ending: &Ending{}})
	w.Expect(err).NotTo(HaveOccurred())
	w.after(w.deleteJob())
	w.Expect(w.Client.Apply(t.Context(), rendered[0], client.FieldOwner("test"))).To(MatchError(apierrors.IsInvalid, "IsInvalid"))

	w.after(w.setStatus(v1alpha1.EtcdCopyBackupsTaskStatus{}))
	w.after(w.Edit(func(resource *task) { resource.Annotations = nil }))
	w.after(w.setStatus(v1alpha1.EtcdCopyBackupsTaskStatus{}))
	w.Expect(w.says("Succeeded")).To(Equal("True Copied: " + success.message))
	w.Expect(w.says("Failed")).To(HavePrefix("False"))
	w.Expect(w.Model.started).To(HaveLen(1))
	_, err = w.job()
	w.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func TestATaskThatGardenersOperatorFinishedIsLeftAlone(t *testing.T) {
	w := newWorld(t, success)
	earlier := taskWith("{}")
	earlier.Labels = map[string]string{finishedElsewhere: "true"}
	w.Expect(w.Create(earlier, keys("keys"))).To(Succeed())
	now := metav1.Now()
	w.after(w.setStatus(v1alpha1.EtcdCopyBackupsTaskStatus{Conditions: []v1alpha1.Condition{{
		Type:               "Succeeded",
		Status:             "True",
		LastTransitionTime: now,
		LastUpdateTime:     now,
	}}}))

	w.Expect(w.says("Ready")).To(HavePrefix("True"))
	w.Expect(w.Model.started).To(BeEmpty())
}

func TestANewTaskDoesNotInheritAnEnding(t *testing.T) {
	w := newWorld(t, success)
	w.after(w.Create(taskWith("{}"), keys("keys")))
	first := w.task()
	w.after(w.Client.Delete(t.Context(), first, client.PropagationPolicy(metav1.DeletePropagationOrphan)))

	second := taskWith("{targetStore: {prefix: elsewhere}}")
	second.Annotations = first.Annotations
	w.after(w.Create(second))
	w.Expect(w.says("Succeeded")).To(HavePrefix("True"))
	w.Expect(w.Model.started).To(HaveLen(2))
}

func TestFailuresShowTheirCause(t *testing.T) {
	const cause = "the source: S3 bucket old: access was refused"
	w := newWorld(t, &exit{1, cause + "\n"})
	w.Define = defineWith(unpullable)
	w.Expect(w.Restart()).To(Succeed())
	w.after(w.Create(taskWith("{}"), keys("keys")))
	w.Expect(w.says("Succeeded")).To(Equal("False PodPending: the pod of Job move-worker cannot start: image " + unpullable + " cannot be pulled (ErrImagePull, ImagePullBackOff)"))
	w.Expect(w.says("Stalled")).To(HavePrefix("True PodPending"))
	w.Expect(w.says("Failed")).To(HavePrefix("False"))

	w.Define = defineWith(testImage)
	w.Expect(w.Restart()).To(Succeed())
	w.Expect(w.deleteJob()).To(Succeed())

	for range 3 {
		_, err := w.Round()
		w.Expect(err).NotTo(HaveOccurred())
	}

	w.Expect(w.says("Failed")).To(Equal("False Retrying: Job move-worker is trying again after this: " + cause))
	w.Expect(w.task().Status.LastError).To(HaveValue(Equal(cause)))

	w.after(nil)
	w.Expect(w.says("Failed")).To(Equal("True CopyFailed: " + cause))
	w.Expect(w.says("Stalled")).To(HavePrefix("True CopyFailed: " + cause))
	w.Expect(w.Model.started).To(HaveLen(1 + retries))
}

func TestBadInputNamesTheField(t *testing.T) {
	w := newWorld(t, success)
	w.after(w.Create(taskWith("{}")))
	w.Expect(w.says("Stalled")).To(HavePrefix(
		"True InvalidSpec: spec.sourceStore.secretRef: Secret keys does not exist"))
	w.Expect(w.task().Status.LastError).To(HaveValue(ContainSubstring("spec.targetStore.secretRef")))
	secret := keys("keys")
	secret.SetNamespace(w.Namespace)
	w.after(w.Client.Create(t.Context(), secret))
	w.Expect(w.says("Succeeded")).To(HavePrefix("True"))
	w.Expect(w.task().Status.LastError).To(BeNil())

	for spec, complaint := range map[string]string{
		"{targetStore: {container: old, prefix: /etcd/}}":      "spec.targetStore: is the same",
		"{sourceStore: {secretRef: {namespace: kube-system}}}": "spec.sourceStore.secretRef.namespace: ",
		"{podLabels: {app.kubernetes.io/part-of: etcd}}":       "spec.podLabels[app.kubernetes.io/part-of]: ",
		"{podLabels: {team: 'a b'}}":                           "spec.podLabels[team]: ",
	} {
		state := State{
			Task:         taskWith(spec),
			SourceSecret: keys("keys").(*corev1.Secret),
			TargetSecret: keys("keys").(*corev1.Secret),
		}

		w.Expect(review(state)).Error().To(MatchError(HavePrefix(complaint)))
	}

	long := taskWith("{}")
	long.Name = strings.Repeat("x", longestName+1)
	w.Expect(review(State{Task: long})).Error().To(MatchError(ContainSubstring("metadata.name: may have at most 56")))
	w.Expect(w.Create(taskWith(
		"{waitForFinalSnapshot: {enabled: true, timeout: -1s}}"))).To(MatchError(ContainSubstring("must be a duration")))
}

func TestTheWorkerIsRestricted(t *testing.T) {
	w := newWorld(t, success)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name:   w.Namespace,
		Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}

	w.Expect(w.Client.Update(t.Context(), namespace)).To(Succeed())
	w.after(w.Create(taskWith(
		"{maxBackups: 2, targetStore: {prefix: '$(HOME)'}, waitForFinalSnapshot: {enabled: true, timeout: 90s}}"), keys("keys")))
	w.Expect(w.says("Succeeded")).To(HavePrefix("True"))
	job, err := w.job()
	w.Expect(err).NotTo(HaveOccurred())
	w.Expect(job.Spec.Template.Labels).NotTo(HaveKey(partOfLabel))
	w.Expect(job.Spec.Template.Spec.Containers[0].Command).To(ContainElements(
		"--source=s3://old/etcd", "--target=s3://new/$$%28HOME%29", "--max-backups=2", "--wait-for-final-snapshot=true", "--final-snapshot-timeout=1m30s"))
}
