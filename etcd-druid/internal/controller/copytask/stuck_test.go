package copytask

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/testkit"
)

func TestALongCopyStallsAndStillSucceeds(t *testing.T) {
	w := newWorld(t, nil)
	w.after(w.Create(taskWith("{}"), keys("keys")))

	w.Wait(5 * time.Hour)
	w.after(nil)
	w.Expect(w.says("Stalled")).To(HavePrefix("False"))

	w.Wait(2 * time.Hour)
	w.after(nil)
	w.Expect(w.says("Stalled")).To(HavePrefix("True Copying"))
	w.Expect(w.says("Failed")).To(HavePrefix("False"))

	ending(success)(w.Model)
	w.after(nil)
	w.Expect(w.says("Succeeded")).To(HavePrefix("True"))
}

func TestARefusedWorkerStallsTheTask(t *testing.T) {
	w := newWorld(t, success)

	restricted := map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	w.Expect(w.Client.Update(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace, Labels: restricted}})).To(Succeed())
	w.after(w.Create(taskWith("{targetStore: {provider: Local, secretRef: null}}"), keys("keys")))

	w.Wait(time.Minute)
	w.after(nil)
	w.Expect(w.says("Stalled")).To(And(HavePrefix("True PodRefused"), ContainSubstring("violates PodSecurity")))
	w.Expect(w.says("Failed")).To(HavePrefix("False"))
}

func TestAJobThatASidecarKeepsRunningIsDeletedOnceItHasCopied(t *testing.T) {
	g := NewWithT(t)
	job := &batchv1.Job{}
	pod := testkit.FromYAML[corev1.Pod](`{status: {containerStatuses: [
		{name: proxy, state: {running: {}}},
		{name: copy-backups, state: {terminated: {exitCode: 0, message: copied}}}]}}`)

	ended := endingOf(jobrun.Run{Job: job, Pods: []corev1.Pod{*pod}, MainContainers: []string{copyContainer}})

	g.Expect(ended).To(Equal(&Ending{Succeeded: true, Message: "copied", Outlived: true}))
	g.Expect(renderJob(State{Task: taskWith("{}"), Job: job, Ending: ended})).To(BeEmpty())
}
