package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// Changing one of these annotations on a DorisCluster restarts that group's pods, one at a time.
const (
	RestartFEAnnotation = "apache.doris.fe/restartedAt"
	RestartBEAnnotation = "apache.doris.be/restartedAt"
)

// DorisCluster is a Doris cluster whose BEs store the data.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=dcr
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="FeStatus",type=string,JSONPath=`.status.feStatus.componentCondition.phase`
// +kubebuilder:printcolumn:name="BeStatus",type=string,JSONPath=`.status.beStatus.componentCondition.phase`
// +kubebuilder:printcolumn:name="CnStatus",type=string,JSONPath=`.status.cnStatus.componentCondition.phase`
// +kubebuilder:printcolumn:name="BrokerStatus",type=string,JSONPath=`.status.brokerStatus.componentCondition.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:validation:XValidation:rule=`has(self.spec)`,message="is missing; give at least spec.feSpec",fieldPath=".spec"
// +kubebuilder:validation:XValidation:rule=`size(self.metadata.name) <= (self.?spec.?brokerSpec.hasValue() ? 45 : 49)`,message="metadata.name must have at most 49 characters, or 45 with brokers, or the labels of its pods would be too long"
// +kubebuilder:validation:XValidation:rule=`self.metadata.name.matches('^[a-z][-a-z0-9]*$')`,message="metadata.name must start with a letter and hold only lower-case letters, digits and hyphens, because Services are named after it"
type DorisCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec DorisClusterSpec `json:"spec,omitempty"`
	// +kubebuilder:default={}
	Status DorisClusterStatus `json:"status,omitempty"`
}

// DorisClusterSpec is the desired state of the cluster.
//
// +kubebuilder:validation:XValidation:rule=`has(self.feSpec) || (has(self.beSpec) || has(self.cnSpec) || has(self.brokerSpec)) && (!has(self.beSpec) || self.beSpec.?feAddress.?endpoints.hasValue()) && (!has(self.cnSpec) || self.cnSpec.?feAddress.?endpoints.hasValue()) && (!has(self.brokerSpec) || self.brokerSpec.?feAddress.?endpoints.hasValue())`,message="is missing; add it, or give every other group the feAddress.endpoints of external FEs",fieldPath=".feSpec"
// +kubebuilder:validation:XValidation:rule=`has(self.feSpec) || !has(oldSelf.feSpec)`,message="cannot be removed, since the FEs hold the cluster's metadata",fieldPath=".feSpec"
type DorisClusterSpec struct {
	common.Login `json:",inline"`

	// The frontends, which keep the metadata and plan queries.
	FeSpec *FeSpec `json:"feSpec,omitempty"`
	// The backends, which store tablets. If this field is removed, they are decommissioned first.
	BeSpec *BeSpec `json:"beSpec,omitempty"`
	// Backends that only compute. Their be.conf needs be_node_role = computation.
	CnSpec *CnSpec `json:"cnSpec,omitempty"`
	// The brokers, through which Doris reads other file systems.
	BrokerSpec *BrokerSpec `json:"brokerSpec,omitempty"`
	// Restarts a group when a setting in its conf file changes.
	EnableRestartWhenConfigChange bool `json:"enableRestartWhenConfigChange,omitempty"`
	// Kerberos files for every node.
	KerberosInfo *common.Kerberos `json:"kerberosInfo,omitempty"`
	// Existing ReadWriteMany claims for the pods to share.
	SharedPersistentVolumeClaims []SharedClaim `json:"sharedPersistentVolumeClaims,omitempty"`
}

// FeSpec describes the frontends.
//
// +kubebuilder:validation:XValidation:rule=`self.?replicas.orValue(1) >= 1`,message="must be at least 1, since the FEs hold the cluster's metadata",fieldPath=".replicas"
type FeSpec struct {
	GroupSpec      `json:",inline"`
	common.Storage `json:",inline"`

	// Number of FEs that join as followers. Those with higher ordinals are observers; 3 if unset.
	// +kubebuilder:validation:Minimum=1
	ElectionNumber *int32 `json:"electionNumber,omitempty"`
	// Requests and limits of the init container doris-guard; those of the FE if unset.
	GuardResources *corev1.ResourceRequirements `json:"guardResources,omitempty"`
}

// BeSpec describes the backends.
type BeSpec struct {
	GroupSpec      `json:",inline"`
	common.Backend `json:",inline"`
	common.Storage `json:",inline"`

	// Prefers Kubernetes nodes that run an FE.
	EnableFeAffinity bool `json:"enableFeAffinity,omitempty"`
	// Runs the container privileged, so that workload groups can use cgroups.
	EnableWorkloadGroup bool `json:"enableWorkloadGroup,omitempty"`
}

// CnSpec describes the compute nodes.
type CnSpec struct {
	GroupSpec      `json:",inline"`
	common.Backend `json:",inline"`
	common.Storage `json:",inline"`

	// Lets a HorizontalPodAutoscaler decide the number of pods.
	AutoScalingPolicy *AutoScalingPolicy `json:"autoScalingPolicy,omitempty"`
}

// BrokerSpec describes the brokers.
type BrokerSpec struct {
	GroupSpec `json:",inline"`

	// Prefers Kubernetes nodes that run a BE.
	KickOffAffinityBe bool `json:"kickOffAffinityBe,omitempty"`
}
