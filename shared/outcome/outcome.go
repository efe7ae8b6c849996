// Package outcome says how far a step got. It has no dependencies, so pure decisions can return one.
//
// An error means only that something failed. Not being finished yet, and needing a person, are outcomes.
package outcome

import (
	"fmt"
	"time"
)

// State orders outcomes from best to worst.
type State int

const (
	// IsDone means that there is nothing left to do.
	IsDone State = iota
	// IsWaiting means that the step will get further without help.
	IsWaiting
	// IsBlocked means that the step will get no further until a person acts.
	IsBlocked
)

// Outcome is the result of one step. The zero value is Done.
type Outcome struct {
	State State
	// Reason is one CamelCase word that stays the same between releases.
	Reason string
	// Message is shown to users. It must hold no secret, and nothing that changes on every pass.
	Message string
	// RetryAfter asks for another pass sooner than usual, when no watch will announce the progress.
	RetryAfter time.Duration
	// Patience is how long a wait may last before the resource is reported as stalled. Zero means
	// DefaultPatience. A message that the wait has not had before counts as progress, and starts the time again.
	Patience time.Duration
}

// DefaultPatience leaves time for a new node, an image pull and a slow start.
const DefaultPatience = 15 * time.Minute

// Done reports that there is nothing left to do.
func Done() Outcome { return Outcome{} }

// Waiting reports what the step is waiting for.
func Waiting(reason, format string, args ...any) Outcome {
	return Outcome{State: IsWaiting, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Blocked reports what is wrong and what a person should do about it.
func Blocked(reason, format string, args ...any) Outcome {
	return Outcome{State: IsBlocked, Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Done reports whether there is nothing left to do.
func (o Outcome) Done() bool { return o.State == IsDone }

// Blocked reports whether a person has to act.
func (o Outcome) Blocked() bool { return o.State == IsBlocked }

// After returns the outcome with RetryAfter set.
func (o Outcome) After(delay time.Duration) Outcome {
	o.RetryAfter = delay
	return o
}

// Within returns the outcome with Patience set.
func (o Outcome) Within(patience time.Duration) Outcome {
	o.Patience = patience
	return o
}

// Worst returns the outcome that is furthest from done, and the first of equals.
func Worst(outcomes ...Outcome) Outcome {
	var worst Outcome
	for _, o := range outcomes {
		if o.State > worst.State {
			worst = o
		}
	}

	return worst
}

// Decision is what a pure function has decided about a state: the next step, if one is due, and how things stand
// until it has been taken.
type Decision[Step any] struct {
	// Step is nil if there is nothing to do now.
	Step *Step
	Outcome
}
