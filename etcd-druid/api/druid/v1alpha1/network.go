package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
)

// NetworkPolicy adjusts the NetworkPolicy that the operator creates for the members. The peer port and the agent's port
// admit only members and the operator. Without client TLS, the client port admits only the Etcd's namespace. If another
// NetworkPolicy selects the members, the operator leaves their protection to that one.
type NetworkPolicy struct {
	// Other clients that may connect to a client port without TLS. It has the form of a NetworkPolicy's `from`.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	ClientsFrom []networkingv1.NetworkPolicyPeer `json:"clientsFrom,omitempty"`
	// Leaves every port open.
	// +optional
	Disabled bool `json:"disabled,omitempty"`
}

// ClientService holds additions to the Service that clients use.
type ClientService struct {
	// Extra annotations for the Service.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// Extra labels for the Service.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Routes clients to a member in their own zone or on their own node, if there is one.
	// +optional
	// +kubebuilder:validation:Enum=PreferSameZone;PreferSameNode;PreferClose
	TrafficDistribution *string `json:"trafficDistribution,omitempty"`
}

// TLSConfig names the Secrets that secure one port. They must be in the Etcd's namespace.
//
// +kubebuilder:validation:XValidation:rule=`self.tlsCASecretRef.?name.orValue("") != ""`,message="must name the Secret that holds the CA certificate",fieldPath=".tlsCASecretRef.name"
// +kubebuilder:validation:XValidation:rule=`self.serverTLSSecretRef.?name.orValue("") != ""`,message="must name the Secret that holds the server's tls.crt and tls.key",fieldPath=".serverTLSSecretRef.name"
type TLSConfig struct {
	// Secret with the CA certificates, in PEM, that both ends of a connection are checked against.
	TLSCASecretRef SecretReference `json:"tlsCASecretRef"`
	// Secret with the certificate (tls.crt) and key (tls.key) that members present.
	ServerTLSSecretRef corev1.SecretReference `json:"serverTLSSecretRef"`
	// Secret with the certificate (tls.crt) and key (tls.key) with which the operator and the agents
	// call the members.
	// +optional
	ClientTLSSecretRef corev1.SecretReference `json:"clientTLSSecretRef,omitzero"`
}

// PeerTLSConfig secures the traffic between members.
type PeerTLSConfig struct {
	TLSConfig `json:",inline"`
	// Admits any peer whose certificate the CA signed, even if the certificate does not list the
	// address that the peer calls from. Needed behind NAT, or without reverse DNS for pods.
	// +optional
	SkipClientSANVerification *bool `json:"skipClientSANVerification,omitempty"`
}

// SecretReference points at one key of a Secret.
type SecretReference struct {
	corev1.SecretReference `json:",inline"`
	// Which key of the Secret to read; ca.crt by default.
	// +optional
	DataKey *string `json:"dataKey,omitempty"`
}

// AdditionalAdvertisedURLs are URLs that members advertise in addition to their names in the cluster's DNS.
type AdditionalAdvertisedURLs struct {
	// URLs that members advertise to clients.
	// +optional
	ClientURLs *AdvertisedURLs `json:"clientURLs,omitempty"`
	// URLs that members advertise to other members.
	// +optional
	PeerURLs *AdvertisedURLs `json:"peerURLs,omitempty"`
}

// AdvertisedURLs are the extra URLs of one port.
type AdvertisedURLs struct {
	// Makes the listed members advertise only these URLs.
	// +optional
	OverrideDefaultURL *bool `json:"overrideDefaultURL,omitempty"`
	// The URLs of each member. An entry for a member that does not exist yet takes effect when the cluster grows to
	// include it.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10
	Members []MemberURLs `json:"members"`
}

// MemberURLs are one member's extra URLs.
type MemberURLs struct {
	// The member's name. It is the pod's name, preceded by <memberNamePrefix>- if that is set.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9]*-[0-9]+$`
	Name string `json:"name"`
	// The member's URLs, each as scheme://host:port. The scheme must be https if the port uses TLS, and http otherwise.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`self.all(u, u.matches(r'^https?://[^/?#@,=\s]+:[0-9]{1,5}$'))`,message="every URL must be http(s)://host:port, with a port and no path"
	URLs []string `json:"urls"`
}

// MemberPeerURLs are one member's extra peer URLs, in the older form.
type MemberPeerURLs struct {
	// The member's name. It is the pod's name, preceded by <memberNamePrefix>- if that is set.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9][-a-z0-9]*-[0-9]+$`
	MemberName string `json:"memberName"`
	// The member's URLs, each as scheme://host:port. The scheme must be https if spec.etcd.peerUrlTls or
	// spec.certificates.peer is set, and http otherwise.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`self.all(u, u.matches(r'^https?://[^/?#@,=\s]+:[0-9]{1,5}$'))`,message="every URL must be http(s)://host:port, with a port and no path"
	URLs []string `json:"urls"`
}

// ExistingCluster is an etcd cluster that runs elsewhere.
type ExistingCluster struct {
	// All of its members, as `etcdctl member list` shows them.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:XValidation:rule=`self.all(a, self.exists_one(b, a.name == b.name))`,message="must list each member's name once"
	Members []ExistingMember `json:"members"`
	// URLs at which its client API can be reached.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`self.all(u, isURL(u) && u.matches('^https?://.'))`,message="every endpoint must be a URL such as https://etcd.example:2379"
	ClientEndpoints []string `json:"clientEndpoints"`
}

// ExistingMember is a member of an ExistingCluster.
type ExistingMember struct {
	// The member's name in the other cluster.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
	// The URLs that the member advertises to other members.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule=`self.all(u, u.matches(r'^https?://[^/?#@,=\s]+:[0-9]{1,5}$'))`,message="every URL must be http(s)://host:port, with a port and no path"
	PeerURLs []string `json:"peerUrls"`
}
