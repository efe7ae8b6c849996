package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/shared/progress"
)

// Finalizer holds a claim of either kind until the operator has archived the record of its approval.
const Finalizer = "claims.quartet.dev/claim"

// ClusterClaim requests a cluster. Once it has been carried out, it cannot change, and it stays as the record of the
// approval.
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

// ClaimSpec describes the requested cluster. The operator writes defaults to the ClusterManager, and never here.
type ClaimSpec struct {
	clusterv1.Shape `json:",inline"`
	// The ClusterManager's name: up to 47 lower-case letters, digits and hyphens.
	ClusterName string `json:"clusterName"`
	// The settings for the provider AWS.
	// +optional
	AWS clusterv1.AWS `json:"providerAwsSpec,omitzero"`
	// The settings for the provider vSphere.
	// +optional
	VSphere clusterv1.VSphere `json:"providerVsphereSpec,omitzero"`
}

// Phase is the state of a claim's approval. An approver sets it to Approved or Rejected.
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

// ClaimStatus is the state of a claim and of its approval.
type ClaimStatus struct {
	progress.Progress `json:",inline"`
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Why the claim is in this phase, from the approver or from the operator.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Reason string `json:"reason,omitempty"`
	// What the claim waits for.
	// +optional
	Message string `json:"message,omitempty"`
	// Who approved or rejected the claim. The admission webhook sets it, and ignores a value that a user sends.
	// +optional
	Decision *Decision `json:"decision,omitempty"`
}

// Decision is a user's approval or rejection of one generation of one claim.
type Decision struct {
	// Approved or Rejected.
	Phase Phase `json:"phase"`
	// The authenticated user who decided.
	By string `json:"by"`
	// The reason that the user gave.
	// +optional
	Reason string `json:"reason,omitempty"`
	// When the user decided.
	Time metav1.Time `json:"time"`
	// The signature which shows that the admission webhook wrote this decision.
	Seal string `json:"seal"`
}

// ClusterUpdateClaim requests a change to a cluster. It applies to the cluster's current generation. If the cluster
// changes first, the claim fails, and you create a new one.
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

// UpdateSpec describes the requested change. A field that is omitted keeps its current value.
type UpdateSpec struct {
	// The name of the ClusterManager to change, in the same namespace.
	ClusterName string `json:"clusterName"`
	// The new number of masters. It must be odd.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MasterNum int32 `json:"updatedMasterNum,omitempty"`
	// The new number of workers.
	// +optional
	// +kubebuilder:validation:Minimum=1
	WorkerNum int32 `json:"updatedWorkerNum,omitempty"`
	// The new Kubernetes version: a later patch, or the next minor version. After an upgrade that never started, it can
	// also be the previous version.
	// +optional
	Version string `json:"updatedVersion,omitempty"`
	// The new VM image. On vSphere, it must change whenever the version does.
	// +optional
	Template string `json:"updatedVcenterTemplate,omitempty"`
	// Gives the cluster the administrator's current settings, which may replace every machine or pod. A new version
	// does that too.
	// +optional
	UpdateSettings bool `json:"updateSettings,omitempty"`
}

// UpdateStatus is the state of an update claim and of its approval.
type UpdateStatus struct {
	ClaimStatus `json:",inline"`
	// The number of masters that the cluster had when the claim was written.
	// +optional
	CurrentMasterNum int32 `json:"currentMasterNum,omitempty"`
	// The number of workers that the cluster had when the claim was written.
	// +optional
	CurrentWorkerNum int32 `json:"currentWorkerNum,omitempty"`
}
