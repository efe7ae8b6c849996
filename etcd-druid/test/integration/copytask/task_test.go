package copytask_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
)

func TestATaskRunsOnce(t *testing.T) {
	w := newWorld(t, keepRunning)
	w.create(taskWith("{}"), storeSecret("keys"))
	w.Expect(w.condition("Reconciling")).To(Equal("True Copying: Job move-worker is copying"))

	running := w.job()

	// A new operator leaves the running Job as it is.
	w.restartOperator("example.invalid/agent:2")
	w.settle()
	w.Expect(w.job()).To(And(HaveField("UID", running.UID), HaveField("Spec", running.Spec)))

	// The copy's success counts even if its Secret is gone by then.
	w.Model.setExit(success)
	keys := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: "keys"}}
	w.Must(w.Client.Delete(t.Context(), keys))
	w.settle()
	w.Expect(w.condition("Ready")).To(HavePrefix("True"))

	// A cache that still shows a deleted Job cannot lead to a second one.
	fromStaleCache := w.renderJob(copytask.State{Task: w.Now(), Job: running, Result: &copytask.Result{}})
	w.deleteJob()
	w.settle()

	err := w.Client.Apply(t.Context(), fromStaleCache, client.FieldOwner("test"))
	w.Expect(err).To(MatchError(apierrors.IsInvalid, "IsInvalid"))

	// The status and the annotation each bring the other back.
	w.replaceStatus(v1alpha1.EtcdCopyBackupsTaskStatus{})
	w.Must(w.Edit(func(copyTask *task) { copyTask.Annotations = nil }))
	w.settle()
	w.replaceStatus(v1alpha1.EtcdCopyBackupsTaskStatus{})

	w.Expect(w.condition("Succeeded")).To(Equal("True Copied: " + success.message))
	w.Expect(w.condition("Failed")).To(HavePrefix("False"))
	w.Expect(w.Model.taskByPod).To(HaveLen(1))
	w.Expect(w.job()).To(BeNil())
}

func TestATaskThatGardenersOperatorFinishedIsLeftAlone(t *testing.T) {
	w := newWorld(t, success)

	finished := taskWith("{}")
	finished.Labels = map[string]string{finishedElsewhereLabel: "true"}
	w.Must(w.Create(finished, storeSecret("keys")))

	now := metav1.Now()
	succeeded := v1alpha1.Condition{Type: "Succeeded", Status: "True", LastTransitionTime: now, LastUpdateTime: now}
	w.replaceStatus(v1alpha1.EtcdCopyBackupsTaskStatus{Conditions: []v1alpha1.Condition{succeeded}})

	w.Expect(w.condition("Ready")).To(HavePrefix("True"))
	w.Expect(w.Model.taskByPod).To(BeEmpty())
}

func TestANewTaskDoesNotInheritAResult(t *testing.T) {
	w := newWorld(t, success)
	w.create(taskWith("{}"), storeSecret("keys"))

	// The first task leaves its Job behind, and the second has its annotations.
	first := w.Now()
	w.Must(w.Client.Delete(t.Context(), first, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	w.settle()

	second := taskWith("{targetStore: {prefix: elsewhere}}")
	second.Annotations = first.Annotations
	w.create(second)

	w.Expect(w.condition("Succeeded")).To(HavePrefix("True"))
	w.Expect(w.Model.taskByPod).To(HaveLen(2))
}

func TestFailuresShowTheirCause(t *testing.T) {
	const (
		cause    = "the source: S3 bucket old: access was refused"
		attempts = 7
	)

	w := newWorld(t, &exit{code: 1, message: cause + "\n"})

	// First the pod cannot start.
	w.restartOperator(unpullableImage)
	w.create(taskWith("{}"), storeSecret("keys"))

	w.Expect(w.condition("Succeeded")).To(Equal("False PodPending: the pod of Job move-worker cannot start: " +
		"image " + unpullableImage + " cannot be pulled (ErrImagePull, ImagePullBackOff)"))
	w.Expect(w.condition("Stalled")).To(HavePrefix("True PodPending"))
	w.Expect(w.condition("Failed")).To(HavePrefix("False"))

	// Then it starts, and its first attempt fails.
	w.restartOperator(testImage)
	w.deleteJob()

	for range 3 {
		w.Expect(w.Round()).Error().NotTo(HaveOccurred())
	}

	w.Expect(w.condition("Failed")).To(Equal("False Retrying: Job move-worker is trying again after this: " + cause))
	w.Expect(w.Now().Status.LastError).To(HaveValue(Equal(cause)))

	// In the end the Job gives up.
	w.settle()

	w.Expect(w.condition("Failed")).To(Equal("True CopyFailed: " + cause))
	w.Expect(w.condition("Stalled")).To(HavePrefix("True CopyFailed: " + cause))
	w.Expect(w.Model.taskByPod).To(HaveLen(attempts))
}

func TestATaskWaitsForItsSecret(t *testing.T) {
	w := newWorld(t, success)

	w.create(taskWith("{}"))

	w.Expect(w.condition("Stalled")).To(HavePrefix(
		"True InvalidSpec: spec.sourceStore.secretRef: Secret keys does not exist"))
	w.Expect(w.Now().Status.LastError).To(HaveValue(ContainSubstring("spec.targetStore.secretRef")))

	w.Put(storeSecret("keys"))
	w.settle()

	w.Expect(w.condition("Succeeded")).To(HavePrefix("True"))
	w.Expect(w.Now().Status.LastError).To(BeNil())
}

func TestANegativeTimeoutIsRefusedAtOnce(t *testing.T) {
	w := newWorld(t, success)

	err := w.Create(taskWith("{waitForFinalSnapshot: {enabled: true, timeout: -1s}}"))

	w.Expect(err).To(MatchError(ContainSubstring("must be a duration")))
}

func TestTheWorkerIsRestricted(t *testing.T) {
	const spec = "{maxBackups: 2, targetStore: {prefix: '$(HOME)'}, waitForFinalSnapshot: {enabled: true, timeout: 90s}}"

	w := newWorld(t, success)
	w.enforceRestrictedPodSecurity()

	w.create(taskWith(spec), storeSecret("keys"))

	template := w.job().Spec.Template
	w.Expect(w.condition("Succeeded")).To(HavePrefix("True"))
	w.Expect(template.Labels).NotTo(HaveKey("app.kubernetes.io/part-of"))
	w.Expect(template.Spec.Containers[0].Command).To(ContainElements(
		"--source=s3://old/etcd",
		"--target=s3://new/$$%28HOME%29",
		"--max-backups=2",
		"--wait-for-final-snapshot=true",
		"--final-snapshot-timeout=1m30s",
	))
}

func TestALongCopyStallsAndStillSucceeds(t *testing.T) {
	w := newWorld(t, keepRunning)
	w.create(taskWith("{}"), storeSecret("keys"))

	w.Wait(5 * time.Hour)
	w.settle()
	w.Expect(w.condition("Stalled")).To(HavePrefix("False"))

	w.Wait(2 * time.Hour)
	w.settle()
	w.Expect(w.condition("Stalled")).To(HavePrefix("True Copying"))
	w.Expect(w.condition("Failed")).To(HavePrefix("False"))

	w.Model.setExit(success)
	w.settle()
	w.Expect(w.condition("Succeeded")).To(HavePrefix("True"))
}

func TestARefusedWorkerStallsTheTask(t *testing.T) {
	w := newWorld(t, success)
	w.enforceRestrictedPodSecurity()

	// A Local store needs a hostPath volume, which that policy forbids.
	w.create(taskWith("{targetStore: {provider: Local, secretRef: null}}"), storeSecret("keys"))
	w.Wait(time.Minute)
	w.settle()

	w.Expect(w.condition("Stalled")).To(And(HavePrefix("True PodRefused"), ContainSubstring("violates PodSecurity")))
	w.Expect(w.condition("Failed")).To(HavePrefix("False"))
}
