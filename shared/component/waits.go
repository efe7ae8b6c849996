package component

import (
	"cmp"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
	"github.com/quartet-operators/quartet/shared/progress"
)

const (
	patienceWithFailures = 5 * time.Minute
	// A refusal may come from an RBAC rule or a quota that has not taken effect yet.
	patienceWithRefusals = 30 * time.Second
	// longestStartingOver is how long passes may end early before the status says so.
	longestStartingOver = 5 * time.Minute
	// mostMessages bounds what is remembered of one wait.
	mostMessages = 32
)

// history is what a reconciler remembers of one resource. The work queue gives a resource to one
// worker at a time, so it needs no lock.
type history struct {
	// messages are those that each waiting step has had. A message that comes back does not count as progress.
	messages map[string]sets.Set[string]
	// startingOver runs while every pass ends early.
	startingOver stopwatch
	// lackingPods runs while a workload lacks pods.
	lackingPods stopwatch
	// sampled are the pollers that the last observation read.
	sampled sets.Set[Poller]
}

func (r *Reconciler[R, S]) historyOf(resource client.Object) *history {
	stored, _ := r.histories.LoadOrStore(client.ObjectKeyFromObject(resource), &history{})

	return stored.(*history)
}

// mayStartOverSilently is true of a pass that has ended early, unless every pass has done so for too long.
func (h *history) mayStartOverSilently(endedEarly bool, now time.Time) bool {
	endingEarlyFor := h.startingOver.update(endedEarly, now)

	return endedEarly && endingEarlyFor < longestStartingOver
}

// stopwatch measures for how long something has been true without a break.
type stopwatch struct {
	since time.Time
}

func (s *stopwatch) update(isTrue bool, now time.Time) time.Duration {
	if !isTrue {
		s.since = time.Time{}
		return 0
	}

	if s.since.IsZero() {
		s.since = now
	}

	return now.Sub(s.since)
}

// timeWaits marks the steps that have made no progress for longer than their patience.
func (r *Reconciler[R, S]) timeWaits(result *run[S]) {
	previous := progress.Of(result.owner.Object).PendingSteps

	r.historyOf(result.owner).markOverdue(result.report.Steps, previous, r.clients.Clock())
}

func (h *history) markOverdue(steps []StepResult, previous []metav1.Condition, now time.Time) {
	messages := map[string]sets.Set[string]{}

	for i := range steps {
		step := &steps[i]
		result := step.summary()

		// A step that waits for another is explained by that one.
		if result.State != outcome.IsWaiting || result.Reason == reasonPrerequisite {
			continue
		}

		seen := h.messages[step.Name]
		if seen == nil || seen.Len() > mostMessages {
			seen = sets.New[string]()
		}

		mark := progressMark(result.Reason, result.Message)
		step.since = now

		if before := meta.FindStatusCondition(previous, step.Name); before != nil {
			seen.Insert(progressMark(before.Reason, before.Message))

			if seen.Has(mark) {
				step.since = before.LastTransitionTime.Time
			}
		}

		step.overdue = now.Sub(step.since) > patienceOf(result)
		messages[step.Name] = seen
	}

	h.messages = messages
}

// progressMark returns a text that changes only when a wait makes progress. One failure after another is no
// progress, whatever their messages say.
func progressMark(reason, message string) string {
	if reason == reasonFailed {
		return reason
	}

	// The kubelet names a new sandbox with each attempt, so only another pod is progress.
	if reason == pods.ReasonNotRunning {
		message, _, _ = strings.Cut(message, ": ")
	}

	return reason + ": " + truncate(message, longestMessage)
}

func patienceOf(wait outcome.Outcome) time.Duration {
	return cmp.Or(wait.Patience, outcome.DefaultPatience)
}

// patienceWith returns how long a step may fail with this error. That is short if the API server has understood
// the request and refused it.
func patienceWith(err error) time.Duration {
	isRefused := apierrors.IsForbidden(err) ||
		apierrors.IsInvalid(err) ||
		apierrors.IsBadRequest(err) ||
		apierrors.IsRequestEntityTooLargeError(err)
	if isRefused {
		return patienceWithRefusals
	}

	return patienceWithFailures
}

func asOverdue(wait outcome.Outcome) outcome.Outcome {
	return outcome.Blocked(wait.Reason, "%s. There has been no progress for over %s; the operator keeps trying",
		strings.TrimSuffix(wait.Message, "."), duration.HumanDuration(patienceOf(wait)))
}
