package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageConsumer is one client cluster, as its provider knows it. `storage-provider ticket` creates it.
// Deleting it ends the cluster's access, and keeps the data.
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

// ConsumerState says how far a consumer is in onboarding or offboarding.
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

// StorageConsumerSpec holds everything about a consumer that must survive a restore. It holds no credential.
//
// +kubebuilder:validation:XValidation:rule="oldSelf.state != 'Offboarded' || self.state == 'Offboarded' || self.ticketID != oldSelf.ticketID",message="an offboarded consumer comes back only with a new ticket",fieldPath=".state"
// +kubebuilder:validation:XValidation:rule="!self.?allowUnfencing.orValue(false) || self.?networks.orValue([]).size() > 0",message="needs spec.networks, which hold the nodes that it may unfence",fieldPath=".allowUnfencing"
type StorageConsumerSpec struct {
	// A random ID that ties shares to this consumer, and not to a later one of the same name.
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{16}$`
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot change"
	Tenant string `json:"tenant"`
	// Only an Active consumer has access. Set it to Offboarded to end the client's access.
	State ConsumerState `json:"state"`
	// How much all its shares may hold together, and how large their volumes may be in total. Without a quota
	// there is no limit.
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
	// Allow the provisioner keys of its block shares to lift the fence of a node in its networks. The administrator of
	// a client with fenceLostNodes can then bring that node back.
	// +optional
	AllowUnfencing bool `json:"allowUnfencing,omitempty"`
	// The ID of the only ticket that is valid for this consumer.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	TicketID string `json:"ticketID"`
	// The name that the client cluster gave when it used the ticket.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ClientName string `json:"clientName,omitempty"`
}

// StorageConsumerStatus is the observed state of a consumer.
type StorageConsumerStatus struct {
	progress.Progress `json:",inline"`

	// How much data its shares hold, revoked ones included. While that is unknown, it is absent and not zero.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of the sizes of the volumes in its shares, revoked ones included.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
	// The monitors that its client is given, as NAME=HOST:PORT.
	// +optional
	Monitors []string `json:"monitors,omitempty"`
}
