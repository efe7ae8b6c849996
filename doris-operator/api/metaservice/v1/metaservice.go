package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/doris-operator/api/common"
)

// AllowedNamespacesAnnotation is a comma-separated list of other namespaces. Clusters in them may reach the meta
// service, and are given its token. The value * stands for all namespaces.
const AllowedNamespacesAnnotation = "doris.quartet.dev/allowed-namespaces"

// DorisDisaggregatedMetaService is a meta service and its FoundationDB, for clusters to share.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=ddm
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="FdbStatus",type=string,JSONPath=`.status.fdbStatus.availableStatus`
// +kubebuilder:printcolumn:name="MSStatus",type=string,JSONPath=`.status.msStatus.phase`
// +kubebuilder:printcolumn:name="RecyclerStatus",type=string,JSONPath=`.status.recyclerStatus.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:validation:XValidation:rule=`has(self.spec)`,message="is missing; give at least spec.ms",fieldPath=".spec"
// +kubebuilder:validation:XValidation:rule=`size(self.metadata.name) <= 40`,message="metadata.name must have at most 40 characters, or the labels of its pods would be too long"
// +kubebuilder:validation:XValidation:rule=`self.metadata.name.matches('^[a-z][-a-z0-9]*$')`,message="metadata.name must start with a letter and hold only lower-case letters, digits and hyphens, because Services are named after it"
type DorisDisaggregatedMetaService struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MetaServiceSpec `json:"spec,omitempty"`
	// +kubebuilder:default={}
	Status MetaServiceStatus `json:"status,omitempty"`
}

// MetaServiceSpec is the desired state of the meta service.
//
// +kubebuilder:validation:XValidation:rule=`has(self.ms)`,message="is missing; give at least its image",fieldPath=".ms"
type MetaServiceSpec struct {
	// The FoundationDBCluster, which FoundationDB's operator runs. It outlives this resource.
	FDB *FoundationDB `json:"fdb,omitempty"`
	// The meta service.
	MS *GroupSpec `json:"ms,omitempty"`
	// The recycler, which erases dropped data from the object store.
	Recycler *GroupSpec `json:"recycler,omitempty"`
	// Who may reach the pods. A new meta service gets a NetworkPolicy by default, an older one only if this is set.
	NetworkPolicy *common.NetworkPolicy `json:"networkPolicy,omitempty"`
}

// GroupSpec describes the pods of the meta service or of the recycler.
type GroupSpec struct {
	common.Nodes `json:",inline"`

	// Labels for the pods.
	Labels map[string]string `json:"labels,omitempty"`
	// ConfigMaps to mount. The port and the token come from the doris_cloud.conf among them.
	ConfigMaps []common.ConfigMapMount `json:"configMaps,omitempty"`
	// A claim for each pod's logs.
	PersistentVolume *PersistentVolume `json:"persistentVolume,omitempty"`
	// The Service for clients.
	Service *Service `json:"service,omitempty"`
}

// PersistentVolume is a template for claims.
type PersistentVolume struct {
	// Annotations for the claims.
	Annotations map[string]string `json:"annotations,omitempty"`
	// The claims' spec. Only the size can change, and only upwards.
	PersistentVolumeClaimSpec corev1.PersistentVolumeClaimSpec `json:"persistentVolumeClaimSpec,omitempty"`
}

// Service configures the Service for a group's clients.
type Service struct {
	common.Service `json:",inline"`

	// The IP address to request, if the type is LoadBalancer.
	LoadBalancerIP string `json:"loadBalancerIP,omitempty"`
	// Node ports to use instead of those that Kubernetes would choose.
	PortMaps []common.NodePort `json:"portMaps,omitempty"`
}

// FoundationDB describes the FoundationDBCluster that the operator creates.
type FoundationDB struct {
	common.Placement `json:",inline"`

	// The server's image. A tag such as 7.1.38, the default, also gives the version.
	Image string `json:"image,omitempty"`
	// The sidecar's image.
	SidecarImage string `json:"sidecarImage,omitempty"`
	// Requests and limits of the sidecar and the init container. FoundationDB's operator has defaults.
	SidecarResources *corev1.ResourceRequirements `json:"sidecarResources,omitempty"`
	// The pods' ServiceAccount.
	ServiceAccount string `json:"serviceAccount,omitempty"`
	// Labels for the pods.
	Labels map[string]string `json:"labels,omitempty"`
	// The template for the claims of FoundationDB's pods.
	VolumeClaimTemplate *ClaimTemplate `json:"volumeClaimTemplate,omitempty"`
}

// ClaimTemplate has the form of a PersistentVolumeClaim.
type ClaimTemplate struct {
	// Copied to the FoundationDBCluster unchanged.
	APIVersion string `json:"apiVersion,omitempty"`
	// Copied to the FoundationDBCluster unchanged.
	Kind string `json:"kind,omitempty"`
	// The claims' name, labels and annotations.
	Metadata metav1.ObjectMeta `json:"metadata,omitzero,omitempty"`
	// The claims' spec.
	Spec corev1.PersistentVolumeClaimSpec `json:"spec,omitempty"`
	// Unsupported, since a template has no status.
	// +kubebuilder:pruning:PreserveUnknownFields
	Status *runtime.RawExtension `json:"status,omitempty"`
}
