package restore

import (
	"math"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// plan is a full snapshot, and the steps that are applied to it.
type plan struct {
	base  format.File
	steps []step
	// reached is the revision after the last step. It is zero if there is no usable base.
	reached int64
}

// step brings the database to the revision until.
type step struct {
	until int64
	// isBump means that the step raises the revision without any events, as an earlier restore did.
	isBump bool
	// delta holds the step's events, unless it is a bump.
	delta format.File
}

func (p plan) deltas() []format.File {
	var deltas []format.File

	for _, step := range p.steps {
		if !step.isBump {
			deltas = append(deltas, step.delta)
		}
	}

	return deltas
}

// size returns the number of bytes that the plan downloads.
func (p plan) size() int64 {
	size := p.base.Size
	for _, step := range p.steps {
		size += step.delta.Size
	}

	return size
}

// choosePlan returns the plan that reaches the goal from the newest possible full snapshot. If there is none, it
// may return a plan that falls short, provided that its base has not been opened yet: a full snapshot may hold a
// later revision than its name says.
func (in *inventory) choosePlan(goal goal) (plan, error) {
	furthest := in.furthestPlan(goal)
	if furthest.reached >= goal.revision {
		return furthest, nil
	}

	hasBase := furthest.reached > 0
	_, baseWasOpened := in.openedRevisions[furthest.base.Key()]

	if hasBase && !baseWasOpened {
		return furthest, nil
	}

	return plan{}, in.explainUnreachable(goal, furthest)
}

// furthestPlan returns the plan that gets closest to the goal. Of equal plans, it returns the one with the
// newest base.
func (in *inventory) furthestPlan(goal goal) plan {
	var furthest plan

	for _, full := range slices.Backward(in.fulls) {
		if furthest.reached >= goal.revision {
			break
		}

		if !goal.acceptsBase(full, in.revisionOf(full)) {
			continue
		}

		candidate := in.planFrom(full, goal)
		if candidate.reached > furthest.reached {
			furthest = candidate
		}
	}

	return furthest
}

// planFrom returns the plan that starts at base, and ends at the goal or at the first missing revision.
func (in *inventory) planFrom(base format.File, goal goal) plan {
	result := plan{base: base, reached: in.revisionOf(base)}

	for result.reached < goal.revision {
		next, found := in.nextStep(result.reached, goal)
		if !found {
			break
		}

		result.steps = append(result.steps, next)
		result.reached = next.until
	}

	return result
}

func (in *inventory) nextStep(reached int64, goal goal) (step, bool) {
	index := goal.lineage.Find(reached)
	endOfSpan := goal.lineage[index].Last

	// An earlier restore kept this revision, and bumped it to the start of the next span.
	if reached == endOfSpan {
		return step{isBump: true, until: goal.lineage[index+1].First}, true
	}

	delta, found := in.deltaWith(reached + 1)
	if !found {
		return step{}, false
	}

	return step{delta: delta, until: min(delta.Last, endOfSpan, goal.revision)}, true
}

// Restorable returns the ranges of revisions that can be restored. It goes only by the names of files, and so
// does not notice damage.
func Restorable(catalog format.Catalog) []format.Span {
	files := newInventory(catalog)
	unlimited := goal{revision: math.MaxInt64, lineage: format.Lineage{{Last: math.MaxInt64}}}

	var spans []format.Span

	for _, full := range files.fulls {
		last := len(spans) - 1

		followsAGap := len(spans) == 0 || full.Last > spans[last].Last+1
		if followsAGap {
			reached := files.planFrom(full, unlimited).reached
			spans = append(spans, format.Span{First: full.Last, Last: reached})

			continue
		}

		extendsLastSpan := full.Last > spans[last].Last
		if extendsLastSpan {
			spans[last].Last = files.planFrom(full, unlimited).reached
		}
	}

	return spans
}
