package v1alpha1

import (
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// StorageClient connects this cluster to one storage provider.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 244",message="metadata.name must have at most 244 characters, to leave room for the names of its claims"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Provider",type=string,JSONPath=`.spec.storageProviderEndpoint`
// +kubebuilder:printcolumn:name="Used",type=string,JSONPath=`.status.used`
// +kubebuilder:printcolumn:name="Quota",type=string,JSONPath=`.status.quota`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="has(self.spec)",message="is missing; give at least storageProviderEndpoint and a ticket",fieldPath=".spec"
type StorageClient struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// +optional
	Spec StorageClientSpec `json:"spec"`
	// +optional
	// +kubebuilder:default={}
	Status StorageClientStatus `json:"status,omitempty"`
}

// StorageClientSpec says where the provider is, and how each side knows the other.
//
// +kubebuilder:validation:XValidation:rule=`self.?onboardingTicket.orValue("") == "" || !has(self.onboardingTicketSecretRef)`,message="set only one of onboardingTicket and onboardingTicketSecretRef"
type StorageClientSpec struct {
	// The provider's host and port, such as storage.example:31659.
	// +kubebuilder:validation:MaxLength=300
	StorageProviderEndpoint string `json:"storageProviderEndpoint"`
	// What the provider's administrator has issued. It is needed only until the client is connected.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	OnboardingTicket string `json:"onboardingTicket,omitempty"`
	// A Secret in the operator's namespace that holds the ticket.
	// +optional
	OnboardingTicketSecretRef *SecretKey `json:"onboardingTicketSecretRef,omitempty"`
	// How the provider is recognised. It is needed unless the ticket has a pin, as storage-provider's do.
	// +optional
	TLS *TLS `json:"tls,omitempty"`
}

// SecretKey names one value of a Secret.
type SecretKey struct {
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// +optional
	// +kubebuilder:default=ticket
	Key string `json:"key,omitempty"`
}

// TLS has a CA, a pin, or leave to take the pin from the provider.
//
// +kubebuilder:validation:XValidation:rule="!has(self.caBundle) || !has(self.pin)",message="set only one of caBundle and pin"
// +kubebuilder:validation:XValidation:rule="!has(self.serverName) || has(self.caBundle)",message="serverName needs caBundle"
type TLS struct {
	// The CAs to trust, in PEM.
	// +optional
	// +kubebuilder:validation:MaxLength=262144
	CABundle string `json:"caBundle,omitempty"`
	// The name that the certificate must have, if that is not the endpoint's host.
	// +optional
	ServerName string `json:"serverName,omitempty"`
	// The SHA-256 of the provider's public key, as sha256: and 64 hexadecimal digits.
	// +optional
	// +kubebuilder:validation:Pattern=`^sha256:[0-9a-fA-F]{64}$`
	Pin string `json:"pin,omitempty"`
	// If there is neither a CA nor a pin, pin the key of whoever answers first. An impostor would get the ticket.
	// +optional
	TrustOnFirstUse bool `json:"trustOnFirstUse,omitempty"`
}

// ClientPhase sums a client's conditions up.
type ClientPhase string

// The values of ClientPhase.
const (
	ClientInitializing ClientPhase = "Initializing"
	ClientOnboarding   ClientPhase = "Onboarding"
	ClientConnected    ClientPhase = "Connected"
	ClientOffboarding  ClientPhase = "Offboarding"
)

// StorageClientStatus is rewritten only when something in it changes.
type StorageClientStatus struct {
	progress.Progress `json:",inline"`

	// Connected means onboarded. The condition Ready says whether the provider answers now.
	// +optional
	Phase ClientPhase `json:"phase,omitempty"`
	// Where Red Hat's operator has left the consumer's ID. It is a credential, and is moved to a Secret.
	// +optional
	ID string `json:"id,omitempty"`
	// The version of the protocol that the provider speaks.
	// +optional
	ProviderVersion string `json:"providerVersion,omitempty"`
	// Ceph's monitors, as the provider last gave them.
	// +optional
	Monitors []string `json:"monitors,omitempty"`
	// What the provider allows.
	// +optional
	Quota *resource.Quantity `json:"quota,omitempty"`
	// What the provider has measured, if it tells.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of the volumes' sizes at the provider, if it tells.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
}
