package component

import (
	"context"
	"reflect"
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// retryDisagreementAfter gives the cache and the pollers time to catch up with a fresh look.
const retryDisagreementAfter = 500 * time.Millisecond

// Guarded takes a step that must never rest on a stale read. Its Run method is an Action's Run or Teardown:
//
//  1. Decide on the observed state. If no step is due, that is all, so a resource at rest costs no request.
//  2. Refresh the state from the API server and the outside system.
//  3. Decide again. Unless both decisions call for the same step, nothing is done in this pass.
//  4. Confirm that the resource and its records have not changed.
//  5. Act.
type Guarded[S, Step any] struct {
	// Decide must use no client, clock or randomness.
	Decide func(S) outcome.Decision[Step]
	// Refresh returns the state with all that Decide depends on read anew, through Pass.Live and Poller.Refresh.
	Refresh func(context.Context, *Pass, S) (S, error)
	// Act is given the refreshed state and the decision on it, whose Step is never nil.
	Act func(context.Context, *Pass, S, outcome.Decision[Step]) (outcome.Outcome, error)
	// Same reports whether two steps agree. Without it they must be deeply equal. Set it where a step carries
	// figures that move from one look to the next.
	Same func(observed, fresh Step) bool
	// TrustFresh makes the second decision count, whatever the first was, even if it has no step. Set it where only
	// Refresh reads a part of the state, so that the two decisions may never agree.
	TrustFresh bool
}

// Run takes at most one step.
func (g Guarded[S, Step]) Run(ctx context.Context, pass *Pass, state S) (outcome.Outcome, error) {
	observed := g.Decide(state)
	if observed.Step == nil {
		return observed.Outcome, nil
	}

	freshState, err := g.Refresh(ctx, pass, state)
	if err != nil {
		return outcome.Outcome{}, err
	}

	fresh := g.Decide(freshState)
	if !g.TrustFresh && !g.agree(observed.Step, fresh.Step) {
		return retrySoon(observed.Outcome), nil
	}

	if fresh.Step == nil {
		return fresh.Outcome, nil
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	return g.Act(ctx, pass, freshState, fresh)
}

func (g Guarded[S, Step]) agree(observed, fresh *Step) bool {
	if fresh == nil {
		return false
	}

	if g.Same != nil {
		return g.Same(*observed, *fresh)
	}

	return reflect.DeepEqual(*observed, *fresh)
}

// retrySoon returns an outcome that is not done, so that steps which need this one wait.
func retrySoon(observed outcome.Outcome) outcome.Outcome {
	if observed.Done() {
		observed = outcome.Waiting("Rechecking",
			"the state changed just before a step, so the operator is looking again")
	}

	return observed.After(retryDisagreementAfter)
}
