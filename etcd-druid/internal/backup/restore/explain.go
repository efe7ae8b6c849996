package restore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/format"
)

// explainUnreachable returns an error that says why no plan reaches the goal, and what can be restored instead.
func (in *inventory) explainUnreachable(goal goal, furthest plan) error {
	reasons := in.damageMessages()
	missing := format.Span{First: furthest.reached + 1, Last: goal.revision}

	for _, file := range in.excluded {
		if file.Last > furthest.reached && missing.Touches(file.Name) {
			reasons = append(reasons, file.Key()+" is excluded from restores")
		}
	}

	if furthest.reached > 0 {
		reasons = append(reasons, in.describeGap(furthest))
		reasons = append(reasons, fmt.Sprintf("the last revision that can be restored is %d", furthest.reached))
	} else {
		reasons = append(reasons, in.describeStart(goal))
	}

	return impossible("revision %d cannot be restored: %s", goal.revision, strings.Join(reasons, "; "))
}

// describeGap names the files before and after the point at which a plan ends.
func (in *inventory) describeGap(furthest plan) string {
	before := furthest.base
	if deltas := furthest.deltas(); len(deltas) > 0 {
		before = deltas[len(deltas)-1]
	}

	var later []format.File

	for _, file := range slices.Concat(in.fulls, in.deltas) {
		if file.Last > furthest.reached && file.Key() != furthest.base.Key() {
			later = append(later, file)
		}
	}

	if len(later) == 0 {
		return "no usable file follows " + before.Key()
	}

	after := slices.MinFunc(later, compareFirstUsableRevisions)

	return fmt.Sprintf(
		"no usable delta holds revision %d, between %s and %s", furthest.reached+1, before.Key(), after.Key())
}

// describeStart is for a goal that has no full snapshot before it. It says where the usable backup begins.
func (in *inventory) describeStart(goal goal) string {
	for _, full := range in.fulls {
		revision := in.revisionOf(full)
		if revision > goal.revision {
			return fmt.Sprintf(
				"no usable full snapshot is that old; the first revision that can be restored is %d, in %s",
				revision, full.Key())
		}
	}

	return "there is no usable full snapshot to start from, so no revision can be restored"
}

// explainGapInTime returns the error for a time that lies among revisions which no usable delta holds. next is
// the first file after the gap.
func (in *inventory) explainGapInTime(point pointInTime, next format.File) error {
	gap := fmt.Sprintf("no usable delta dates the revisions from %d until %s", point.revision+1, next.Key())

	reasons := in.damageMessages()
	reasons = append(reasons, gap)

	return unknownState(point, strings.Join(reasons, "; "))
}

func describeUndated(revision int64) string {
	return fmt.Sprintf("the backup was not running then, and cannot date revision %d", revision)
}

// unknownState returns the error for a time that cannot be resolved. It suggests the last revision that is
// known to be earlier, if there is one.
func unknownState(point pointInTime, reason string) error {
	message := fmt.Sprintf("the state at %s is not known: %s", formatTime(point.when), reason)
	if point.revision > 0 {
		message += fmt.Sprintf("; the last revision that is known to be earlier is %d, so ask for that", point.revision)
	}

	return impossibleError(message)
}
