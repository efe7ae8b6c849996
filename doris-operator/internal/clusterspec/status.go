package clusterspec

import (
	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
)

// Wanted is how many pods a group is to have. For one that the spec does not describe, or leaves to an
// autoscaler, that is how many its StatefulSet has.
func Wanted[X any](s common.State[X], name string) int32 {
	for _, g := range s.Cluster.Groups {
		if g.Name == name && !g.Autoscaled {
			return g.Replicas
		}
	}

	return s.Summary(name).Size
}

// GroupStatus is how a group of either disaggregated kind is doing.
func GroupStatus(summary common.Summary, wanted int32) apicommon.GroupStatus {
	status := apicommon.GroupStatus{AvailableStatus: apicommon.Unavailable}
	if len(summary.Running) > 0 {
		status.AvailableStatus = apicommon.Available
	}

	switch {
	case !summary.Exists:
		status.Phase = apicommon.PhaseReconciling
	case summary.ScaleInBlocked:
		status.Phase = apicommon.PhaseScaleDownFailed
	case summary.Decommissioning:
		status.Phase = apicommon.PhaseDecommissioning
	case len(summary.Failed) > 0:
		status.Phase = apicommon.PhaseFailed
	case summary.Size > wanted:
		status.Phase = apicommon.PhaseScaling
	case summary.Upgrading:
		status.Phase = apicommon.PhaseUpgrading
	case summary.Outdated > 0 || len(summary.Running) != int(wanted):
		status.Phase = apicommon.PhaseReconciling
	case wanted == 0:
		status.Phase = apicommon.PhaseSuspended
	default:
		status.Phase = apicommon.PhaseReady
	}

	return status
}
