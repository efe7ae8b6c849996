package component

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/internal/children"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// run is one walk through the registry, over one observed state.
type run[S any] struct {
	*Pass
	state S
	// observed is false if there is no state.
	observed bool
	kinds    map[string][]children.Kind
	report   Report
	rendered sets.Set[children.ID]
}

// forward runs every step, then prunes. It stops early when the state is known to be out of date.
func (r *run[S]) forward(ctx context.Context, registry Registry[S]) {
	for _, step := range registry {
		result := step.run(ctx, r)
		result.Name, _ = step.header()
		r.report.Steps = append(r.report.Steps, result)
		if r.recorded || isStale(result.Err) {
			return
		}
	}

	// Pruning comes last, so that a child which moved to a later component is not deleted on the way.
	for i, step := range registry {
		if component, ok := step.(Component[S]); ok && r.report.Steps[i].applied {
			result := &r.report.Steps[i]
			pruned, err := component.prune(ctx, r)
			result.Outcome = outcome.Worst(result.Outcome, pruned)
			result.Err = err
		}
	}
}

// backward tears the steps down in reverse, as far as the first that is not done.
func (r *run[S]) backward(ctx context.Context, registry Registry[S]) {
	for _, step := range slices.Backward(registry) {
		var result StepResult
		result.Name, _ = step.header()
		result.Outcome, result.Err = step.teardown(ctx, r)
		r.report.Steps = append(r.report.Steps, result)
		if r.recorded || !result.Done() {
			return
		}
	}
}

// awaited is done once all the named steps are. The flag is whether they have at least all been applied.
func (r *run[S]) awaited(names ...string) (result outcome.Outcome, applied bool) {
	applied = true
	for _, name := range names {
		if step := r.report.Step(name); name != "" && !step.Done() {
			result = outcome.Worst(result, outcome.Waiting(reasonPrerequisite, "waiting for %s", name))
			applied = applied && step.applied
		}
	}

	return result, applied
}

func (a Action[S]) run(ctx context.Context, r *run[S]) (result StepResult) {
	if unapplied, applied := r.awaited(a.After...); !applied {
		return StepResult{Outcome: unapplied}
	}

	result.Outcome, _ = r.awaited(a.Needs...)
	if result.Done() {
		result.Outcome, result.Err = a.Run(ctx, r.Pass, r.state)
	}

	return result
}

func (a Action[S]) teardown(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	if a.Teardown == nil {
		return outcome.Done(), nil
	}

	return a.Teardown(ctx, r.Pass, r.state)
}

func (c Component[S]) run(ctx context.Context, r *run[S]) StepResult {
	var limits children.Limits
	var mayEdit bool
	limits.Create, mayEdit = r.awaited(c.Needs...)
	if !mayEdit {
		return StepResult{Outcome: limits.Create}
	}

	limits.Shrink, _ = r.awaited(c.HeldBy)

	rendered, err := c.children(r.owner, r.kinds, r.state)
	if err != nil {
		return StepResult{Err: err}
	}

	var result StepResult
	var live []client.Object
	for _, child := range rendered {
		r.rendered.Insert(child.ID())

		applied, err := r.store.Apply(ctx, r.owner, child, limits)
		if isStale(err) {
			return StepResult{Err: err}
		}

		result.Outcome = outcome.Worst(result.Outcome, applied.Outcome)
		result.Err = errors.Join(result.Err, err)

		if applied.Live != nil {
			live = append(live, applied.Live)
		}
	}

	result.live = live
	result.applied = result.Err == nil && len(live) == len(rendered)

	if result.applied && c.Ready != nil {
		result.Outcome = outcome.Worst(result.Outcome, c.Ready(r.state, live))
	}

	return result
}

func (c Component[S]) children(
	owner children.Owner, kinds map[string][]children.Kind, state S,
) ([]children.Child, error) {
	rendered, err := c.Render(state)
	if err != nil {
		return nil, err
	}

	result := make([]children.Child, len(rendered))
	for i, object := range rendered {
		result[i], err = children.New(owner, c.Name, kinds[c.Name], object)
		if err != nil {
			return nil, err
		}
	}

	return result, nil
}

func (c Component[S]) prune(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	leftovers, err := r.store.Leftovers(ctx, r.Client, r.owner, c.Name, r.kinds[c.Name], r.rendered)
	if err != nil || len(leftovers) == 0 {
		return outcome.Done(), err
	}

	if held, _ := r.awaited(append([]string{c.HeldBy}, c.Needs...)...); !held.Done() {
		return held, nil
	}

	return r.store.Prune(ctx, r.owner, leftovers)
}

// teardown lists live, because a child that the cache has not seen yet would be left behind for good.
func (c Component[S]) teardown(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	// With --cascade=orphan, the garbage collector is about to release the children.
	if slices.Contains(r.owner.GetFinalizers(), metav1.FinalizerOrphanDependents) {
		return outcome.Done(), nil
	}

	leftovers, err := r.store.Leftovers(ctx, r.Live, r.owner, c.Name, r.kinds[c.Name], nil)
	if err != nil {
		return outcome.Outcome{}, err
	}

	return r.store.Prune(ctx, r.owner, leftovers)
}

func isStale(err error) bool { return errors.Is(err, errStale) || apierrors.IsConflict(err) }
