package common

import networkingv1 "k8s.io/api/networking/v1"

// SecretMount puts a Secret's keys in a directory.
type SecretMount struct {
	// A Secret in this namespace.
	SecretName string `json:"secretName,omitempty"`
	// The directory; /etc/doris if unset.
	MountPath string `json:"mountPath,omitempty"`
}

// ConfigMapMount puts a ConfigMap's keys in a directory.
type ConfigMapMount struct {
	// A ConfigMap in this namespace.
	Name string `json:"name,omitempty"`
	// The directory. Files in the default, /etc/doris, replace the image's conf files.
	MountPath string `json:"mountPath,omitempty"`
}

// Login says how the operator and the pods log in to Doris.
type Login struct {
	// An account for managing nodes. Prefer authSecret, which takes precedence.
	AdminUser *AdminUser `json:"adminUser,omitempty"`
	// A Secret with the username and password of an account for managing nodes.
	AuthSecret string `json:"authSecret,omitempty"`
	// A Secret with root's password, which the operator keeps in sync. If unset, a new cluster gets a generated one.
	RootPasswordSecretRef *SecretKey `json:"rootPasswordSecretRef,omitempty"`
}

// AdminUser is an account whose password is in the manifest.
type AdminUser struct {
	// The account's name; root if unset.
	Name string `json:"name,omitempty"`
	// The account's password, as plain text.
	Password string `json:"password,omitempty"`
}

// SecretKey names one key of a Secret.
type SecretKey struct {
	// A Secret in this namespace.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// The key; password if unset.
	Key string `json:"key,omitempty"`
}

// Kerberos names the files that Doris needs to reach storage that uses Kerberos.
type Kerberos struct {
	// A ConfigMap with krb5.conf.
	Krb5ConfigMap string `json:"krb5ConfigMap,omitempty"`
	// A Secret with keytabs.
	KeytabSecretName string `json:"keytabSecretName,omitempty"`
	// The directory in which Doris finds the keytabs; /etc/keytab if unset.
	KeytabPath string `json:"keytabPath,omitempty"`
}

// Service configures the Service for a group's clients.
type Service struct {
	// The Service's type; ClusterIP if unset.
	// +kubebuilder:validation:Enum="";ClusterIP;NodePort;LoadBalancer
	Type string `json:"type,omitempty"`
	// Annotations for the Service.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// NodePort sets the node port for one of Doris's ports.
type NodePort struct {
	// The port that Doris listens on.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	TargetPort int32 `json:"targetPort,omitempty"`
	// The port on every Kubernetes node.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	NodePort int32 `json:"nodePort,omitempty"`
}

// NetworkPolicy configures the policy that lets only Doris's own pods reach a meta service.
type NetworkPolicy struct {
	// Other clients that may reach the meta service, in the form of a NetworkPolicy's from field.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	ClientsFrom []networkingv1.NetworkPolicyPeer `json:"clientsFrom,omitempty"`
	// Creates no NetworkPolicy, so that any client can reach the meta service.
	Disabled bool `json:"disabled,omitempty"`
}
