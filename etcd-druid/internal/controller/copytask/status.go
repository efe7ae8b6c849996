package copytask

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	reasonCopied   = "Copied"
	reasonFailed   = "CopyFailed"
	reasonCopying  = "Copying"
	reasonRetrying = "Retrying"

	// patienceWithCopy is for a store of many large snapshots. The Job reports nothing until it ends.
	patienceWithCopy = 6 * time.Hour
	// patienceWithMigration is for a final snapshot, which a person has to ask for.
	patienceWithMigration = 7 * 24 * time.Hour
)

func awaitCopy(_ context.Context, _ *component.Pass, s State) (outcome.Outcome, error) {
	return progress(s), nil
}

func progress(s State) outcome.Outcome {
	job := jobName(s.Task)
	switch {
	case s.Ending != nil && s.Ending.Succeeded:
		return outcome.Done()
	case s.Ending != nil:
		return outcome.Blocked(reasonFailed, "%s. To try again, delete the task and create it anew", s.Ending.Message)
	case len(s.Run.Pods) == 0:
		return outcome.Waiting(jobrun.ReasonPending, "Job %s has no pod yet", job)
	}

	if obstacle := s.Run.StartProblem(); !obstacle.Done() {
		return obstacle
	}

	newest := &s.Run.Pods[len(s.Run.Pods)-1]
	if newest.Status.Phase == corev1.PodPending {
		return outcome.Waiting(jobrun.ReasonPending, "the pod of Job %s is starting", job)
	}

	wait := ptr.Deref(s.Task.Spec.WaitForFinalSnapshot, v1alpha1.WaitForFinalSnapshotSpec{})
	patience := patienceWith(wait)

	if failure := s.Run.FailureMessage(); failure != "" {
		return outcome.Waiting(reasonRetrying, "Job %s is trying again after this: %s", job, failure).Within(patience)
	}

	if wait.Enabled {
		return outcome.Waiting(reasonCopying,
			"Job %s is waiting for the final snapshot, or copying", job).Within(patience)
	}

	return outcome.Waiting(reasonCopying, "Job %s is copying", job).Within(patience)
}

func patienceWith(wait v1alpha1.WaitForFinalSnapshotSpec) time.Duration {
	if !wait.Enabled {
		return patienceWithCopy
	}

	if wait.Timeout == nil || wait.Timeout.Duration == 0 {
		return patienceWithMigration
	}

	// The sum overflows for a timeout of centuries.
	return max(wait.Timeout.Duration, wait.Timeout.Duration+patienceWithCopy)
}

func writeStatus(task *v1alpha1.EtcdCopyBackupsTask, s State, report component.Report) []metav1.Condition {
	now := report.Outcome()
	reason := cmp.Or(now.Reason, "Deleting")
	message := now.Message
	lastError := s.Run.FailureMessage()
	var succeeded, failed bool
	switch {
	case s.Ending != nil && s.Ending.Succeeded:
		succeeded = true
		reason = reasonCopied
		message = s.Ending.Message
	case s.Ending != nil:
		failed = true
		reason = reasonFailed
		message = s.Ending.Message
		lastError = s.Ending.Message
	case now.Blocked() || report.Err() != nil:
		lastError = now.Message
	}

	task.Status.LastError = nil
	if lastError != "" {
		task.Status.LastError = &lastError
	}

	return []metav1.Condition{
		component.Condition(v1alpha1.EtcdCopyBackupsTaskSucceeded, succeeded, reason, message),
		component.Condition(v1alpha1.EtcdCopyBackupsTaskFailed, failed, reason, message),
	}
}
