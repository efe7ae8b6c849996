package copytask_test

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

const (
	unpullableImage = "example.invalid/missing:1"

	// finishedElsewhereLabel is on a task that a test marks as finished, although no pod of it has run.
	finishedElsewhereLabel = "finished-elsewhere"
)

// exit is how `etcd-agent copy` ends. The tests of package copier show what it does.
type exit struct {
	code    int32
	message string
}

var (
	success = &exit{message: "the target reaches revision 40"}
	// keepRunning stands for a pod that does not end.
	keepRunning *exit
)

// model plays the pods of the tasks' Jobs.
type model struct {
	mu       sync.Mutex
	nextExit *exit
	// taskByPod has an entry for every pod that has started.
	taskByPod map[types.UID]types.UID
	// podsAtEnd has how many pods each task had started when it was seen to have ended.
	podsAtEnd map[types.UID]int
}

func newModel() *model {
	return &model{nextExit: success, taskByPod: map[types.UID]types.UID{}, podsAtEnd: map[types.UID]int{}}
}

// setExit decides how pods end from now on.
func (m *model) setExit(next *exit) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.nextExit = next
}

func (m *model) Run(_ context.Context, pod *corev1.Pod, _ client.Reader) (ready bool, waiting string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if pod.Spec.Containers[0].Image == unpullableImage {
		return false, "ImagePullBackOff"
	}

	m.taskByPod[pod.UID] = types.UID(pod.Annotations[taskUIDAnnotation])

	return true, ""
}

func (m *model) Exit(*corev1.Pod) (code int32, message string, hasEnded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.nextExit == keepRunning {
		return 0, "", false
	}

	return m.nextExit.code, m.nextExit.message, true
}

func (*model) Stop(*corev1.Pod) {}
func (*model) Tick() bool       { return false }
func (*model) State() string    { return "" }

// Check has two invariants: a task that has ended starts no pod, and a task that has succeeded has run.
func (m *model) Check(ctx context.Context, objects client.Reader) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	var tasks v1alpha1.EtcdCopyBackupsTaskList
	if err := objects.List(ctx, &tasks); err != nil {
		return err
	}

	for _, checked := range tasks.Items {
		started := m.podsOf(checked.UID)
		if atEnd, hadEnded := m.podsAtEnd[checked.UID]; hadEnded && started > atEnd {
			return fmt.Errorf("task %s has run again after its end", checked.Name)
		}

		hasEnded, hasSucceeded := resultOf(&checked)
		hasRun := started > 0 || checked.Labels[finishedElsewhereLabel] != ""

		if hasSucceeded && !hasRun {
			return fmt.Errorf("task %s has succeeded without running", checked.Name)
		}

		if hasEnded {
			m.podsAtEnd[checked.UID] = started
		}
	}

	return nil
}

func (m *model) podsOf(taskUID types.UID) int {
	count := 0

	for _, owner := range m.taskByPod {
		if owner == taskUID {
			count++
		}
	}

	return count
}

// resultOf reads the end of a task from its annotation, which is written first, or else from its status.
func resultOf(checked *task) (hasEnded, hasSucceeded bool) {
	var recorded struct {
		Succeeded bool   `json:"succeeded"`
		Of        string `json:"of"`
	}

	err := json.Unmarshal([]byte(checked.Annotations["etcd.quartet.dev/copy-ended"]), &recorded)
	if err == nil && recorded.Of == fingerprint(checked) {
		return true, recorded.Succeeded
	}

	if meta.IsStatusConditionTrue(checked.GetConditions(), "Succeeded") {
		return true, true
	}

	return meta.IsStatusConditionTrue(checked.GetConditions(), "Failed"), false
}

// fingerprint is the stored format that ties an annotation to one task.
func fingerprint(checked *task) string {
	hash := sha256.New()

	for _, spec := range []v1alpha1.StoreSpec{checked.Spec.SourceStore, checked.Spec.TargetStore} {
		fmt.Fprintf(hash, "%s\n%s\n%s\n%s\n",
			ptr.Deref(spec.Provider, ""), ptr.Deref(spec.EndpointOverride, ""), ptr.Deref(spec.Container, ""), spec.Prefix)
	}

	fmt.Fprint(hash, checked.Name)

	return hex.EncodeToString(hash.Sum(nil)[:8])
}
