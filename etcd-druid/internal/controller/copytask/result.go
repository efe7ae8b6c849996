package copytask

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// resultRecord is an annotation of the task. It outlasts both the Job and the task's status.
var resultRecord = component.Record[Result]{Key: "etcd.quartet.dev/copy-ended"}

// fingerprintBytes is how much of the hash a fingerprint keeps.
const fingerprintBytes = 8

// Result is how a task has ended.
type Result struct {
	Succeeded bool   `json:"succeeded"`
	Message   string `json:"message"`
	// Fingerprint ties the result to one copy, so that a new task made from this one's manifest still runs.
	Fingerprint string `json:"of"`
	// HeldBySidecar is true if a sidecar keeps the Job from ending, so that the Job has to be deleted.
	HeldBySidecar bool `json:"outlived,omitempty"`
}

// fingerprint returns a hash of the task's name and stores. If its inputs ever changed, every finished copy would run
// again. So it lists the fields one by one, and a field that a later release adds changes nothing.
func fingerprint(task *v1alpha1.EtcdCopyBackupsTask) string {
	var inputs []string

	for _, spec := range []v1alpha1.StoreSpec{task.Spec.SourceStore, task.Spec.TargetStore} {
		inputs = append(inputs,
			string(ptr.Deref(spec.Provider, "")),
			ptr.Deref(spec.EndpointOverride, ""),
			ptr.Deref(spec.Container, ""),
			spec.Prefix,
		)
	}

	inputs = append(inputs, task.Name)
	sum := sha256.Sum256([]byte(strings.Join(inputs, "\n")))

	return hex.EncodeToString(sum[:fingerprintBytes])
}

// recordedResult returns nil if the annotation is missing, damaged, or about another copy.
func recordedResult(task *v1alpha1.EtcdCopyBackupsTask) *Result {
	result, _ := resultRecord.Read(task, task.Annotations)
	if result == nil || result.Fingerprint != fingerprint(task) {
		return nil
	}

	return result
}

// knownResult returns the recorded result, or else the one in the status. A task that Gardener's operator ran has
// only its status.
func knownResult(task *v1alpha1.EtcdCopyBackupsTask) *Result {
	if result := recordedResult(task); result != nil {
		return result
	}

	if succeeded := trueCondition(task, v1alpha1.EtcdCopyBackupsTaskSucceeded); succeeded != nil {
		return &Result{Succeeded: true, Message: succeeded.Message}
	}

	if failed := trueCondition(task, v1alpha1.EtcdCopyBackupsTaskFailed); failed != nil {
		return &Result{Message: failed.Message}
	}

	return nil
}

// trueCondition returns nil unless the task has that condition with the status True.
func trueCondition(task *v1alpha1.EtcdCopyBackupsTask, conditionType string) *metav1.Condition {
	condition := meta.FindStatusCondition(task.GetConditions(), conditionType)
	if condition == nil || condition.Status != metav1.ConditionTrue {
		return nil
	}

	return condition
}

func recordResult(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if recordedResult(state.Task) != nil {
		return outcome.Done(), nil
	}

	result, err := resultToRecord(ctx, pass.Live, state)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if result == nil {
		return outcome.Done(), nil
	}

	recorded := *result
	recorded.Fingerprint = fingerprint(state.Task)

	if err := pass.Record(ctx, resultRecord.Entry(state.Task, recorded)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// resultToRecord returns nil until the task has ended.
func resultToRecord(ctx context.Context, live client.Reader, state State) (*Result, error) {
	if state.Result != nil {
		return state.Result, nil
	}

	if state.Job == nil || resultOf(state.Run) == nil {
		return nil, nil
	}

	// The cache may show the end of the Job before it has the pod's termination message.
	run, err := readRun(ctx, live, state.Job)
	if err != nil {
		return nil, err
	}

	return resultOf(run), nil
}

// resultOf returns nil while the copy runs, or may be tried again.
func resultOf(run jobrun.Run) *Result {
	final := jobrun.FinalCondition(run.Job)

	switch {
	case final == nil && run.SuccessHeldBySidecar() != nil:
		return &Result{Succeeded: true, Message: successMessage(run), HeldBySidecar: true}
	case final == nil:
		return nil
	case final.Type == batchv1.JobComplete || run.HasSucceeded():
		return &Result{Succeeded: true, Message: successMessage(run)}
	default:
		return &Result{Message: failureMessage(run, final)}
	}
}

func successMessage(run jobrun.Run) string {
	if message := run.SuccessMessage(); message != "" {
		return message
	}

	return "the backups have been copied"
}

func failureMessage(run jobrun.Run, final *batchv1.JobCondition) string {
	if message := run.FailureMessage(); message != "" {
		return message
	}

	if final.Message != "" {
		return final.Message
	}

	return "the Job has failed"
}
