package etcdbackup

import (
	"context"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/etcd-druid/internal/operator/jobrun"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

// cachedRun returns the Job with its pods from the cache. The cache has only the agent's pods, not the user's.
func (s State) cachedRun(job *batchv1.Job) jobrun.Run {
	return jobrun.New(job, s.Pods, agentContainer)
}

// checkRuns reports the worst of three things: a refused pod, a failed run, and a schedule that is overdue.
func checkRuns(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	runsProblem := outcome.Worst(latestResult(state).problem, checkOverdue(state))
	if len(state.Jobs) == 0 {
		return runsProblem, nil
	}

	newest := &state.Jobs[len(state.Jobs)-1]

	refusal, err := checkPodRefused(ctx, pass.Live, state, newest)
	if err != nil {
		return outcome.Outcome{}, err
	}

	// An edit may have removed the cause. A Job that cannot start would keep the new spec from being tried until
	// its deadline.
	cannotStart := !refusal.Done() || !state.cachedRun(newest).StartProblem().Done()

	if cannotStart && isOfEarlierSpec(state, newest) {
		if err := pass.Delete(ctx, newest); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Waiting(jobrun.ReasonPending,
			"deleting Job %s, which cannot start and was created from an earlier spec", newest.Name), nil
	}

	return outcome.Worst(refusal, runsProblem), nil
}

// isOfEarlierSpec reports whether the Job was created before the latest change to the agent's pod. It is false for
// a user's Job, and for one that has ended.
func isOfEarlierSpec(state State, job *batchv1.Job) bool {
	if !state.usesAgent() || jobrun.FinalCondition(job) != nil {
		return false
	}

	return job.Annotations[revisionAnnotation] != revisionOf(agentPod(state))
}

// checkPodRefused reads the Job's events to learn whether admission refuses its pod. The library explains only the
// Jobs that the CronJob lists as active, and so not one that was started by hand or has reached its deadline.
func checkPodRefused(ctx context.Context, live client.Reader, state State, job *batchv1.Job) (outcome.Outcome, error) {
	hasHadPods := job.Status.Active+job.Status.Succeeded+job.Status.Failed > 0
	isSuperseded := state.RecordedSuccess.covers(job) || job.CreationTimestamp.Before(state.lastSuccessTime())

	if hasHadPods || isSuperseded {
		return outcome.Done(), nil
	}

	events, err := pods.EventsOf(ctx, live, job)
	if err != nil {
		return outcome.Outcome{}, err
	}

	refusal := pods.Refusal(events)
	if refusal == "" {
		return outcome.Done(), nil
	}

	return outcome.Blocked(pods.ReasonRefused,
		"Job %s cannot create a pod: %s. Remove the cause, or adapt the EtcdBackup's spec",
		job.Name, strings.TrimSuffix(refusal, ".")), nil
}
