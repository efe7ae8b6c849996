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

// Login is how the operator and the pods log in to Doris.
type Login struct {
	// An account for managing nodes. Prefer authSecret, which wins.
	AdminUser *AdminUser `json:"adminUser,omitempty"`
	// A Secret with the username and password of an account for managing nodes.
	AuthSecret string `json:"authSecret,omitempty"`
	// Has the operator set root's password, and change it when the Secret does. A new cluster without one gets a generated one.
	RootPasswordSecretRef *SecretKey `json:"rootPasswordSecretRef,omitempty"`
}

// AdminUser is an account, with its password in plain sight.
type AdminUser struct {
	// The account's name; root if unset.
	Name string `json:"name,omitempty"`
	// Its password.
	Password string `json:"password,omitempty"`
}

// SecretKey is one value of a Secret.
type SecretKey struct {
	// A Secret in this namespace.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// The key; password if unset.
	Key string `json:"key,omitempty"`
}

// Kerberos is what Doris needs to reach Kerberised storage.
type Kerberos struct {
	// A ConfigMap with krb5.conf.
	Krb5ConfigMap string `json:"krb5ConfigMap,omitempty"`
	// A Secret with keytabs.
	KeytabSecretName string `json:"keytabSecretName,omitempty"`
	// The directory in which Doris finds the keytabs; /etc/keytab if unset.
	KeytabPath string `json:"keytabPath,omitempty"`
}

// Service shapes the Service for a group's clients.
type Service struct {
	// ClusterIP if unset.
	// +kubebuilder:validation:Enum="";ClusterIP;NodePort;LoadBalancer
	Type string `json:"type,omitempty"`
	// Annotations for the Service.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// NodePort fixes the node port of one of Doris's ports.
type NodePort struct {
	// Doris's port.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	TargetPort int32 `json:"targetPort,omitempty"`
	// The port on every Kubernetes node.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	NodePort int32 `json:"nodePort,omitempty"`
}

// NetworkPolicy adjusts the one that keeps all but Doris's own pods from a meta service.
type NetworkPolicy struct {
	// Who else may reach it, as in the from of a NetworkPolicy.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	ClientsFrom []networkingv1.NetworkPolicyPeer `json:"clientsFrom,omitempty"`
	// Lets everybody reach it.
	Disabled bool `json:"disabled,omitempty"`
}
