package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageConsumer is one client cluster, as its provider knows it. `storage-provider ticket` creates it.
// Deleting it cuts off access, and keeps the data.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=consumer
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.spec.state`
// +kubebuilder:printcolumn:name="Used",type=string,JSONPath=`.status.used`
// +kubebuilder:printcolumn:name="Provisioned",type=string,JSONPath=`.status.provisioned`
// +kubebuilder:printcolumn:name="Quota",type=string,JSONPath=`.spec.quota`
// +kubebuilder:printcolumn:name="Heard",type=string,JSONPath=`.status.conditions[?(@.type=="Heard")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type StorageConsumer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec StorageConsumerSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status StorageConsumerStatus `json:"status,omitempty"`
}

// ConsumerState says how far a ticket has come.
//
// +kubebuilder:validation:Enum=Invited;Onboarding;Active;Offboarded
type ConsumerState string

// The values of ConsumerState. Only an active consumer has keys.
const (
	Invited    ConsumerState = "Invited"
	Onboarding ConsumerState = "Onboarding"
	Active     ConsumerState = "Active"
	Offboarded ConsumerState = "Offboarded"
)

// StorageConsumerSpec holds all that must survive a restore, and no credential.
//
// +kubebuilder:validation:XValidation:rule="oldSelf.state != 'Offboarded' || self.state == 'Offboarded' || self.ticketID != oldSelf.ticketID",message="an offboarded consumer comes back only with a new ticket",fieldPath=".state"
// +kubebuilder:validation:XValidation:rule="!self.?allowUnfencing.orValue(false) || self.?networks.orValue([]).size() > 0",message="needs spec.networks, which hold the nodes that it may unfence",fieldPath=".allowUnfencing"
type StorageConsumerSpec struct {
	// Ties shares to this consumer, and not to a later one of the same name.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{16}$`
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change"
	Tenant string `json:"tenant"`
	// Set it to Offboarded to cut the client off.
	State ConsumerState `json:"state"`
	// How much all its shares may hold together, and how large their volumes may be. Without one there is no limit.
	// +optional
	// +kubebuilder:validation:XValidation:rule="isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0'))",message="must be a size above zero, such as 100Gi"
	Quota *resource.Quantity `json:"quota,omitempty"`
	// The addresses from which Ceph sees its nodes and pods, such as 10.8.0.0/16. Its keys can then blocklist only
	// these, and can fence a whole node among them. So list no address that another cluster shares.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:items:Format=cidr
	Networks []string `json:"networks,omitempty"`
	// Let its block provisioner keys lift the fence of a node in its networks, so that the administrator of a client
	// with fenceLostNodes can bring that node back.
	// +optional
	AllowUnfencing bool `json:"allowUnfencing,omitempty"`
	// The one ticket that is valid for it.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TicketID string `json:"ticketID"`
	// What the cluster that has used the ticket calls itself.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ClientName string `json:"clientName,omitempty"`
}

// StorageConsumerStatus is rewritten only when something in it changes.
type StorageConsumerStatus struct {
	progress.Progress `json:",inline"`

	// What its shares hold, revoked ones included. It is absent, and never zero, while that is unknown.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of the sizes of the volumes in its shares, revoked ones included.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
	// What its client is told, as NAME=HOST:PORT.
	// +optional
	Monitors []string `json:"monitors,omitempty"`
}
