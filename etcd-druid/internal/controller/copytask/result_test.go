package copytask

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
)

func TestAJobThatASidecarKeepsRunningIsDeletedOnceItHasCopied(t *testing.T) {
	g := NewWithT(t)

	var pod corev1.Pod
	g.Expect(yaml.UnmarshalStrict([]byte(`{status: {containerStatuses: [
		{name: proxy, state: {running: {}}},
		{name: copy-backups, state: {terminated: {exitCode: 0, message: copied}}}]}}`), &pod)).To(Succeed())

	job := &batchv1.Job{}
	result := resultOf(jobrun.Run{Job: job, Pods: []corev1.Pod{pod}, MainContainers: []string{copyContainer}})

	g.Expect(result).To(Equal(&Result{Succeeded: true, Message: "copied", HeldBySidecar: true}))
	g.Expect(renderJob(State{Task: taskWith("{}"), Job: job, Result: result})).To(BeEmpty())
}
