package copytask

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// endingAnnotation holds an Ending as JSON. It outlasts both the Job and the task's status.
const endingAnnotation = "etcd.quartet.dev/copy-ended"

// Ending is how a task has ended.
type Ending struct {
	Succeeded bool   `json:"succeeded"`
	Message   string `json:"message"`
	// Of sums up the task's name and stores, so that a new task made from this one's manifest still runs.
	Of string `json:"of"`
	// Outlived is true if a sidecar kept the Job from ending, so that it has to be deleted.
	Outlived bool `json:"outlived,omitempty"`
}

func fingerprint(task *v1alpha1.EtcdCopyBackupsTask) string {
	// Only what says which copy this is, so that a field which a later release adds changes nothing.
	var text []string
	for _, spec := range []v1alpha1.StoreSpec{task.Spec.SourceStore, task.Spec.TargetStore} {
		text = append(text, string(ptr.Deref(spec.Provider, "")), ptr.Deref(spec.EndpointOverride, ""), ptr.Deref(spec.Container, ""), spec.Prefix)
	}

	sum := sha256.Sum256([]byte(strings.Join(append(text, task.Name), "\n")))

	return hex.EncodeToString(sum[:8])
}

func annotatedEnding(task *v1alpha1.EtcdCopyBackupsTask) *Ending {
	var ending Ending
	if json.Unmarshal([]byte(task.Annotations[endingAnnotation]), &ending) != nil || ending.Of != fingerprint(task) {
		return nil
	}

	return &ending
}

// endingOnRecord falls back on the status, which is all that a task has that Gardener's operator ran.
func endingOnRecord(task *v1alpha1.EtcdCopyBackupsTask) *Ending {
	if ending := annotatedEnding(task); ending != nil {
		return ending
	}

	for _, name := range []string{v1alpha1.EtcdCopyBackupsTaskSucceeded, v1alpha1.EtcdCopyBackupsTaskFailed} {
		found := meta.FindStatusCondition(task.GetConditions(), name)
		if found != nil && found.Status == metav1.ConditionTrue {
			return &Ending{Succeeded: name == v1alpha1.EtcdCopyBackupsTaskSucceeded, Message: found.Message}
		}
	}

	return nil
}

func recordEnding(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if annotatedEnding(s.Task) != nil {
		return outcome.Done(), nil
	}

	ending := s.Ending
	if ending == nil && s.Job != nil && endingOf(s.Run) != nil {
		// The cache may have the Job's end, and not yet its pod's last words.
		run, err := readRun(ctx, pass.Live, s.Job)
		if err != nil {
			return outcome.Outcome{}, err
		}

		ending = endingOf(run)
	}

	if ending == nil {
		return outcome.Done(), nil
	}

	recorded := *ending
	recorded.Of = fingerprint(s.Task)

	text, err := json.Marshal(recorded)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.Record(ctx, map[string]string{endingAnnotation: string(text)}); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// endingOf is nil while the copy runs, or may be tried again.
func endingOf(run jobrun.Run) *Ending {
	success := cmp.Or(run.SuccessMessage(), "the backups have been copied")

	end := jobrun.FinalCondition(run.Job)
	switch {
	case end == nil && run.SuccessHeldBySidecar() != nil:
		return &Ending{Succeeded: true, Message: success, Outlived: true}
	case end == nil:
		return nil
	case end.Type == batchv1.JobComplete || run.HasSucceeded():
		return &Ending{Succeeded: true, Message: success}
	default:
		return &Ending{Message: cmp.Or(run.FailureMessage(), end.Message, "the Job has failed")}
	}
}

func stopSidecars(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if err := s.Run.StopFailedPods(ctx, pass.Client); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
