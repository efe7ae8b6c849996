package restore

import (
	"math"
	"slices"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// route is a full snapshot, and the steps that lead on from it.
type route struct {
	base    format.File
	steps   []step
	reached int64
}

// step applies a delta up to a revision or, as an earlier restore did, jumps there.
type step struct {
	delta format.File
	jump  bool
	until int64
}

func (r route) deltas() (files []format.File) {
	for _, step := range r.steps {
		if !step.jump {
			files = append(files, step.delta)
		}
	}

	return files
}

func (r route) size() int64 {
	size := r.base.Size
	for _, step := range r.steps {
		size += step.delta.Size
	}

	return size
}

// choose returns the route that reaches the goal from the newest full snapshot. Failing that, it
// returns one that falls short if its base is still unopened, since that may hold more than its name says.
func (in *inventory) choose(goal goal) (route, error) {
	furthest := in.furthest(goal)
	_, opened := in.held[furthest.base.Key()]
	if furthest.reached >= goal.revision || furthest.reached > 0 && !opened {
		return furthest, nil
	}

	return route{}, in.explain(goal, furthest)
}

func (in *inventory) furthest(goal goal) (furthest route) {
	for _, full := range slices.Backward(in.fulls) {
		if furthest.reached >= goal.revision {
			break
		}

		if goal.admits(full, in.revision(full)) {
			if route := in.routeFrom(full, goal); route.reached > furthest.reached {
				furthest = route
			}
		}
	}

	return furthest
}

func (in *inventory) routeFrom(base format.File, goal goal) route {
	r := route{base: base, reached: in.revision(base)}
	for r.reached < goal.revision {
		var next step
		at := goal.lineage.Find(r.reached)
		if end := goal.lineage[at].Last; r.reached == end {
			next = step{jump: true, until: goal.lineage[at+1].First}
		} else if delta, ok := in.deltaWith(r.reached + 1); ok {
			next = step{delta: delta, until: min(delta.Last, end, goal.revision)}
		} else {
			break
		}

		r.steps = append(r.steps, next)
		r.reached = next.until
	}

	return r
}

// Restorable lists the revisions that can be restored, going by the names of files alone.
func Restorable(catalog format.Catalog) (spans []format.Span) {
	in := newInventory(catalog)
	everything := goal{revision: math.MaxInt64, lineage: format.Lineage{{Last: math.MaxInt64}}}
	for _, full := range in.fulls {
		last := len(spans) - 1
		switch {
		case last < 0 || full.Last > spans[last].Last+1:
			spans = append(spans, format.Span{First: full.Last, Last: in.routeFrom(full, everything).reached})
		case full.Last > spans[last].Last:
			spans[last].Last = in.routeFrom(full, everything).reached
		}
	}

	return spans
}
