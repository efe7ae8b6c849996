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

// StorageClientSpec says where the provider is, and how the client and the provider authenticate each other.
//
// +kubebuilder:validation:XValidation:rule=`self.?onboardingTicket.orValue("") == "" || !has(self.onboardingTicketSecretRef)`,message="set only one of onboardingTicket and onboardingTicketSecretRef"
type StorageClientSpec struct {
	// The provider's host and port, such as storage.example:31659.
	// +kubebuilder:validation:MaxLength=300
	StorageProviderEndpoint string `json:"storageProviderEndpoint"`
	// The ticket that the provider's administrator has issued. It is needed only until the client is connected.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	OnboardingTicket string `json:"onboardingTicket,omitempty"`
	// A Secret in the operator's namespace that holds the ticket.
	// +optional
	OnboardingTicketSecretRef *SecretKey `json:"onboardingTicketSecretRef,omitempty"`
	// How the provider's certificate is verified. It is needed unless the ticket has a pin, as those of
	// storage-provider do.
	// +optional
	TLS *TLS `json:"tls,omitempty"`
}

// SecretKey names one value of a Secret.
type SecretKey struct {
	// The name of the Secret.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// The key in the Secret's data.
	// +optional
	// +kubebuilder:default=ticket
	Key string `json:"key,omitempty"`
}

// TLS says how to verify the provider's certificate: with a CA, with a pin, or by trusting the first one seen.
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
	// If there is neither a CA nor a pin, pin the key of the first server that answers. If that is an impostor, it
	// gets the ticket.
	// +optional
	TrustOnFirstUse bool `json:"trustOnFirstUse,omitempty"`
}

// ClientPhase summarises a client's conditions.
type ClientPhase string

// The values of ClientPhase.
const (
	ClientInitializing ClientPhase = "Initializing"
	ClientOnboarding   ClientPhase = "Onboarding"
	ClientConnected    ClientPhase = "Connected"
	ClientOffboarding  ClientPhase = "Offboarding"
)

// StorageClientStatus is the observed state of a client.
type StorageClientStatus struct {
	progress.Progress `json:",inline"`

	// Connected means that the client is onboarded. The condition Ready says whether the provider answers now.
	// +optional
	Phase ClientPhase `json:"phase,omitempty"`
	// The consumer's ID, if Red Hat's operator has stored it here. It is a credential, so this operator moves it
	// to a Secret.
	// +optional
	ID string `json:"id,omitempty"`
	// The version of the protocol that the provider uses.
	// +optional
	ProviderVersion string `json:"providerVersion,omitempty"`
	// Ceph's monitors, as the provider last gave them.
	// +optional
	Monitors []string `json:"monitors,omitempty"`
	// The quota that the provider has set.
	// +optional
	Quota *resource.Quantity `json:"quota,omitempty"`
	// How much data the client stores, if the provider reports that.
	// +optional
	Used *resource.Quantity `json:"used,omitempty"`
	// The sum of the volumes' sizes at the provider, if the provider reports that.
	// +optional
	Provisioned *resource.Quantity `json:"provisioned,omitempty"`
}
