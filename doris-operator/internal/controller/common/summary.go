package common

import (
	"maps"
	"slices"

	apicommon "github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/pods"
)

// GroupSummary says how one group is doing. Each kind turns it into its own status fields.
type GroupSummary struct {
	// Exists is true if the group has a StatefulSet.
	Exists bool
	// Size is the StatefulSet's number of replicas. During a scale-in it is more than Desired.
	Size int32
	// Desired is the size in the spec. It equals Size if the group is autoscaled, or is not in the resolved spec.
	Desired int32

	// ReadyPods, StartingPods and FailedPods hold names, by ordinal. Each pod is in one of them.
	ReadyPods    []string
	StartingPods []string
	FailedPods   []string

	// HasUnscheduledPods is true while a pod has no Kubernetes node.
	HasUnscheduledPods bool
	// HasOutdatedPods is true while a pod waits for a restart.
	HasOutdatedPods bool
	// IsUpgrading is true while such a pod has another image than the spec.
	IsUpgrading bool
	// IsDecommissioning is true while nodes hand their tablets over.
	IsDecommissioning bool
	// IsScaleInBlocked is true while the group has surplus pods that stay until a person acts.
	IsScaleInBlocked bool

	// ComputeGroupID is the ID that Doris has given the group, if any.
	ComputeGroupID string
}

// Summarize returns the summary of the group with the given StatefulSet name.
func (s State) Summarize(name string, report component.Report) GroupSummary {
	summary := GroupSummary{
		IsDecommissioning: s.doris.Decommissioning(name),
		ComputeGroupID:    s.doris.ComputeGroupID(name),
	}

	if set := s.workload.sets[name]; set != nil {
		summary.Exists = true
		summary.Size = replicasOf(set)
	}

	summary.Desired = summary.Size
	if group := s.Cluster.Group(name); group != nil && !group.IsAutoscaled() {
		summary.Desired = group.Replicas
	}

	s.summarizePods(name, &summary)

	_, observed := s.groupInSpec(name)
	hasSurplusPods := int(summary.Size) > observed.Replicas
	summary.IsScaleInBlocked = hasSurplusPods && report.Step(StepScaleIn).Outcome.Blocked()

	return summary
}

func (s State) summarizePods(name string, summary *GroupSummary) {
	desired, observed := s.groupInSpec(name)
	byOrdinal := s.workload.podsOf(name)

	for _, ordinal := range slices.Sorted(maps.Keys(byOrdinal)) {
		pod := byOrdinal[ordinal]

		switch {
		case pods.IsReady(pod):
			summary.ReadyPods = append(summary.ReadyPods, pod.Name)
		case isFailing(pod):
			summary.FailedPods = append(summary.FailedPods, pod.Name)
		default:
			summary.StartingPods = append(summary.StartingPods, pod.Name)
		}

		if pod.Spec.NodeName == "" {
			summary.HasUnscheduledPods = true
		}

		// While the FEs' upgrade is held back, their pods match their template, but still wait for a restart.
		if observed.Pods[ordinal].Outdated || observed.Held {
			summary.HasOutdatedPods = true

			if !s.hasImage(pod.Annotations, pod.Spec, desired) {
				summary.IsUpgrading = true
			}
		}
	}
}

// groupInSpec returns a group as the spec has it, and as the decisions see it. Both are zero if the spec has no such
// group, or if the state is invalid.
func (s State) groupInSpec(name string) (desired nodegroup.Group, observed doris.Group) {
	for _, group := range s.doris.Groups {
		if group.Name == name && !group.Removed {
			return *s.Cluster.Group(name), group
		}
	}

	return nodegroup.Group{}, doris.Group{}
}

// ReadyCount returns the number of ready pods.
func (g GroupSummary) ReadyCount() int32 {
	return int32(len(g.ReadyPods)) //nolint:gosec // The size of a StatefulSet is an int32.
}

// DisaggregatedStatus returns the group's status in the form that both disaggregated kinds use.
func (g GroupSummary) DisaggregatedStatus() apicommon.GroupStatus {
	availability := apicommon.Unavailable
	if g.ReadyCount() > 0 {
		availability = apicommon.Available
	}

	return apicommon.GroupStatus{Phase: g.disaggregatedPhase(), AvailableStatus: availability}
}

func (g GroupSummary) disaggregatedPhase() string {
	switch {
	case !g.Exists:
		return apicommon.PhaseReconciling
	case g.IsScaleInBlocked:
		return apicommon.PhaseScaleDownFailed
	case g.IsDecommissioning:
		return apicommon.PhaseDecommissioning
	case len(g.FailedPods) > 0:
		return apicommon.PhaseFailed
	case g.Size > g.Desired:
		return apicommon.PhaseScaling
	case g.IsUpgrading:
		return apicommon.PhaseUpgrading
	case g.HasOutdatedPods || g.ReadyCount() != g.Desired:
		return apicommon.PhaseReconciling
	case g.Desired == 0:
		return apicommon.PhaseSuspended
	default:
		return apicommon.PhaseReady
	}
}
