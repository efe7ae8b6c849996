package v1

import (
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
	"github.com/quartet-operators/quartet/shared/progress"
)

// ClusterStatus is the observed state of the cluster. It is written only when it changes.
type ClusterStatus struct {
	progress.Progress `json:",inline"`

	// A summary of how many groups are available.
	ClusterHealth ClusterHealth `json:"clusterHealth,omitzero,omitempty"`
	// The frontends.
	FEStatus FEStatus `json:"feStatus,omitzero,omitempty"`
	// The cluster's own meta service.
	MetaServiceStatus *MetaServiceStatus `json:"metaServiceStatus,omitempty"`
	// The compute groups, including those that are being removed.
	ComputeGroupStatuses []ComputeGroupStatus `json:"computeGroupStatuses,omitempty"`

	// With disMS: the compute clusters, including those that are being removed.
	ComputeClusterStatuses []ComputeClusterStatus `json:"computeClusterStatuses,omitempty"`
	// With disMS: the instance in the meta service.
	InstanceID string `json:"instanceId,omitempty"`
	// With disMS: the meta service's host and port.
	MsEndpoint string `json:"msEndpoint,omitempty"`
	// Never set, since it is a secret.
	MsToken string `json:"msToken,omitempty"`
}

// The values of ClusterHealth.Health.
const (
	Green  = "green"
	Yellow = "yellow"
	Red    = "red"
)

// ClusterHealth counts groups by how many of their pods are ready.
type ClusterHealth struct {
	// The health is green if every pod is ready, red if a group that has pods has none ready, and otherwise yellow.
	Health string `json:"health,omitempty"`
	// Whether any FE is ready.
	FEAvailable bool `json:"feAvailable,omitempty"`
	// Number of compute groups or clusters.
	CGCount int32 `json:"cgCount,omitempty"`
	// Number of compute groups that have a ready pod.
	CGAvailableCount int32 `json:"cgAvailableCount,omitempty"`
	// Number of compute groups whose pods are all ready.
	CGFullAvailableCount int32 `json:"cgFullAvailableCount,omitempty"`
	// With disMS: the same as cgCount.
	CCCount int32 `json:"ccCount,omitempty"`
	// With disMS: the same as cgAvailableCount.
	CCAvailableCount int32 `json:"ccAvailableCount,omitempty"`
	// With disMS: the same as cgFullAvailableCount.
	CCFullAvailableCount int32 `json:"ccFullAvailableCount,omitempty"`
}

// FEStatus is the status of the frontends.
type FEStatus struct {
	common.GroupStatus `json:",inline"`

	// The ID that Doris reports for the cluster.
	ClusterID string `json:"clusterId,omitempty"`
}

// MetaServiceStatus is the status of the cluster's own meta service.
type MetaServiceStatus struct {
	common.GroupStatus `json:",inline"`

	// The meta service's host and port.
	MetaServiceEndpoint string `json:"metaServiceEndpoint,omitempty"`
	// Never set, since it is a secret.
	MsToken string `json:"msToken,omitempty"`
}

// ComputeStatus is the status of a group of compute nodes.
type ComputeStatus struct {
	common.GroupStatus `json:",inline"`

	// The name of the group's StatefulSet.
	StatefulsetName string `json:"statefulsetName,omitempty"`
	// The name of the Service for the group's clients.
	ServiceName string `json:"serviceName,omitempty"`
	// Number of pods.
	Replicas int32 `json:"replicas,omitempty"`
	// Number of pods that are ready.
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
}

// ComputeGroupStatus is the status of one item of spec.computeGroups.
type ComputeGroupStatus struct {
	ComputeStatus `json:",inline"`

	// The group's uniqueId.
	UniqueID string `json:"uniqueId,omitempty"`
	// The ID that Doris gave the group. It stays the same if the group is renamed in Doris.
	ComputeGroupID string `json:"computeGroupId,omitempty"`
	// Never set.
	SuspendReplicas int32 `json:"suspendReplicas,omitempty"`
	// Never set; pendingSteps shows how a restart or a scale-in goes.
	// +kubebuilder:pruning:PreserveUnknownFields
	GracefulAction *runtime.RawExtension `json:"gracefulAction,omitempty"`
}

// ComputeClusterStatus is the status of one item of spec.computeClusters.
type ComputeClusterStatus struct {
	ComputeStatus `json:",inline"`

	// The compute cluster's name.
	ComputeClusterName string `json:"ComputeClusterName,omitempty"`
	// The compute cluster's ID in the meta service.
	ClusterID string `json:"clusterId,omitempty"`
}
