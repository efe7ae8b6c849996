package v1

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// GroupSpec holds the fields that every group has.
type GroupSpec struct {
	common.Nodes   `json:",inline"`
	common.Startup `json:",inline"`

	// Labels for the pods.
	Labels map[string]string `json:"labels,omitempty"`
	// ConfigMaps to mount. Ports and paths come from the conf file among them.
	ConfigMaps []common.ConfigMapMount `json:"configMaps,omitempty"`
	// One template for all of a pod's claims. It overrides persistentVolumes, and names the claims differently.
	PersistentVolume *PersistentVolume `json:"persistentVolume,omitempty"`
	// Templates by directory. One with no mountPaths serves metadata, cache and logs. Other data gets a default claim.
	PersistentVolumes []PersistentVolume `json:"persistentVolumes,omitempty"`
	// Creates no claim for the logs.
	LogNotStore bool `json:"logNotStore,omitempty"`
	// The Service for clients.
	Service *Service `json:"service,omitempty"`
}

// PersistentVolume is a template for claims.
type PersistentVolume struct {
	// Directories that each get a claim from this template.
	MountPaths []string `json:"mountPaths,omitempty"`
	// Creates no claim for the logs.
	LogNotStore bool `json:"logNotStore,omitempty"`
	// Annotations for the claims.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The claims' spec. Only the size can change, and only upwards.
	PersistentVolumeClaimSpec corev1.PersistentVolumeClaimSpec `json:"persistentVolumeClaimSpec,omitempty"`
	// Unsupported: the StatefulSet creates every claim, and every claim can grow.
	Provisioner string `json:"provisioner,omitempty"`
}

// Service configures the Service for a group's clients.
type Service struct {
	common.Service `json:",inline"`

	// Node ports to use instead of those that Kubernetes would choose.
	PortMaps []common.NodePort `json:"portMaps,omitempty"`
}

// FeSpec describes the frontends.
//
// +kubebuilder:validation:XValidation:rule=`self.?replicas.orValue(1) >= 1`,message="must be at least 1, since the FEs hold the cluster's catalog",fieldPath=".replicas"
type FeSpec struct {
	GroupSpec      `json:",inline"`
	common.Storage `json:",inline"`

	// Number of FEs that join as followers. Those with higher ordinals are observers; 1 if unset.
	// +kubebuilder:validation:Minimum=1
	ElectionNumber *int32 `json:"electionNumber,omitempty"`
	// Requests and limits of the init container doris-guard; those of the FE if unset.
	GuardResources *corev1.ResourceRequirements `json:"guardResources,omitempty"`
	// Unsupported; use logNotStore.
	NoStoreLog bool `json:"noStoreLog,omitempty"`
}

// MetaService keeps the cluster's metadata in FoundationDB.
//
// +kubebuilder:validation:XValidation:rule=`self.?fdb.?address.orValue("") != "" || self.?fdb.?configMapNamespaceName.?name.orValue("") != ""`,message="needs address or configMapNamespaceName.name",fieldPath=".fdb"
type MetaService struct {
	GroupSpec `json:",inline"`

	// How to reach FoundationDB.
	FDB FDB `json:"fdb,omitempty"`
	// Who may reach the meta service. A new one gets a NetworkPolicy by default, an older one only if this is set.
	NetworkPolicy *common.NetworkPolicy `json:"networkPolicy,omitempty"`
}

// FDB refers to a FoundationDB that the operator does not manage.
type FDB struct {
	// FoundationDB's connection string. It overrides configMapNamespaceName.
	Address string `json:"address,omitempty"`
	// A ConfigMap whose key cluster-file has the connection string.
	ConfigMapNamespaceName *Reference `json:"configMapNamespaceName,omitempty"`
}

// GroupName names a group in Doris, and its StatefulSet.
//
// +kubebuilder:validation:MaxLength=50
// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z]([-_a-z0-9]*[a-z0-9])?$')`,message="must start with a lower-case letter, go on with those, digits, _ or -, and end with a letter or digit"
// +kubebuilder:validation:XValidation:rule=`!(self in ['fe', 'ms', 'fe-internal', 'fe_internal'])`,message="is taken by the FEs or the meta service; choose another"
type GroupName string

// ComputeGroup is a group of compute nodes.
type ComputeGroup struct {
	GroupSpec      `json:",inline"`
	common.Backend `json:",inline"`
	common.Storage `json:",inline"`

	// The group's ID, and its initial name in Doris. Changing it replaces the group with a new one.
	UniqueID GroupName `json:"uniqueId"`
	// Runs the container privileged, so that workload groups can use cgroups.
	EnableWorkloadGroup bool `json:"enableWorkloadGroup,omitempty"`
}

// ComputeCluster is a group of compute nodes that join through the meta service.
//
// +kubebuilder:validation:XValidation:rule=`has(self.name)`,message="is missing",fieldPath=".name"
type ComputeCluster struct {
	GroupSpec      `json:",inline"`
	common.Backend `json:",inline"`
	common.Storage `json:",inline"`

	// The group's name in Doris. Changing it replaces the group with a new one.
	Name GroupName `json:"name,omitempty"`
	// The group's ID in the meta service, which cannot change; NAMESPACE_STATEFULSET if unset.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-zA-Z]([-_a-zA-Z0-9]*[a-zA-Z0-9])?$`
	ClusterID string `json:"clusterId,omitempty"`
	// Unsupported; use logNotStore.
	NoStoreLog bool `json:"noStoreLog,omitempty"`
}
