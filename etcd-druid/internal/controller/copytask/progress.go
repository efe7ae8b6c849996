package copytask

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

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

	// copyPatience allows for a store of many large snapshots. The Job reports nothing until it ends.
	copyPatience = 6 * time.Hour
	// finalSnapshotPatience allows for a final snapshot, which a person has to ask for.
	finalSnapshotPatience = 7 * 24 * time.Hour
)

func awaitCopy(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	result := state.Result

	switch {
	case result == nil:
		return progressOfJob(state), nil
	case result.Succeeded:
		return outcome.Done(), nil
	default:
		return outcome.Blocked(reasonFailed,
			"%s. To try again, delete the task and create it again", result.Message), nil
	}
}

func progressOfJob(state State) outcome.Outcome {
	job := jobName(state.Task)
	run := state.Run

	if len(run.Pods) == 0 {
		return outcome.Waiting(jobrun.ReasonPending, "Job %s has no pod yet", job)
	}

	if problem := run.StartProblem(); !problem.Done() {
		return problem
	}

	newest := run.Pods[len(run.Pods)-1]
	if newest.Status.Phase == corev1.PodPending {
		return outcome.Waiting(jobrun.ReasonPending, "the pod of Job %s is starting", job)
	}

	wait := finalSnapshotSettings(state.Task)
	patience := patienceFor(wait)

	if failure := run.FailureMessage(); failure != "" {
		return outcome.Waiting(reasonRetrying, "Job %s is trying again after this: %s", job, failure).Within(patience)
	}

	if wait.Enabled {
		return outcome.Waiting(reasonCopying, "Job %s is waiting for the final snapshot, or copying", job).
			Within(patience)
	}

	return outcome.Waiting(reasonCopying, "Job %s is copying", job).Within(patience)
}

// patienceFor returns how long the Job may run before the task is reported as stalled.
func patienceFor(wait v1alpha1.WaitForFinalSnapshotSpec) time.Duration {
	if !wait.Enabled {
		return copyPatience
	}

	if wait.Timeout == nil || wait.Timeout.Duration == 0 {
		return finalSnapshotPatience
	}

	// The sum overflows for a timeout of centuries.
	timeout := wait.Timeout.Duration

	return max(timeout, timeout+copyPatience)
}
