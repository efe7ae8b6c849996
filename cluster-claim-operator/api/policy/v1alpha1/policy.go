package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// ClusterClaimPolicy limits what the selected namespaces may claim. A claim must pass every policy that selects its
// namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:scope=Cluster,shortName=ccp
// +kubebuilder:printcolumn:name=Clusters,type=integer,JSONPath=`.status.clusters`
// +kubebuilder:printcolumn:name=Nodes,type=integer,JSONPath=`.status.nodes`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterClaimPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PolicySpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status PolicyStatus `json:"status,omitempty"`
}

// PolicySpec holds the rules. A person decides any claim that they neither refuse nor approve.
type PolicySpec struct {
	// The namespaces that the policy applies to. {} selects every namespace.
	NamespaceSelector metav1.LabelSelector `json:"namespaceSelector"`
	// A claim outside these limits is refused.
	// +optional
	Allow Limits `json:"allow,omitzero"`
	// A claim within these limits is approved without a person. {} approves every claim that is allowed.
	// +optional
	AutoApprove *Limits `json:"autoApprove,omitempty"`
	// +optional
	Quota Quota `json:"quota,omitzero"`
	// Lets a user approve a claim that they have written.
	// +optional
	AllowSelfApproval bool `json:"allowSelfApproval,omitempty"`
}

// Limits apply to a cluster as it would be after the claim. A limit that is omitted allows any value.
type Limits struct {
	// The allowed providers.
	// +optional
	// +kubebuilder:validation:items:Enum=AWS;vSphere;Hosted
	Providers []string `json:"providers,omitempty"`
	// The allowed Kubernetes versions: minor versions such as v1.34, or full versions.
	// +optional
	// +kubebuilder:validation:items:Pattern=`^v?\d+\.\d+(\.\d+)?$`
	Versions []string `json:"versions,omitempty"`
	// The allowed AWS regions.
	// +optional
	Regions []string `json:"regions,omitempty"`
	// The allowed AWS instance types.
	// +optional
	InstanceTypes []string `json:"instanceTypes,omitempty"`
	// The allowed vCenters.
	// +optional
	VCenters []string `json:"vCenters,omitempty"`
	// The most masters that one cluster may have.
	// +optional
	MaxMasters *int32 `json:"maxMasters,omitempty"`
	// The most workers that one cluster may have.
	// +optional
	MaxWorkers *int32 `json:"maxWorkers,omitempty"`
	// The most CPUs that one vSphere machine may have.
	// +optional
	MaxCPUs *int32 `json:"maxCPUs,omitempty"`
	// The most memory that one vSphere machine may have.
	// +optional
	MaxMemoryMiB *int32 `json:"maxMemoryMiB,omitempty"`
	// The largest disk that one machine may have.
	// +optional
	MaxDiskGiB *int32 `json:"maxDiskGiB,omitempty"`
}

// Quota limits the clusters of a namespace. A cluster counts from its approval until it has been deleted.
type Quota struct {
	// The most clusters.
	// +optional
	Clusters *int32 `json:"clusters,omitempty"`
	// The most nodes, counting masters and workers.
	// +optional
	Nodes *int32 `json:"nodes,omitempty"`
	// Counts all selected namespaces together. By default, each namespace has the whole quota.
	// +optional
	Shared bool `json:"shared,omitempty"`
}

// PolicyStatus shows what the selected namespaces use.
type PolicyStatus struct {
	progress.Progress `json:",inline"`
	// The number of clusters in all selected namespaces.
	// +optional
	Clusters int32 `json:"clusters,omitempty"`
	// The number of nodes in all selected namespaces.
	// +optional
	Nodes int32 `json:"nodes,omitempty"`
}
