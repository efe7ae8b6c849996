package etcdbackup_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/convert"
)

// model says when a run is due, and how it ends. The tests of etcd-agent show what a run does.
type model struct {
	mu       sync.Mutex
	isDue    bool
	exitCode int32
	message  string
}

// succeedOnce makes one run due, whose pod succeeds with that termination message.
func (m *model) succeedOnce(message string) { m.runOnce(0, message) }

// failOnce makes one run due, whose pods all fail with that termination message.
func (m *model) failOnce(message string) { m.runOnce(1, message) }

func (m *model) runOnce(exitCode int32, message string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	m.isDue = true
	m.exitCode = exitCode
	m.message = message
}

func (m *model) Due(*batchv1.CronJob) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	wasDue := m.isDue
	m.isDue = false

	return wasDue
}

func (m *model) Exit(*corev1.Pod) (code int32, message string, hasEnded bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	return m.exitCode, m.message, true
}

func (*model) Run(context.Context, *corev1.Pod, client.Reader) (ready bool, waiting string) {
	return true, ""
}

func (*model) Stop(*corev1.Pod) {}
func (*model) Tick() bool       { return false }
func (*model) State() string    { return "" }

// Check has two invariants: the operator writes no inline key into a CronJob, and the agent's runs never overlap.
func (*model) Check(ctx context.Context, objects client.Reader) error {
	var cronJobs batchv1.CronJobList

	err := objects.List(ctx, &cronJobs, client.MatchingLabels{"app.kubernetes.io/managed-by": "etcd-druid"})
	if err != nil {
		return err
	}

	for _, cronJob := range cronJobs.Items {
		text := string(convert.Must[json.RawMessage](cronJob))
		if strings.Contains(text, inlineKey) {
			return errors.New("the CronJob has the key")
		}

		runsAgent := strings.Contains(text, testImage)
		if runsAgent && cronJob.Spec.ConcurrencyPolicy != batchv1.ForbidConcurrent {
			return errors.New("the agent's runs may overlap")
		}
	}

	return nil
}
