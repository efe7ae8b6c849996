package doriscluster

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	dorisv1 "github.com/quartet-operators/quartet/doris-operator/api/doris/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
)

func status(resource *dorisv1.DorisCluster, s State, report component.Report) []metav1.Condition {
	spec := resource.Spec
	status := &resource.Status
	now := metav1.NewTime(report.Now).Rfc3339Copy()
	status.ClusterID = s.ClusterID()
	status.FEStatus = groupStatus(s, doris.FE, spec.FeSpec != nil, status.FEStatus, now)
	status.BEStatus = groupStatus(s, doris.BE, spec.BeSpec != nil, status.BEStatus, now)
	status.BrokerStatus = groupStatus(s, doris.Broker, spec.BrokerSpec != nil, status.BrokerStatus, now)

	var before *dorisv1.GroupStatus
	if status.CnStatus != nil {
		before = &status.CnStatus.GroupStatus
		status.CnStatus = nil
	}

	if cn := groupStatus(s, doris.CN, spec.CnSpec != nil, before, now); cn != nil {
		status.CnStatus = &dorisv1.CnStatus{GroupStatus: *cn}
		if spec.CnSpec != nil && spec.CnSpec.AutoScalingPolicy != nil {
			status.CnStatus.HorizontalScaler = &dorisv1.HorizontalScaler{
				Name:    nodegroup.Group{Name: setName(resource.Name, doris.CN)}.AutoscalerName(),
				Version: "v2",
			}
		}
	}

	return nil
}

// groupStatus goes on reporting a group that the spec has dropped, until its StatefulSet is gone.
func groupStatus(
	s State, role doris.Role, inSpec bool, before *dorisv1.GroupStatus, now metav1.Time,
) *dorisv1.GroupStatus {
	name := setName(s.Cluster.Name, role)
	summary := s.Summary(name)
	wanted := clusterspec.Wanted(s, name)

	if !inSpec && !summary.Exists {
		return nil
	}

	if !inSpec {
		wanted = 0
	}

	status := &dorisv1.GroupStatus{
		RunningInstances:  summary.Running,
		CreatingInstances: summary.Creating,
		FailedInstances:   summary.Failed,
	}

	i := slices.IndexFunc(s.Cluster.Groups, func(g nodegroup.Group) bool { return g.Name == name })
	if i >= 0 {
		status.AccessService = s.Cluster.Groups[i].Service.Name
		if file := s.Cluster.Groups[i].Settings.Conf; file != nil {
			status.CoreConfigMapHashValue = file.Hash()
		}
	} else if before != nil {
		status.AccessService = before.AccessService
		status.CoreConfigMapHashValue = before.CoreConfigMapHashValue
	}

	condition := dorisv1.GroupCondition{
		SubResourceName:    name,
		LastTransitionTime: now,
		Message:            fmt.Sprintf("%d of %d pods are ready", len(summary.Running), wanted),
	}

	condition.Phase, condition.Reason = phase(summary, int(wanted), s.ClusterID() != "")
	if before != nil && before.ComponentCondition.Phase == condition.Phase {
		condition.LastTransitionTime = before.ComponentCondition.LastTransitionTime
	}

	status.ComponentCondition = condition

	return status
}

func phase(summary common.Summary, wanted int, founded bool) (phase, reason string) {
	switch {
	case !summary.Exists:
		return dorisv1.PhaseInitializing, "StatefulSetMissing"
	case len(summary.Failed) > 0:
		return dorisv1.PhaseFailed, "PodNotRunning"
	case summary.Unscheduled:
		return dorisv1.PhaseUnscheduled, "PodUnscheduled"
	case summary.ScaleInBlocked:
		return dorisv1.PhaseScaling, "ScaleInBlocked"
	case summary.Decommissioning:
		return dorisv1.PhaseScaling, "Decommissioning"
	case int(summary.Size) > wanted:
		return dorisv1.PhaseScaling, "ScalingIn"
	case summary.Upgrading:
		return dorisv1.PhaseUpgrading, "ImageChanged"
	case summary.Outdated > 0:
		return dorisv1.PhaseRestarting, "PodsOutdated"
	case len(summary.Running) == wanted:
		return dorisv1.PhaseAvailable, "PodsReady"
	case !founded:
		return dorisv1.PhaseInitializing, "PodsStarting"
	}

	return dorisv1.PhaseReconciling, "PodsStarting"
}
