package opstask

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/controller/etcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/quorum"
)

// runningDelta returns the state of a delta snapshot, with a timeout of one minute, that its Etcd is working on.
func runningDelta() State {
	startedAt := metav1.Unix(1000, 0)

	task := &v1alpha1.EtcdOpsTask{ObjectMeta: metav1.ObjectMeta{Name: "delta", UID: "task"}}
	task.Spec.Config.OnDemandSnapshot = &v1alpha1.OnDemandSnapshotConfig{
		Type:                v1alpha1.SnapshotDelta,
		TimeoutSecondsDelta: new(int32(60)),
	}

	return State{
		Task:        task,
		History:     history{TaskUID: "task", EtcdUID: "etcd", StartedAt: &startedAt},
		Now:         startedAt.Time,
		Etcd:        &v1alpha1.Etcd{ObjectMeta: metav1.ObjectMeta{Name: "db", UID: "etcd"}},
		EtcdRecords: &corev1.ConfigMap{},
		Assignment:  &etcd.Assignment{Task: requestOf(task), Etcd: "etcd"},
	}
}

func TestATaskFailsOnceItsTimeoutHasPassed(t *testing.T) {
	g := NewWithT(t)
	state := runningDelta()

	state.Now = state.History.StartedAt.Add(59 * time.Second)
	g.Expect(decide(state).Step).To(BeNil())

	state.Now = state.History.StartedAt.Add(61 * time.Second)
	result := decide(state).Step.result

	g.Expect(result.Verdict).To(Equal(quorum.Failed))
	g.Expect(result.Message).To(HavePrefix("the task has not ended after 1m0s"))
}

func TestATaskWaitsForAnotherThatHasEnded(t *testing.T) {
	g := NewWithT(t)

	cached := runningDelta()
	cached.Assignment.UID = "other"
	cached.Assignment.Name = "earlier"
	cached.Assignment.Result = &quorum.Result{Verdict: quorum.Succeeded}

	refreshed := cached
	refreshed.OtherTask = "earlier"

	// The step on the cached state leads to the refresh, which finds the other task.
	g.Expect(decide(cached).Step).NotTo(BeNil())
	g.Expect(decide(refreshed).Step).To(BeNil())
	g.Expect(decide(refreshed).Message).To(Equal("waiting for task earlier to record its result"))
}
