package v1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// DorisClusterStatus is the observed state of the cluster. It is written only when it changes.
type DorisClusterStatus struct {
	progress.Progress `json:",inline"`

	// The ID that Doris gave the cluster.
	ClusterID string `json:"clusterId,omitempty"`
	// The frontends.
	FEStatus *GroupStatus `json:"feStatus,omitempty"`
	// The backends.
	BEStatus *GroupStatus `json:"beStatus,omitempty"`
	// The compute nodes.
	CnStatus *CnStatus `json:"cnStatus,omitempty"`
	// The brokers.
	BrokerStatus *GroupStatus `json:"brokerStatus,omitempty"`
}

// GroupStatus is the status of one group.
type GroupStatus struct {
	// The name of the Service for the group's clients.
	AccessService string `json:"accessService,omitempty"`
	// Pods that are ready.
	RunningInstances []string `json:"runningInstances,omitempty"`
	// Pods that are starting.
	CreatingInstances []string `json:"creatingInstances,omitempty"`
	// Pods that cannot run.
	FailedInstances []string `json:"failedInstances,omitempty"`
	// A hash of the settings in the group's conf file.
	CoreConfigMapHashValue string `json:"coreConfigMapHashValue,omitempty"`
	// The group's phase, and the reason for it.
	// +optional
	ComponentCondition GroupCondition `json:"componentCondition"`
}

// GroupCondition is a group's phase.
type GroupCondition struct {
	// The name of the StatefulSet.
	SubResourceName string `json:"subResourceName,omitempty"`
	// One of initializing, reconciling, waitScheduling, available, haveMemberFailed, upgrading, scaling and restarting.
	Phase string `json:"phase,omitempty"`
	// When the phase last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero,omitempty"`
	// The reason for the phase, as one CamelCase word.
	Reason string `json:"reason,omitempty"`
	// How many pods are ready.
	Message string `json:"message,omitempty"`
}

// The values of GroupCondition.Phase.
const (
	PhaseInitializing = "initializing"
	PhaseReconciling  = "reconciling"
	PhaseUnscheduled  = "waitScheduling"
	PhaseAvailable    = "available"
	PhaseFailed       = "haveMemberFailed"
	PhaseUpgrading    = "upgrading"
	PhaseScaling      = "scaling"
	PhaseRestarting   = "restarting"
)

// CnStatus is the status of the compute nodes.
type CnStatus struct {
	GroupStatus `json:",inline"`

	// The compute nodes' autoscaler.
	HorizontalScaler *HorizontalScaler `json:"horizontalScaler,omitempty"`
}

// HorizontalScaler names a HorizontalPodAutoscaler.
type HorizontalScaler struct {
	// The autoscaler's name.
	Name string `json:"name,omitempty"`
	// The autoscaler's API version.
	Version string `json:"version,omitempty"`
}
