package component

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// observeStep is the name under which a failure to observe is reported.
	observeStep = "observe"
	// podsStep is the name under which a pod that cannot start is reported.
	podsStep = "pod-start"

	reasonPrerequisite = "WaitingForPrerequisite"
	reasonFailed       = "Failed"

	recheckWaitingAfter = 10 * time.Second
	// What blocks a step may be an object that no watch covers, so a blocked step is tried again too.
	recheckBlockedAfter = 30 * time.Second
)

// Report is how a pass went.
type Report struct {
	// Steps are in the order run. A suspended resource has none, and a deleted one those torn down so far.
	Steps     []StepResult
	Suspended bool
	Deleting  bool
	Now       time.Time

	// lacksPods is true while a workload has fewer running pods than it should. No watch reports the cause, so
	// the resource is looked at again on a timer.
	lacksPods bool
}

// StepResult is how one step went. If Err is set, the outcome means nothing.
type StepResult struct {
	Name    string
	Outcome outcome.Outcome
	Err     error

	// applied is true for a component whose children have all been applied, ready or not.
	applied bool
	// live are a component's children, as far as they have been applied.
	live []client.Object
	// since is when a step that is waiting or failing last made progress.
	since time.Time
	// overdue is true once the step has made no progress for longer than its Outcome.Patience.
	overdue bool
}

// Done reports whether the step neither failed nor has anything left to do.
func (s StepResult) Done() bool { return s.Err == nil && s.Outcome.Done() }

// summary returns the outcome to show. A failure counts as waiting, since it is retried.
func (s StepResult) summary() outcome.Outcome {
	if s.Err != nil {
		return outcome.Waiting(reasonFailed, "%v", s.Err).Within(patienceWith(s.Err))
	}

	return s.Outcome
}

// Step returns the result of the named step. One that did not run is waiting.
func (r Report) Step(name string) StepResult {
	for _, step := range r.Steps {
		if step.Name == name {
			return step
		}
	}

	return StepResult{Name: name, Outcome: outcome.Waiting("NotRun", "%s did not run", name)}
}

// Err joins the failures of all steps.
func (r Report) Err() error {
	var failures []error
	for _, step := range r.Steps {
		if step.Err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", step.Name, step.Err))
		}
	}

	return errors.Join(failures...)
}

// Outcome returns the outcome of the step that a user most needs to know about. That is the first step that is, in
// this order: blocked; overdue, which counts as blocked; failed; waiting for something outside the registry; waiting
// for another step.
func (r Report) Outcome() outcome.Outcome {
	var blocked, overdue, failed, waiting, held outcome.Outcome

	for _, step := range r.Steps {
		result := step.summary()
		switch {
		case result.Blocked():
			blocked = outcome.Worst(blocked, result)
		case step.overdue:
			overdue = outcome.Worst(overdue, asOverdue(result))
		case step.Err != nil:
			failed = outcome.Worst(failed, result)
		case result.Reason == reasonPrerequisite:
			held = outcome.Worst(held, result)
		default:
			waiting = outcome.Worst(waiting, result)
		}
	}

	return outcome.Worst(blocked, overdue, failed, waiting, held)
}

// nextPass returns the time until the next pass, should no watch start one sooner. Zero means never.
func (r Report) nextPass(syncPeriod time.Duration) time.Duration {
	var delays []time.Duration

	if syncPeriod > 0 {
		delays = append(delays, syncPeriod)
	}

	if r.lacksPods {
		delays = append(delays, recheckWaitingAfter)
	}

	for _, step := range r.Steps {
		if !step.Done() {
			delays = append(delays, step.recheckAfter())
		}
	}

	if len(delays) == 0 {
		return 0
	}

	return slices.Min(delays)
}

func (s StepResult) recheckAfter() time.Duration {
	if s.Outcome.RetryAfter != 0 {
		return s.Outcome.RetryAfter
	}

	if s.Outcome.Blocked() {
		return recheckBlockedAfter
	}

	return recheckWaitingAfter
}
