package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EtcdConfig holds the settings of the etcd servers.
//
// +kubebuilder:validation:XValidation:rule=`self.?clientPort.orValue(2379) != self.?serverPort.orValue(2380) && self.?clientPort.orValue(2379) != self.?wrapperPort.orValue(9095) && self.?serverPort.orValue(2380) != self.?wrapperPort.orValue(9095)`,message="clientPort, serverPort and wrapperPort must all differ; unset, they are 2379, 2380 and 9095"
// +kubebuilder:validation:XValidation:rule=`!self.?bootstrapWithExistingCluster.?members.hasValue() || self.bootstrapWithExistingCluster.members.all(m, m.peerUrls.all(u, u.startsWith('https://') == has(self.peerUrlTls)))`,message="URLs must start with https:// if spec.etcd.peerUrlTls is set, and with http:// if it is not",fieldPath=".bootstrapWithExistingCluster.members"
// +kubebuilder:validation:XValidation:rule=`!self.?bootstrapWithExistingCluster.?clientEndpoints.hasValue() || self.bootstrapWithExistingCluster.clientEndpoints.all(m, m.startsWith('https://') == has(self.clientUrlTls))`,message="URLs must start with https:// if spec.etcd.clientUrlTls is set, and with http:// if it is not",fieldPath=".bootstrapWithExistingCluster.clientEndpoints"
type EtcdConfig struct {
	// A stock etcd 3.5, 3.6 or 3.7 image; the operator's own choice if unset. An image of Gardener's
	// etcd-wrapper is replaced by a stock one.
	// +optional
	Image *string `json:"image,omitempty"`
	// CPU and memory of the etcd container. If unset, it requests 50m and a quarter of the quota, with no limits.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// More environment variables for the etcd container.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5
	Env []corev1.EnvVar `json:"env,omitempty"`
	// Where the etcd container mounts entries of spec.volumes.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	// +kubebuilder:validation:MaxItems=5
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// Port for clients; 2379 by default.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self >= 1 && self <= 65535`,message="must be a port from 1 to 65535"
	ClientPort *int32 `json:"clientPort,omitempty"`
	// Port on which members talk to each other; 2380 by default.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self >= 1 && self <= 65535`,message="must be a port from 1 to 65535"
	ServerPort *int32 `json:"serverPort,omitempty"`
	// Port on which each member's agent answers the kubelet and the operator; 9095 by default.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self >= 1 && self <= 65535`,message="must be a port from 1 to 65535"
	WrapperPort *int32 `json:"wrapperPort,omitempty"`
	// Additions to the Service <name>-client.
	// +optional
	ClientService *ClientService `json:"clientService,omitempty"`
	// Encrypts client traffic, and admits only clients with a certificate from the given CA.
	// +optional
	ClientURLTLS *TLSConfig `json:"clientUrlTls,omitempty"`
	// Encrypts traffic between members, and makes them authenticate each other with certificates.
	// +optional
	PeerURLTLS *PeerTLSConfig `json:"peerUrlTls,omitempty"`
	// Has no effect, and is accepted only for older manifests. The operator does not read the Secret, and does not
	// change etcd's authentication.
	// +optional
	AuthSecretRef *corev1.SecretReference `json:"authSecretRef,omitempty"`

	// More URLs for members to advertise, such as those of a load balancer.
	// +optional
	AdditionalAdvertisedURLs *AdditionalAdvertisedURLs `json:"additionalAdvertisedURLs,omitempty"`
	// The older form of additionalAdvertisedURLs.peerURLs.members.
	// +optional
	// +kubebuilder:validation:MaxItems=10
	AdditionalAdvertisePeerURLs []MemberPeerURLs `json:"additionalAdvertisePeerURLs,omitempty"`
	// A running etcd cluster to join, instead of starting a new one. Can only be set at creation. If you remove this
	// field after this Etcd's members have joined, the operator removes the other members from the cluster.
	// +optional
	BootstrapWithExistingCluster *ExistingCluster `json:"bootstrapWithExistingCluster,omitempty"`

	// Database size at which etcd starts to refuse writes. By default it is a third of
	// spec.storageCapacity, and at most 8Gi.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule=`type(self) == int ? self > 0 : !self.matches('[eE][-+]?0*[1-9][0-9]{2}') && isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))`,message="must be a positive quantity, such as 8Gi"
	Quota *resource.Quantity `json:"quota,omitempty"`
	// How many Raft entries etcd applies before it trims its log; 10000 by default. It has nothing
	// to do with backups.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SnapshotCount *int64 `json:"snapshotCount,omitempty"`
	// How much etcd exports at /metrics: basic, the default, or extensive, which adds gRPC histograms.
	// +optional
	Metrics *MetricsLevel `json:"metrics,omitempty"`
	// Also serves etcd's API as JSON over HTTP on the client port. Off by default.
	// +optional
	EnableGRPCGateway *bool `json:"enableGRPCGateway,omitempty"`
	// How the database tracks free pages: array, the default, or map, which allocates faster in a
	// fragmented file but can make it larger.
	// +optional
	BackendBboltFreelistType *FreelistType `json:"backendBboltFreelistType,omitempty"`
	// How often the operator asks members for their health while nothing changes; 10s by default.
	// It is not Raft's heartbeat.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 10s"
	HeartbeatDuration *metav1.Duration `json:"heartbeatDuration,omitempty"`

	// When to defragment the database, which returns its free space to the volume. It is a cron line in UTC; every
	// third day at midnight by default.
	// +optional
	DefragmentationSchedule *CronSchedule `json:"defragmentationSchedule,omitempty"`
	// Defragments a member early, at most once an hour, when this much of its database file is free;
	// a quarter of the quota by default. 0 turns that off.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule=`type(self) == int ? self >= 0 : !self.matches('[eE][-+]?0*[1-9][0-9]{2}') && isQuantity(self) && !quantity(self).isLessThan(quantity('0'))`,message="must be a quantity, such as 1Gi, or 0"
	DefragmentationThreshold *resource.Quantity `json:"defragmentationThreshold,omitempty"`
	// How long the defragmentation of one member may take; 15m by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 15m"
	EtcdDefragTimeout *metav1.Duration `json:"etcdDefragTimeout,omitempty"`
}

// MetricsLevel is a value of etcd's --metrics.
//
// +kubebuilder:validation:Enum=basic;extensive
type MetricsLevel string

// The values of MetricsLevel.
const (
	MetricsBasic     MetricsLevel = "basic"
	MetricsExtensive MetricsLevel = "extensive"
)

// FreelistType is a value of etcd's --backend-bbolt-freelist-type.
//
// +kubebuilder:validation:Enum=array;map
type FreelistType string

// The values of FreelistType.
const (
	FreelistArray FreelistType = "array"
	FreelistMap   FreelistType = "map"
)

// SharedConfig says how etcd discards old revisions.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.autoCompactionRetention) || self.?autoCompactionMode.orValue('periodic') != 'revision' || self.autoCompactionRetention.matches('^[0-9]{1,18}$')`,message="must be a number of revisions, such as '10000', because autoCompactionMode is revision",fieldPath=".autoCompactionRetention"
// +kubebuilder:validation:XValidation:rule=`!has(self.autoCompactionRetention) || self.?autoCompactionMode.orValue('periodic') != 'periodic' || self.autoCompactionRetention.matches('^[0-9]{1,6}$') || self.autoCompactionRetention.matches('^([0-9]*[.]?[0-9]+(ns|us|µs|ms|s|m|h))+$') && duration(self.autoCompactionRetention) >= duration('0s')`,message="must be a duration in h, m or s, such as 30m, or a number of hours, because autoCompactionMode is periodic",fieldPath=".autoCompactionRetention"
type SharedConfig struct {
	// Whether history is kept for a time (periodic, the default) or for a number of revisions (revision).
	// +optional
	AutoCompactionMode *CompactionMode `json:"autoCompactionMode,omitempty"`
	// How much history to keep. In periodic mode, a duration or a number of hours; 30m by default.
	// In revision mode, a count; 10000 by default. "0" keeps everything, until the quota is reached.
	// +optional
	// +kubebuilder:validation:MaxLength=64
	AutoCompactionRetention *string `json:"autoCompactionRetention,omitempty"`
}

// CompactionMode is a value of etcd's --auto-compaction-mode.
//
// +kubebuilder:validation:Enum=periodic;revision
type CompactionMode string

// The values of CompactionMode.
const (
	CompactionPeriodic CompactionMode = "periodic"
	CompactionRevision CompactionMode = "revision"
)
