package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageShare is the RBD namespace or subvolume group of one claim, and its keys. Deleting it cuts off
// access, and keeps the data.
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

// StorageShareSpec is the claim, and what has become of it.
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
	// Holds the images, or the files' contents.
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	Pool string `json:"pool"`
	// Without one, the share is block storage.
	// +optional
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_][A-Za-z0-9_.-]*$`
	// +kubebuilder:validation:MaxLength=128
	FileSystem string `json:"fileSystem,omitempty"`
	// Goes into the client's StorageClass. The keys for it stay in the client cluster.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	EncryptionMethod string     `json:"encryptionMethod,omitempty"`
	State            ShareState `json:"state"`
	// Raise it by one for new keys. Those of the generation before stay valid, for volumes that are mounted.
	// Older ones are revoked, and their connections ended.
	// +optional
	// +kubebuilder:validation:Minimum=0
	KeyGeneration int32 `json:"keyGeneration,omitempty"`
}

// StorageShareStatus is rewritten only when something in it changes.
type StorageShareStatus struct {
	progress.Progress `json:",inline"`

	// What it holds, snapshots included, rounded up to whole MiB. The condition Measured says whether this is current.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of its volumes' sizes.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
	// How many volumes it has, without their snapshots.
	// +optional
	Volumes int32 `json:"volumes,omitempty"`
}
