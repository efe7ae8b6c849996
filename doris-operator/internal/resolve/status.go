package resolve

import (
	"github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/operate"
)

// Wanted is how many pods a group is to have. For one that the spec does not describe, or leaves to an
// autoscaler, that is how many its StatefulSet has.
func Wanted[X any](s operate.State[X], name string) int32 {
	for _, g := range s.Cluster.Groups {
		if g.Name == name && !g.Autoscaled {
			return g.Replicas
		}
	}

	return s.Summary(name).Size
}

// GroupStatus is how a group of either disaggregated kind is doing.
func GroupStatus(summary operate.Summary, wanted int32) common.GroupStatus {
	status := common.GroupStatus{AvailableStatus: common.Unavailable}
	if len(summary.Running) > 0 {
		status.AvailableStatus = common.Available
	}

	switch {
	case !summary.Exists:
		status.Phase = common.PhaseReconciling
	case summary.ScaleInBlocked:
		status.Phase = common.PhaseScaleDownFailed
	case summary.Decommissioning:
		status.Phase = common.PhaseDecommissioning
	case len(summary.Failed) > 0:
		status.Phase = common.PhaseFailed
	case summary.Size > wanted:
		status.Phase = common.PhaseScaling
	case summary.Upgrading:
		status.Phase = common.PhaseUpgrading
	case summary.Outdated > 0 || len(summary.Running) != int(wanted):
		status.Phase = common.PhaseReconciling
	case wanted == 0:
		status.Phase = common.PhaseSuspended
	default:
		status.Phase = common.PhaseReady
	}

	return status
}
