package quorum

import (
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
)

const (
	// ManualActionPatience is how long to wait for something that a person plans to do, such as in a maintenance window.
	ManualActionPatience = 7 * 24 * time.Hour

	// recoveryPatience is long enough to fetch and replay a large backup, which shows no progress meanwhile.
	recoveryPatience = 6 * time.Hour
)

// PatienceFor returns how long a wait with the given reason may last before the cluster is reported as stalled.
func (c Cluster) PatienceFor(reason string) time.Duration {
	if c.Intent.Recovery != nil {
		return recoveryPatience
	}

	// In a joined cluster, these two wait until a person removes the original members from the spec.
	waitsForHostRemoval := reason == reasonRolling || reason == reasonDefragmenting

	switch {
	case c.Intent.Move != nil && waitsForHostRemoval:
		return ManualActionPatience
	case reason == reasonDefragmenting:
		return withMargin(c.Maintenance.DefragmentTimeout)
	case reason == reasonSnapshotting:
		return withMargin(max(c.SnapshotTimeout, saveTimeout))
	case reason == reasonQuorumLost && c.RecoverAfter != nil:
		return withMargin(*c.RecoverAfter)
	default:
		return outcome.DefaultPatience
	}
}

// withMargin adds time for the operator to act on a timeout after it has passed.
func withMargin(timeout time.Duration) time.Duration {
	extended := timeout + outcome.DefaultPatience

	// The sum overflows for a timeout of centuries.
	return max(timeout, extended)
}
