package restore

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// explain says why the goal is out of reach, and what can be had in its place.
func (in *inventory) explain(goal goal, furthest route) error {
	var reasons []string
	for _, damage := range in.damage {
		reasons = append(reasons, damage.Error())
	}

	for _, file := range in.excluded {
		if file.Last > furthest.reached && (format.Span{
			First: furthest.reached + 1,
			Last:  goal.revision,
		}).Touches(file.Name) {
			reasons = append(reasons, file.Key()+" is excluded from restores")
		}
	}

	if furthest.reached > 0 {
		reasons = append(reasons, in.describeGap(furthest), fmt.Sprint("the last revision that can be had is ", furthest.reached))
	} else {
		reasons = append(reasons, in.describeStart(goal))
	}

	return impossible("revision %d cannot be restored: %s", goal.revision, strings.Join(reasons, "; "))
}

func (in *inventory) describeGap(furthest route) string {
	before := furthest.base
	if deltas := furthest.deltas(); len(deltas) > 0 {
		before = deltas[len(deltas)-1]
	}

	later := slices.DeleteFunc(slices.Concat(in.fulls, in.deltas), func(file format.File) bool {
		return file.Last <= furthest.reached || file.Key() == furthest.base.Key()
	})
	if len(later) == 0 {
		return "no usable file follows " + before.Key()
	}

	after := slices.MinFunc(later, func(a, b format.File) int { return cmp.Compare(resumesAt(a), resumesAt(b)) })

	return fmt.Sprintf(
		"no usable delta holds revision %d, between %s and %s", furthest.reached+1, before.Key(), after.Key())
}

func resumesAt(file format.File) int64 {
	if file.Kind == format.Full {
		return file.Last
	}

	return file.First
}

func (in *inventory) describeStart(goal goal) string {
	for _, full := range in.fulls {
		if held := in.revision(full); held > goal.revision {
			return fmt.Sprintf(
				"no usable full snapshot is that old; the first revision that can be had is %d, in %s",
				held, full.Key())
		}
	}

	return "there is no usable full snapshot to start from, so no revision can be had"
}

// explainHole refuses a time that may lie anywhere among revisions which the store cannot date.
func (in *inventory) explainHole(m moment, next format.File) error {
	var reasons []string
	for _, damage := range in.damage {
		reasons = append(reasons, damage.Error())
	}

	reasons = append(reasons, fmt.Sprintf(
		"no usable delta dates the revisions from %d until %s", m.revision+1, next.Key()))
	if m.revision > 0 {
		reasons = append(reasons, fmt.Sprintf(
			"the last revision that is known to be earlier is %d, so ask for that", m.revision))
	}

	return impossible("the state at %s is not known: %s", formatTime(m.when), strings.Join(reasons, "; "))
}
