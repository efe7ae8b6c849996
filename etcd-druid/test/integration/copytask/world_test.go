package copytask_test

import (
	"testing"

	. "github.com/onsi/gomega"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/copytask"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// world is one task in a namespace of its own, with assertions.
type world struct {
	*WithT
	testkit.Trial[*task, copytask.State, *model]

	t *testing.T
}

// newWorld has no task yet. Pods end with the given exit. It makes the test parallel.
func newWorld(t *testing.T, next *exit) world {
	t.Parallel()

	w := world{WithT: NewWithT(t), Trial: suite.NewTrial(t), t: t}
	w.Model.setExit(next)

	return w
}

func (w world) settle() {
	w.t.Helper()
	w.Must(w.Settle())
}

func (w world) create(copyTask *task, objects ...client.Object) {
	w.t.Helper()

	w.Must(w.Create(copyTask, objects...))
	w.settle()
}

// restartOperator replaces the operator with one that has another default image. It does not settle.
func (w world) restartOperator(agentImage string) {
	w.t.Helper()

	w.Define = defineWith(agentImage)
	w.Must(w.Restart())
}

// condition returns "Status Reason: message".
func (w world) condition(conditionType string) string {
	w.t.Helper()

	return testkit.Condition(w.Now(), conditionType)
}

// job returns nil if the task has none.
func (w world) job() *batchv1.Job {
	w.t.Helper()

	job := &batchv1.Job{}
	if exists := w.Read("move-worker", job); !exists {
		return nil
	}

	return job
}

func (w world) deleteJob() {
	w.t.Helper()

	job := w.job()
	w.Expect(job).NotTo(BeNil())
	w.Must(w.Client.Delete(w.t.Context(), job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

func (w world) replaceStatus(status v1alpha1.EtcdCopyBackupsTaskStatus) {
	w.t.Helper()

	changed := w.Now()
	changed.Status = status

	w.Must(w.Client.Status().Update(w.t.Context(), changed))
	w.settle()
}

func (w world) enforceRestrictedPodSecurity() {
	w.t.Helper()

	namespace := &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{
			Name:   w.Namespace,
			Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
		},
	}

	w.Must(w.Client.Update(w.t.Context(), namespace))
}

// renderJob returns what the controller would apply for its Job in that state.
func (w world) renderJob(state copytask.State) runtime.ApplyConfiguration {
	w.t.Helper()

	for _, registered := range w.Define(nil, nil).Registry {
		if part, isComponent := registered.(component.Component[copytask.State]); isComponent && part.Name == "job" {
			rendered, err := part.Render(state)
			w.Must(err)

			return rendered[0]
		}
	}

	w.t.Fatal("the registry has no component called job")

	return nil
}
