package component

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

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
	// rendered are the children of all components so far. Any other child is pruned.
	rendered sets.Set[children.ID]
}

// forward runs every step, then prunes. It stops early when the state is known to be out of date.
func (r *run[S]) forward(ctx context.Context, registry Registry[S]) {
	for _, step := range registry {
		result := step.run(ctx, r)
		result.Name = step.name()
		r.report.Steps = append(r.report.Steps, result)

		if r.recorded || isStale(result.Err) {
			return
		}
	}

	// Pruning comes last, so that a child which moved to a later component is not deleted on the way.
	for i, step := range registry {
		component, isComponent := step.(Component[S])
		result := &r.report.Steps[i]
		if !isComponent || !result.applied {
			continue
		}

		pruned, err := component.prune(ctx, r)
		result.Outcome = outcome.Worst(result.Outcome, pruned)
		result.Err = err
	}
}

// backward tears the steps down in reverse, as far as the first that is not done.
func (r *run[S]) backward(ctx context.Context, registry Registry[S]) {
	for _, step := range slices.Backward(registry) {
		result := StepResult{Name: step.name()}
		result.Outcome, result.Err = step.teardown(ctx, r)
		r.report.Steps = append(r.report.Steps, result)

		if r.recorded || !result.Done() {
			return
		}
	}
}

// waitFor is done if all the named steps are. An empty name is ignored.
func (r *run[S]) waitFor(names ...string) outcome.Outcome {
	for _, name := range names {
		if name != "" && !r.report.Step(name).Done() {
			return outcome.Waiting(reasonPrerequisite, "waiting for %s", name)
		}
	}

	return outcome.Done()
}

// areApplied reports whether each named step is done, or is a component that has been applied and is only unready.
func (r *run[S]) areApplied(names []string) bool {
	for _, name := range names {
		step := r.report.Step(name)
		if !step.Done() && !step.applied {
			return false
		}
	}

	return true
}

func (a Action[S]) run(ctx context.Context, r *run[S]) StepResult {
	if !r.areApplied(a.After) {
		return StepResult{Outcome: r.waitFor(a.After...)}
	}

	if prerequisites := r.waitFor(a.Needs...); !prerequisites.Done() {
		return StepResult{Outcome: prerequisites}
	}

	result, err := a.Run(ctx, r.Pass, r.state)

	return StepResult{Outcome: result, Err: err}
}

func (a Action[S]) teardown(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	if a.Teardown == nil {
		return outcome.Done(), nil
	}

	return a.Teardown(ctx, r.Pass, r.state)
}

func (c Component[S]) run(ctx context.Context, r *run[S]) StepResult {
	if !r.areApplied(c.Needs) {
		return StepResult{Outcome: r.waitFor(c.Needs...)}
	}

	rendered, err := c.children(r.owner, r.kinds, r.state)
	if err != nil {
		return StepResult{Err: err}
	}

	limits := children.Limits{Create: r.waitFor(c.Needs...), Shrink: r.waitFor(c.HeldBy)}

	var result StepResult

	for _, child := range rendered {
		r.rendered.Insert(child.ID())

		applied, err := r.store.Apply(ctx, r.owner, child, limits)
		if isStale(err) {
			return StepResult{Err: err}
		}

		// One child that fails does not keep the others from being applied.
		result.Err = errors.Join(result.Err, err)
		result.Outcome = outcome.Worst(result.Outcome, applied.Outcome)

		if applied.Live != nil {
			result.live = append(result.live, applied.Live)
		}
	}

	result.applied = result.Err == nil && len(result.live) == len(rendered)
	if result.applied && c.Ready != nil {
		result.Outcome = outcome.Worst(result.Outcome, c.Ready(r.state, result.live))
	}

	return result
}

// children renders the component, and marks each object as the owner's.
func (c Component[S]) children(
	owner children.Owner, kinds map[string][]children.Kind, state S,
) ([]children.Child, error) {
	rendered, err := c.Render(state)
	if err != nil {
		return nil, err
	}

	var marked []children.Child

	for _, object := range rendered {
		child, err := children.New(owner, c.Name, kinds[c.Name], object)
		if err != nil {
			return nil, err
		}

		marked = append(marked, child)
	}

	return marked, nil
}

func (c Component[S]) prune(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	leftovers, err := r.store.Leftovers(ctx, r.Client, r.owner, c.Name, r.kinds[c.Name], r.rendered)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if len(leftovers) == 0 {
		return outcome.Done(), nil
	}

	if held := outcome.Worst(r.waitFor(c.HeldBy), r.waitFor(c.Needs...)); !held.Done() {
		return held, nil
	}

	return r.store.Prune(ctx, r.owner, leftovers)
}

func (c Component[S]) teardown(ctx context.Context, r *run[S]) (outcome.Outcome, error) {
	// With --cascade=orphan, the garbage collector is about to release the children.
	if slices.Contains(r.owner.GetFinalizers(), metav1.FinalizerOrphanDependents) {
		return outcome.Done(), nil
	}

	// The list is live, because a child that the cache has not seen yet would be left behind for good.
	leftovers, err := r.store.Leftovers(ctx, r.Live, r.owner, c.Name, r.kinds[c.Name], nil)
	if err != nil {
		return outcome.Outcome{}, err
	}

	return r.store.Prune(ctx, r.owner, leftovers)
}

// isStale reports whether an error means only that the pass has worked from outdated objects.
func isStale(err error) bool {
	return errors.Is(err, errStale) || apierrors.IsConflict(err)
}
