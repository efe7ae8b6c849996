package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageClaim asks a provider for storage of one type, and becomes a StorageClass of the same name.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="StorageType",type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name="StorageProfile",type=string,JSONPath=`.spec.storageProfile`
// +kubebuilder:printcolumn:name="StorageClientName",type=string,JSONPath=`.spec.storageClient`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:validation:XValidation:rule="has(self.spec)",message="is missing; give at least type",fieldPath=".spec"
type StorageClaim struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec StorageClaimSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status StorageClaimStatus `json:"status,omitempty"`
}

// The values of spec.type. Upper and lower case are equivalent.
const (
	Block      = "block"
	SharedFile = "sharedfile"
)

// StorageClaimSpec describes the storage. It cannot be changed, because volumes depend on all of its fields.
//
// +kubebuilder:validation:XValidation:rule=`[self.type, self.storageClient, self.?encryptionMethod.orValue(""), self.?storageProfile.orValue("")] == [oldSelf.type, oldSelf.storageClient, oldSelf.?encryptionMethod.orValue(""), oldSelf.?storageProfile.orValue("")]`,message="a claim cannot change; make another"
// +kubebuilder:validation:XValidation:rule=`self.?encryptionMethod.orValue("") == "" || self.type.lowerAscii() == "block"`,message="only block storage can be encrypted",fieldPath=".encryptionMethod"
type StorageClaimSpec struct {
	// The type of storage: block or sharedfile.
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule=`self.lowerAscii() in ["block", "sharedfile"]`,message="must be block or sharedfile"
	Type string `json:"type"`
	// The name of the StorageClient. If it is empty, the claim uses the only client, or else the default one.
	// +optional
	// +kubebuilder:default=""
	// +kubebuilder:validation:MaxLength=253
	StorageClient string `json:"storageClient"`
	// The ID of an entry in the ConfigMap ceph-csi-kms-config, with which volumes are encrypted.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	EncryptionMethod string `json:"encryptionMethod,omitempty"`
	// The provider's pool to use. If it is empty, the provider uses its default pool.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	StorageProfile string `json:"storageProfile,omitempty"`
}

// IsBlock reports whether the claim is for block storage, and not for a shared file system.
func (s StorageClaimSpec) IsBlock() bool {
	return strings.EqualFold(s.Type, Block)
}

// ClaimPhase summarises a claim's conditions.
type ClaimPhase string

// The values of ClaimPhase.
const (
	ClaimInitializing ClaimPhase = "Initializing"
	ClaimConfiguring  ClaimPhase = "Configuring"
	ClaimReady        ClaimPhase = "Ready"
	ClaimDeleting     ClaimPhase = "Deleting"
	ClaimFailed       ClaimPhase = "Failed"
)

// StorageClaimStatus is the observed state of a claim.
type StorageClaimStatus struct {
	progress.Progress `json:",inline"`

	// A summary of the conditions. It stays Ready during an outage of the provider, which volumes do not need.
	// +optional
	Phase ClaimPhase `json:"phase,omitempty"`
	// What the CSI driver needs to find the claim's volumes.
	// +optional
	Location *Location `json:"location,omitempty"`
}

// Location is a claim's part of a Ceph cluster.
type Location struct {
	// The addresses of Ceph's monitors.
	Monitors []string `json:"monitors"`
	// The RADOS namespace with the images. For a file system, it has the driver's journal.
	// +optional
	RadosNamespace string `json:"radosNamespace,omitempty"`
	// The CephFS subvolume group with the volumes.
	// +optional
	SubvolumeGroup string `json:"subvolumeGroup,omitempty"`
	// The options with which the kernel mounts file volumes.
	// +optional
	KernelMountOptions string `json:"kernelMountOptions,omitempty"`
	// The Secret with which the driver detaches volumes.
	// +optional
	SecretName string `json:"secretName,omitempty"`
	// The Secret with which nodes mount volumes.
	// +optional
	NodeSecretName string `json:"nodeSecretName,omitempty"`
}
