package doriscluster

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

// updateStatus fills in the kind's own status fields, and returns its conditions.
func updateStatus(resource *Resource, state State, report component.Report) []metav1.Condition {
	builder := statusBuilder{spec: resource.Spec, state: state, report: report}

	status := &resource.Status
	status.ClusterID = state.ClusterID()
	status.FEStatus = builder.groupStatus(doris.FE, status.FEStatus)
	status.BEStatus = builder.groupStatus(doris.BE, status.BEStatus)
	status.CnStatus = builder.computeNodeStatus(status.CnStatus)
	status.BrokerStatus = builder.groupStatus(doris.Broker, status.BrokerStatus)

	return state.Conditions()
}

// statusBuilder holds what the status of every group depends on.
type statusBuilder struct {
	spec   dorisv1.DorisClusterSpec
	state  State
	report component.Report
}

func (b statusBuilder) computeNodeStatus(previous *dorisv1.CnStatus) *dorisv1.CnStatus {
	var previousGroup *dorisv1.GroupStatus
	if previous != nil {
		previousGroup = &previous.GroupStatus
	}

	group := b.groupStatus(doris.CN, previousGroup)
	if group == nil {
		return nil
	}

	status := &dorisv1.CnStatus{GroupStatus: *group}

	if b.spec.CnSpec != nil && b.spec.CnSpec.AutoScalingPolicy != nil {
		status.HorizontalScaler = &dorisv1.HorizontalScaler{
			Name:    nodegroup.AutoscalerName(statefulSetName(b.state.Cluster.Name, doris.CN)),
			Version: "v2",
		}
	}

	return status
}

// groupStatus goes on reporting a group that has been removed from the spec, and returns nil once its StatefulSet is
// gone. The previous status may be nil.
func (b statusBuilder) groupStatus(role doris.Role, previous *dorisv1.GroupStatus) *dorisv1.GroupStatus {
	name := statefulSetName(b.state.Cluster.Name, role)
	summary := b.state.Summarize(name, b.report)

	if !b.isInSpec(role) {
		if !summary.Exists {
			return nil
		}

		summary.Desired = 0
	}

	status := &dorisv1.GroupStatus{
		RunningInstances:   summary.ReadyPods,
		CreatingInstances:  summary.StartingPods,
		FailedInstances:    summary.FailedPods,
		ComponentCondition: b.groupCondition(name, summary, previous),
	}

	group := b.state.Cluster.Group(name)

	switch {
	case group != nil:
		status.AccessService = group.Service.Name

		if group.Settings.Conf != nil {
			status.CoreConfigMapHashValue = group.Settings.Conf.Hash()
		}
	case previous != nil:
		// The group has been removed, or the spec could not be resolved.
		status.AccessService = previous.AccessService
		status.CoreConfigMapHashValue = previous.CoreConfigMapHashValue
	}

	return status
}

// isInSpec reads the resource itself, because an invalid spec resolves to no groups.
func (b statusBuilder) isInSpec(role doris.Role) bool {
	switch role {
	case doris.FE:
		return b.spec.FeSpec != nil
	case doris.BE:
		return b.spec.BeSpec != nil
	case doris.CN:
		return b.spec.CnSpec != nil
	case doris.Broker:
		return b.spec.BrokerSpec != nil
	default:
		return false
	}
}

func (b statusBuilder) groupCondition(
	name string, summary common.GroupSummary, previous *dorisv1.GroupStatus,
) dorisv1.GroupCondition {
	phase, reason := b.groupPhase(summary)

	since := metav1.NewTime(b.report.Now).Rfc3339Copy()
	if previous != nil && previous.ComponentCondition.Phase == phase {
		since = previous.ComponentCondition.LastTransitionTime
	}

	return dorisv1.GroupCondition{
		SubResourceName:    name,
		Phase:              phase,
		Reason:             reason,
		Message:            fmt.Sprintf("%d of %d pods are ready", summary.ReadyCount(), summary.Desired),
		LastTransitionTime: since,
	}
}

func (b statusBuilder) groupPhase(summary common.GroupSummary) (phase, reason string) {
	isFounded := b.state.ClusterID() != ""

	switch {
	case !summary.Exists:
		return dorisv1.PhaseInitializing, "StatefulSetMissing"
	case len(summary.FailedPods) > 0:
		return dorisv1.PhaseFailed, "PodNotRunning"
	case summary.HasUnscheduledPods:
		return dorisv1.PhaseUnscheduled, "PodUnscheduled"
	case summary.IsScaleInBlocked:
		return dorisv1.PhaseScaling, "ScaleInBlocked"
	case summary.IsDecommissioning:
		return dorisv1.PhaseScaling, "Decommissioning"
	case summary.Size > summary.Desired:
		return dorisv1.PhaseScaling, "ScalingIn"
	case summary.IsUpgrading:
		return dorisv1.PhaseUpgrading, "ImageChanged"
	case summary.HasOutdatedPods:
		return dorisv1.PhaseRestarting, "PodsOutdated"
	case summary.ReadyCount() == summary.Desired:
		return dorisv1.PhaseAvailable, "PodsReady"
	case !isFounded:
		return dorisv1.PhaseInitializing, "PodsStarting"
	default:
		return dorisv1.PhaseReconciling, "PodsStarting"
	}
}
