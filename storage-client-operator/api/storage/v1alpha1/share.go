package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageShare is the RBD namespace or subvolume group of one claim, and its keys. Deleting it ends the
// client's access, and keeps the data.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=share
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^share-[0-9a-f]{20}$')",message="metadata.name is also a name in Ceph, and must be share- and 20 hexadecimal digits"
// +kubebuilder:printcolumn:name="Consumer",type=string,JSONPath=`.spec.consumer`
// +kubebuilder:printcolumn:name="Claim",type=string,JSONPath=`.spec.claim`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.spec.state`
// +kubebuilder:printcolumn:name="Used",type=string,JSONPath=`.status.used`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type StorageShare struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec StorageShareSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status StorageShareStatus `json:"status,omitempty"`
}

// ShareState says whether a share has keys, and whether it has data.
//
// +kubebuilder:validation:Enum=Granted;Revoked;Purged
type ShareState string

// The values of ShareState. Purged erases the data.
const (
	Granted ShareState = "Granted"
	Revoked ShareState = "Revoked"
	Purged  ShareState = "Purged"
)

// StorageShareSpec describes the claim that a share is for, and the share's desired state.
//
// +kubebuilder:validation:XValidation:rule="self.state != 'Purged' || oldSelf.state != 'Granted'",message="revoke a share before purging it",fieldPath=".state"
// +kubebuilder:validation:XValidation:rule="oldSelf.state != 'Purged' || self.state == 'Purged'",message="a purge cannot be called off",fieldPath=".state"
// +kubebuilder:validation:XValidation:rule=`[self.consumer, self.tenant, self.claim, self.pool, self.?fileSystem.orValue(""), self.?encryptionMethod.orValue("")] == [oldSelf.consumer, oldSelf.tenant, oldSelf.claim, oldSelf.pool, oldSelf.?fileSystem.orValue(""), oldSelf.?encryptionMethod.orValue("")]`,message="only state and keyGeneration can change"
type StorageShareSpec struct {
	// The StorageConsumer's name.
	// +kubebuilder:validation:MaxLength=253
	Consumer string `json:"consumer"`
	// The StorageConsumer's spec.tenant.
	// +kubebuilder:validation:MaxLength=16
	Tenant string `json:"tenant"`
	// The StorageClaim's name in the client cluster.
	// +kubebuilder:validation:MaxLength=253
	Claim string `json:"claim"`
	// The Ceph pool that holds the images, or the contents of the files.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	Pool string `json:"pool"`
	// The CephFS file system. If it is empty, the share is block storage.
	// +optional
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	FileSystem string `json:"fileSystem,omitempty"`
	// The encryption method in the client's StorageClass. The encryption keys stay in the client cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	EncryptionMethod string `json:"encryptionMethod,omitempty"`
	// Granted gives the client keys. Revoked removes them, and keeps the data. Purged erases the data.
	State ShareState `json:"state"`
	// Raise it by one to get new keys. The keys of the previous generation stay valid, for volumes that are mounted.
	// Older keys are revoked, and their connections are ended.
	// +optional
	// +kubebuilder:validation:Minimum=0
	KeyGeneration int32 `json:"keyGeneration,omitempty"`
}

// StorageShareStatus is the observed state of a share.
type StorageShareStatus struct {
	progress.Progress `json:",inline"`

	// How much data it holds, snapshots included, rounded up to whole MiB. The condition Measured says whether this
	// is current.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of its volumes' sizes.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
	// How many volumes it has, without their snapshots.
	// +optional
	Volumes int32 `json:"volumes,omitempty"`
}
