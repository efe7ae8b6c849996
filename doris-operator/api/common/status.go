package common

// GroupStatus is the status of one group of a disaggregated cluster or of a meta service.
type GroupStatus struct {
	// Ready, Reconciling, Scaling, Upgrading, Decommissioning, ScaleDownFailed, Suspended or Failed.
	Phase string `json:"phase,omitempty"`
	// Available while any pod is ready, and otherwise UnAvailable.
	AvailableStatus string `json:"availableStatus,omitempty"`
}

// The values of GroupStatus.Phase. A group with no pods is Suspended.
const (
	PhaseReady           = "Ready"
	PhaseReconciling     = "Reconciling"
	PhaseScaling         = "Scaling"
	PhaseUpgrading       = "Upgrading"
	PhaseDecommissioning = "Decommissioning"
	PhaseScaleDownFailed = "ScaleDownFailed"
	PhaseSuspended       = "Suspended"
	PhaseFailed          = "Failed"
)

// The values of GroupStatus.AvailableStatus.
const (
	Available   = "Available"
	Unavailable = "UnAvailable"
)
