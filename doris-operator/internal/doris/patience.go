package doris

import (
	"slices"
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Patience is how long a wait may last before the resource is reported as stalled. See outcome.Outcome.Patience.

const (
	// patienceWithTablets is how long Doris may take to move or repair the next tablet, which may be a large one.
	patienceWithTablets = time.Hour

	// LongestDrain is the patience of a step that waits for a whole decommission. It can be long, because the
	// scale-in itself reports a decommission that makes no progress much sooner.
	LongestDrain = 7 * 24 * time.Hour
)

// PatienceWithFEs returns how long to wait for the FEs. It allows them all the time to start that the spec gives them.
func (c Cluster) PatienceWithFEs() time.Duration {
	return c.patienceWith(FE)
}

// patienceWith returns how long to wait for the slowest pod that has one of the roles.
func (c Cluster) patienceWith(roles ...Role) time.Duration {
	longest := outcome.DefaultPatience

	for _, group := range c.Groups {
		if !slices.Contains(roles, group.Role) {
			continue
		}

		for _, pod := range group.Pods {
			longest = max(longest, pod.patience())
		}
	}

	return longest
}

// patience returns how long to wait for the pod to stop, be scheduled and start again.
func (p Pod) patience() time.Duration {
	return p.StopTime + p.StartTime + outcome.DefaultPatience
}
