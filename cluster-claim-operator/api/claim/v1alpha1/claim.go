package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/progress"
)

// ClusterClaim asks for a cluster. Once it is approved it cannot change, and it stays as the record.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cc
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.clusterName`
// +kubebuilder:printcolumn:name=Requester,type=string,JSONPath=`.metadata.annotations.creator`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ClaimSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status ClaimStatus `json:"status,omitempty"`
}

// ClaimSpec stays as it was written. Defaults go onto the ClusterManager.
type ClaimSpec struct {
	clusterv1.Shape `json:",inline"`
	// The ClusterManager's name: up to 47 lower-case letters, digits and hyphens.
	ClusterName string `json:"clusterName"`
	// +optional
	AWS clusterv1.AWS `json:"providerAwsSpec,omitzero"`
	// +optional
	VSphere clusterv1.VSphere `json:"providerVsphereSpec,omitzero"`
}

// Phase is where a claim stands. An approver writes Approved or Rejected.
//
// +kubebuilder:validation:Enum=Awaiting;Admitted;Approved;Rejected;Error;ClusterDeleted;"Cluster Deleted"
type Phase string

// The values of Phase that are in use.
const (
	Awaiting       Phase = "Awaiting"
	Approved       Phase = "Approved"
	Rejected       Phase = "Rejected"
	Error          Phase = "Error"
	ClusterDeleted Phase = "Cluster Deleted"
)

// ClaimStatus is that of either kind of claim.
type ClaimStatus struct {
	progress.Progress `json:",inline"`
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// The approver's words, or the operator's.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Reason string `json:"reason,omitempty"`
	// What the claim waits for.
	// +optional
	Message string `json:"message,omitempty"`
	// Admission fills this in, whatever is sent.
	// +optional
	Decision *Decision `json:"decision,omitempty"`
}

// Decision is a person's, on one generation of one claim.
type Decision struct {
	Phase Phase `json:"phase"`
	// The authenticated user.
	By string `json:"by"`
	// +optional
	Reason string      `json:"reason,omitempty"`
	Time   metav1.Time `json:"time"`
	// What shows that admission has written it.
	Seal string `json:"seal"`
}

// ClusterUpdateClaim asks for a change to a cluster, as that is when the claim is written.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cuc
// +kubebuilder:printcolumn:name=Cluster,type=string,JSONPath=`.spec.clusterName`
// +kubebuilder:printcolumn:name=Requester,type=string,JSONPath=`.metadata.annotations.creator`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterUpdateClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec UpdateSpec `json:"spec,omitzero"`
	// +optional
	// +kubebuilder:default={}
	Status UpdateStatus `json:"status,omitempty"`
}

// UpdateSpec leaves what it omits as it is.
type UpdateSpec struct {
	ClusterName string `json:"clusterName"`
	// +optional
	// +kubebuilder:validation:Minimum=1
	MasterNum int32 `json:"updatedMasterNum,omitempty"`
	// +optional
	// +kubebuilder:validation:Minimum=1
	WorkerNum int32 `json:"updatedWorkerNum,omitempty"`
	// A later patch, or the next minor. A version that has never come up can also be taken back.
	// +optional
	Version string `json:"updatedVersion,omitempty"`
	// The VM image, which on vSphere has to change with the version.
	// +optional
	Template string `json:"updatedVcenterTemplate,omitempty"`
	// Take the administrator's present settings, which may replace every machine or pod. A new version does that too.
	// +optional
	UpdateSettings bool `json:"updateSettings,omitempty"`
}

// UpdateStatus is rewritten only when something in it changes.
type UpdateStatus struct {
	ClaimStatus `json:",inline"`
	// The cluster's when the claim was written.
	// +optional
	CurrentMasterNum int32 `json:"currentMasterNum,omitempty"`
	// The cluster's when the claim was written.
	// +optional
	CurrentWorkerNum int32 `json:"currentWorkerNum,omitempty"`
}
