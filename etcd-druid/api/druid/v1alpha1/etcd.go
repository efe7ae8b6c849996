package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Etcd is an etcd cluster whose members run as the pods of a StatefulSet. Clients reach it through
// the Service <name>-client. Deleting it leaves the members' volumes in place.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.ready`
// +kubebuilder:printcolumn:name="Quorate",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="All Members Ready",type=string,JSONPath=`.status.conditions[?(@.type=="AllMembersReady")].status`
// +kubebuilder:printcolumn:name="Backup Ready",type=string,JSONPath=`.status.conditions[?(@.type=="BackupReady")].status`
// +kubebuilder:printcolumn:name="Cluster ID Mismatch",type=string,JSONPath=`.status.conditions[?(@.type=="ClusterIDMismatch")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Version",type=string,JSONPath=`.status.version`,priority=1
// +kubebuilder:printcolumn:name="Cluster Size",type=integer,JSONPath=`.spec.replicas`,priority=1
// +kubebuilder:printcolumn:name="Current Replicas",type=integer,JSONPath=`.status.currentReplicas`,priority=1
// +kubebuilder:printcolumn:name="Ready Replicas",type=integer,JSONPath=`.status.readyReplicas`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.lastOperation.description`
// +kubebuilder:validation:XValidation:rule=`has(self.spec)`,message="is missing; give at least spec.replicas",fieldPath=".spec"
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || size(self.metadata.name) <= 52`,message="metadata.name must have at most 52 characters, or the labels of its pods would be too long; choose a shorter name",optionalOldSelf=true
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || self.metadata.name.matches('^[a-z][-a-z0-9]*$')`,message="metadata.name must start with a letter and hold only lower-case letters, digits and hyphens, because Services are named after it",optionalOldSelf=true
// +kubebuilder:validation:XValidation:rule=`!has(self.spec) || !has(oldSelf.spec) || has(self.spec.storageCapacity) && type(self.spec.storageCapacity) == string && (self.spec.storageCapacity.matches('[eE][-+]?0*[1-9][0-9]{2}') || !isQuantity(self.spec.storageCapacity)) || [(has(self.spec.storageCapacity) ? (type(self.spec.storageCapacity) == int ? quantity('0').add(self.spec.storageCapacity) : quantity(self.spec.storageCapacity)) : quantity('16Gi'))].all(wanted, [(has(oldSelf.spec.storageCapacity) ? (type(oldSelf.spec.storageCapacity) == int ? quantity('0').add(oldSelf.spec.storageCapacity) : quantity(oldSelf.spec.storageCapacity)) : quantity('16Gi'))].all(previous, wanted.compareTo(previous) == 0 || !wanted.isLessThan(has(oldSelf.status) && has(oldSelf.status.storageCapacity) ? (type(oldSelf.status.storageCapacity) == int ? quantity('0').add(oldSelf.status.storageCapacity) : quantity(oldSelf.status.storageCapacity)) : previous)))`,message="volumes cannot shrink; ask for at least their present size, which status.storageCapacity shows (unset means 16Gi)",fieldPath=".spec.storageCapacity"
// +kubebuilder:validation:XValidation:rule=`!self.?spec.?etcd.?additionalAdvertisePeerURLs.hasValue() || self.spec.etcd.additionalAdvertisePeerURLs.all(m, m.memberName.substring(0, m.memberName.lastIndexOf('-')) == (has(self.spec.memberNamePrefix) ? self.spec.memberNamePrefix + '-' : "") + self.metadata.name)`,message="every entry must name a member of this cluster: <metadata.name>-<ordinal>, after <memberNamePrefix>- if that is set",fieldPath=".spec.etcd.additionalAdvertisePeerURLs"
// +kubebuilder:validation:XValidation:rule=`!self.?spec.?etcd.?additionalAdvertisedURLs.?peerURLs.?members.hasValue() || self.spec.etcd.additionalAdvertisedURLs.peerURLs.members.all(m, m.name.substring(0, m.name.lastIndexOf('-')) == (has(self.spec.memberNamePrefix) ? self.spec.memberNamePrefix + '-' : "") + self.metadata.name)`,message="every entry must name a member of this cluster: <metadata.name>-<ordinal>, after <memberNamePrefix>- if that is set",fieldPath=".spec.etcd.additionalAdvertisedURLs.peerURLs.members"
// +kubebuilder:validation:XValidation:rule=`!self.?spec.?etcd.?additionalAdvertisedURLs.?clientURLs.?members.hasValue() || self.spec.etcd.additionalAdvertisedURLs.clientURLs.members.all(m, m.name.substring(0, m.name.lastIndexOf('-')) == (has(self.spec.memberNamePrefix) ? self.spec.memberNamePrefix + '-' : "") + self.metadata.name)`,message="every entry must name a member of this cluster: <metadata.name>-<ordinal>, after <memberNamePrefix>- if that is set",fieldPath=".spec.etcd.additionalAdvertisedURLs.clientURLs.members"
type Etcd struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// The cluster that you want.
	// +optional
	Spec EtcdSpec `json:"spec"`
	// The cluster as the operator last saw it.
	// +optional
	// +kubebuilder:default={}
	Status EtcdStatus `json:"status,omitzero"`
}

// EtcdList is a list of Etcds.
//
// +kubebuilder:object:root=true
type EtcdList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Etcd `json:"items"`
}

// EtcdSpec describes a cluster. WithDefaults fills in the fields that are unset.
//
// +kubebuilder:validation:XValidation:rule=`has(self.storageClass) ? has(oldSelf.storageClass) && self.storageClass == oldSelf.storageClass : !has(oldSelf.storageClass)`,message="cannot be set, changed or removed after creation, because a volume cannot move to another class; revert it, or create another Etcd",fieldPath=".storageClass"
// +kubebuilder:validation:XValidation:rule=`has(self.volumeClaimTemplate) ? has(oldSelf.volumeClaimTemplate) && self.volumeClaimTemplate == oldSelf.volumeClaimTemplate : !has(oldSelf.volumeClaimTemplate)`,message="cannot be set, changed or removed after creation, because members would lose their volumes; revert it, or create another Etcd",fieldPath=".volumeClaimTemplate"
// +kubebuilder:validation:XValidation:rule=`has(self.memberNamePrefix) ? has(oldSelf.memberNamePrefix) && self.memberNamePrefix == oldSelf.memberNamePrefix : !has(oldSelf.memberNamePrefix)`,message="cannot be set, changed or removed after creation, because members are known by their names; revert it, or create another Etcd",fieldPath=".memberNamePrefix"
// +kubebuilder:validation:XValidation:rule=`!self.?etcd.?bootstrapWithExistingCluster.hasValue() || oldSelf.?etcd.?bootstrapWithExistingCluster.hasValue()`,message="cannot be added after creation, because a cluster with data of its own cannot join another; create a new Etcd with it",fieldPath=".etcd.bootstrapWithExistingCluster"
// +kubebuilder:validation:XValidation:rule=`!self.?etcd.?additionalAdvertisePeerURLs.hasValue() || self.etcd.additionalAdvertisePeerURLs.all(m, m.urls.all(u, u.startsWith('https://') == (has(self.etcd.peerUrlTls) || self.?certificates.?peer.orValue(false))))`,message="URLs must start with https:// if spec.etcd.peerUrlTls or spec.certificates.peer is set, and with http:// otherwise",fieldPath=".etcd.additionalAdvertisePeerURLs"
// +kubebuilder:validation:XValidation:rule=`!self.?etcd.?additionalAdvertisedURLs.?peerURLs.?members.hasValue() || self.etcd.additionalAdvertisedURLs.peerURLs.members.all(m, m.urls.all(u, u.startsWith('https://') == (has(self.etcd.peerUrlTls) || self.?certificates.?peer.orValue(false))))`,message="URLs must start with https:// if spec.etcd.peerUrlTls or spec.certificates.peer is set, and with http:// otherwise",fieldPath=".etcd.additionalAdvertisedURLs.peerURLs"
// +kubebuilder:validation:XValidation:rule=`!self.?etcd.?additionalAdvertisedURLs.?clientURLs.?members.hasValue() || self.etcd.additionalAdvertisedURLs.clientURLs.members.all(m, m.urls.all(u, u.startsWith('https://') == (has(self.etcd.clientUrlTls) || self.?certificates.?client.orValue(false))))`,message="URLs must start with https:// if spec.etcd.clientUrlTls or spec.certificates.client is set, and with http:// otherwise",fieldPath=".etcd.additionalAdvertisedURLs.clientURLs"
// +kubebuilder:validation:XValidation:rule=`!self.?certificates.?client.orValue(false) || !self.?etcd.?clientUrlTls.hasValue()`,message="cannot be combined with spec.etcd.clientUrlTls; remove one of the two",fieldPath=".certificates.client"
// +kubebuilder:validation:XValidation:rule=`!self.?certificates.?peer.orValue(false) || !self.?etcd.?peerUrlTls.hasValue()`,message="cannot be combined with spec.etcd.peerUrlTls; remove one of the two",fieldPath=".certificates.peer"
// +kubebuilder:validation:XValidation:rule=`!has(self.certificates) || !self.?etcd.?bootstrapWithExistingCluster.hasValue()`,message="cannot be combined with spec.etcd.bootstrapWithExistingCluster, whose members would not trust a new CA; set it once they have been removed",fieldPath=".certificates"
type EtcdSpec struct {
	// Number of members. Three survive the loss of one, and five the loss of two. Members are added
	// and removed one at a time. 0 hibernates the cluster: the pods stop and the volumes stay.
	// +kubebuilder:validation:XValidation:rule=`self >= 0`,message="must be 0 or more; 0 hibernates the cluster"
	Replicas int32 `json:"replicas"`

	// Settings of the etcd servers.
	// +optional
	Etcd EtcdConfig `json:"etcd,omitzero"`
	// Makes the operator issue and renew the cluster's TLS certificates.
	// +optional
	Certificates *Certificates `json:"certificates,omitempty"`
	// Settings of the NetworkPolicy that limits who may connect to the members.
	// +optional
	NetworkPolicy *NetworkPolicy `json:"networkPolicy,omitempty"`
	// Where and how often snapshots are taken.
	// +optional
	Backup BackupSpec `json:"backup,omitzero"`
	// Turns on automatic recovery from quorum loss, without an EtcdOpsTask. Once a majority of the volumes has been
	// seen empty, damaged or deleted for this long, the cluster restarts from the newest surviving volume or backup,
	// and may lose its last writes. A member that only fails to answer never counts as lost.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 5m"
	RecoverQuorumAfter *metav1.Duration `json:"recoverQuorumAfter,omitempty"`
	// How much history of its keys etcd keeps.
	// +optional
	Common SharedConfig `json:"sharedConfig,omitzero"`

	// Extra labels for the members' pods.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Extra annotations for the members' pods. They override the annotations with which the operator asks a service
	// mesh for a native sidecar.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// Secrets in this namespace for pulling the members' images. The default is the Secrets that the operator's chart
	// names.
	// +optional
	// +listType=atomic
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Annotations for the members' ServiceAccount, such as those of a cloud identity. A change restarts the members.
	// +optional
	ServiceAccountAnnotations map[string]string `json:"serviceAccountAnnotations,omitempty"`
	// Has no effect, and is accepted only for older manifests. The operator selects pods by its own labels.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	// Which nodes the members may run on. Unless it has a podAntiAffinity or topologySpreadConstraints, members
	// prefer separate nodes and zones.
	// +optional
	SchedulingConstraints SchedulingConstraints `json:"schedulingConstraints,omitzero"`
	// PriorityClass of the members' pods.
	// +optional
	PriorityClassName *string `json:"priorityClassName,omitempty"`
	// Runs members as root, which the restricted Pod Security profile forbids. Otherwise they run as
	// user and group 65532, or on OpenShift as the user that it assigns.
	// +optional
	RunAsRoot *bool `json:"runAsRoot,omitempty"`

	// Size of each member's volume; 16Gi by default. Allow about three times etcd.quota. Raising it
	// expands the volumes if their StorageClass permits. It cannot go below their present size.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule=`type(self) == int ? self > 0 : !self.matches('[eE][-+]?0*[1-9][0-9]{2}') && isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))`,message="must be a positive quantity, such as 16Gi"
	StorageCapacity *resource.Quantity `json:"storageCapacity,omitempty"`
	// StorageClass of the members' volumes; the Kubernetes cluster's default class if unset. Fixed
	// at creation.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	StorageClass *string `json:"storageClass,omitempty"`
	// First part of the claims' names, which are <volumeClaimTemplate>-<name>-<ordinal>. The Etcd's
	// name by default. Fixed at creation.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')`,message="must be lower-case letters and digits, with hyphens only between them, because it names a pod's volume"
	VolumeClaimTemplate *string `json:"volumeClaimTemplate,omitempty"`
	// More volumes for the members' pods, to be mounted through volumeMounts. A hostPath must be one that
	// the operator's configuration allows.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5
	Volumes []corev1.Volume `json:"volumes,omitempty"`

	// Prefix for the members' names in etcd, which become <memberNamePrefix>-<pod name>. Without it, a member has its
	// pod's name. Fixed at creation.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')`,message="must be lower-case letters and digits, with hyphens only between them"
	MemberNamePrefix *string `json:"memberNamePrefix,omitempty"`
	// Addresses of members that something other than this operator runs, one for each replica.
	// +optional
	// +listType=set
	ExternallyManagedMemberAddresses []string `json:"externallyManagedMemberAddresses,omitempty"`
}

// SchedulingConstraints select the nodes that pods may run on. They are copied into the pods' spec.
type SchedulingConstraints struct {
	// Labels that a node must have.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Nodes to prefer or require, and pods to keep near or away from.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// How to spread the pods over zones or nodes.
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// Node taints that the pods tolerate.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
}
