package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Certificates makes the operator issue and renew certificates, from CAs that belong to this cluster alone.
//
// +kubebuilder:validation:XValidation:rule=`self.?client.orValue(false) || self.?peer.orValue(false)`,message="asks for nothing; set client, peer or both to true"
// +kubebuilder:validation:XValidation:rule=`!has(self.hosts) || self.?client.orValue(false)`,message="are for the certificate that clients see; set client to true, or remove them",fieldPath=".hosts"
type Certificates struct {
	// Encrypts client traffic, and admits only clients with a certificate, such as the one in the Secret
	// <name>-client-tls. Use it instead of etcd.clientUrlTls.
	// +optional
	Client bool `json:"client,omitempty"`
	// Encrypts traffic between members. Use it instead of etcd.peerUrlTls. This is also the default, unless the cluster
	// has its own peer certificates or peer URLs, or joins another cluster.
	// +optional
	Peer bool `json:"peer,omitempty"`
	// More DNS names and IP addresses by which clients reach the cluster, such as a load balancer's.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=253
	Hosts []string `json:"hosts,omitempty"`
	// How long a certificate lasts; 2160h (90 days) by default. It is renewed after two thirds of that.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('10m')`,message="must be a duration of at least 10m, in h or m, such as 2160h"
	Validity *metav1.Duration `json:"validity,omitempty"`
	// How long a new CA lasts; 87600h (ten years) by default. It is rotated after two thirds of that.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('24h')`,message="must be a duration of at least 24h, in h, such as 87600h"
	CAValidity *metav1.Duration `json:"caValidity,omitempty"`
	// A CA rotation changes the clients' Secret twice. This is how long the operator waits after each change, so that
	// clients can reload the Secret; 24h by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m or s, such as 24h"
	Overlap *metav1.Duration `json:"overlap,omitempty"`
}

// ClientSecretName returns the name of the Secret with ca.crt, tls.crt and tls.key for the clients of an Etcd that sets
// spec.certificates.client.
func ClientSecretName(etcdName string) string { return etcdName + "-client-tls" }
