package component

import (
	"cmp"
	"strings"
	"time"

	"github.com/quartet-operators/quartet/shared/progress"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pods"
)

const (
	patienceWithFailures = 5 * time.Minute
	// A refusal may come from a right or a quota that is just being set up.
	patienceWithRefusals = 30 * time.Second
	// longestStartingOver is how long passes may end early without a word in the status.
	longestStartingOver = 5 * time.Minute
	// mostMessages bounds what is remembered of one wait.
	mostMessages = 32
)

// history is what a reconciler remembers of one resource. The work queue gives a resource to one
// worker at a time, so it needs no lock.
type history struct {
	// messages are those that each waiting step has had, so that going round in circles is not taken for progress.
	messages map[string]sets.Set[string]
	// startingOver is since when every pass has ended early.
	startingOver time.Time
	// lackingPods is since when a workload has lacked pods.
	lackingPods time.Time
	// sampled are the pollers that the last observation read.
	sampled sets.Set[Poller]
}

func (r *Reconciler[R, S]) historyOf(resource client.Object) *history {
	stored, _ := r.histories.LoadOrStore(client.ObjectKeyFromObject(resource), &history{})

	return stored.(*history)
}

// isStartingOver is true of a pass that has ended early, unless all have for too long.
func (h *history) isStartingOver(endedEarly bool, now time.Time) bool {
	return lasting(&h.startingOver, endedEarly, now) < longestStartingOver && endedEarly
}

// lasting keeps the start of a state up to date, and returns for how long the state has held.
func lasting(since *time.Time, holds bool, now time.Time) time.Duration {
	if !holds {
		*since = time.Time{}
		return 0
	}

	if since.IsZero() {
		*since = now
	}

	return now.Sub(*since)
}

// timeWaits marks the steps that have made no progress for longer than their patience.
func (r *Reconciler[R, S]) timeWaits(walk *run[S]) {
	previous := progress.Of(walk.owner.Object).PendingSteps

	r.historyOf(walk.owner).time(walk.report.Steps, previous, r.clients.Clock())
}

func (h *history) time(steps []StepResult, previous []metav1.Condition, now time.Time) {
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

		words := wordsOf(result.Reason, result.Message)
		step.since = now

		if before := meta.FindStatusCondition(previous, step.Name); before != nil {
			seen.Insert(wordsOf(before.Reason, before.Message))

			if seen.Has(words) {
				step.since = before.LastTransitionTime.Time
			}
		}

		step.overdue = now.Sub(step.since) > patienceOf(result)
		messages[step.Name] = seen
	}

	h.messages = messages
}

// wordsOf tells one state of a wait from another. One failure after another is no progress, whatever they say.
func wordsOf(reason, message string) string {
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

// patienceWith is short if the API server has understood the request, and said no.
func patienceWith(err error) time.Duration {
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
		return patienceWithRefusals
	}

	return patienceWithFailures
}

func asOverdue(wait outcome.Outcome) outcome.Outcome {
	return outcome.Blocked(wait.Reason, "%s. There has been no progress for over %s; the operator keeps trying",
		strings.TrimSuffix(wait.Message, "."), duration.HumanDuration(patienceOf(wait)))
}
