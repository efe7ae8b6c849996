package copytask

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const unpullable = "example.invalid/missing:1"

// exit is how `etcd-agent copy` ends. Package storecopy tests what it does.
type exit struct {
	code    int32
	message string
}

var success = &exit{message: "the target reaches revision 40"}

type model struct {
	mu sync.Mutex
	// next is how a pod ends when it has its turn. While it is nil, pods run on.
	next *exit
	// started has the task of every pod that has run, and ended how many pods each task had when it was seen to end.
	started map[types.UID]types.UID
	ended   map[types.UID]int
}

func newModel() *model {
	return &model{next: success, started: map[types.UID]types.UID{}, ended: map[types.UID]int{}}
}

func ending(next *exit) func(*model) {
	return func(m *model) {
		m.mu.Lock()
		defer m.mu.Unlock()

		m.next = next
	}
}

func (m *model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (bool, string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if pod.Spec.Containers[0].Image == unpullable {
		return false, "ImagePullBackOff"
	}

	m.started[pod.UID] = types.UID(pod.Annotations[taskAnnotation])

	return true, ""
}

func (m *model) Exit(*corev1.Pod) (int32, string, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.next == nil {
		return 0, "", false
	}

	return m.next.code, m.next.message, true
}

func (*model) Stop(*corev1.Pod) {}
func (*model) Tick() bool       { return false }
func (*model) State() string    { return "" }

func (m *model) runsOf(task types.UID) (runs int) {
	for _, owner := range m.started {
		if owner == task {
			runs++
		}
	}

	return runs
}

// Check holds that a task which has ended starts no pod, and that one which says it has succeeded has run.
func (m *model) Check(ctx context.Context, objects client.Reader) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	var tasks v1alpha1.EtcdCopyBackupsTaskList
	if err := objects.List(ctx, &tasks); err != nil {
		return err
	}

	for _, task := range tasks.Items {
		runs := m.runsOf(task.UID)
		if before, known := m.ended[task.UID]; known && runs > before {
			return fmt.Errorf("task %s has run again after its end", task.Name)
		}

		end := endingOnRecord(&task)
		if end != nil && end.Succeeded && runs == 0 && task.Labels[finishedElsewhere] == "" {
			return fmt.Errorf("task %s has succeeded without running", task.Name)
		}

		if end != nil {
			m.ended[task.UID] = runs
		}
	}

	return nil
}

// finishedElsewhere labels a task that a test gives an earlier end.
const finishedElsewhere = "finished-elsewhere"
