package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// The labels, the finalizer and the annotations of a ClusterManager. The names under tmax.io come from HyperCloud.
const (
	TypeLabel  = "clustermanager.cluster.tmax.io/cluster-type"
	ClaimLabel = "clustermanager.cluster.tmax.io/clc-name"
	NameLabel  = "clustermanager.cluster.tmax.io/clm-name"
	Finalizer  = "clustermanager.cluster.tmax.io/finalizer"
	// OwnerAnnotation names the user who may have a kubeconfig, and CreatorAnnotation the one who made a claim.
	OwnerAnnotation   = "owner"
	CreatorAnnotation = "creator"
	// OrphanAnnotation, set to "true", leaves the cluster running when its manager is deleted.
	OrphanAnnotation = "claims.quartet.dev/orphan"
	// OverrideAnnotation, set to "true", lets an administrator's own edit stand in for an approval.
	OverrideAnnotation = "claims.quartet.dev/override"
	// RevokeAnnotation, set to "true" by an administrator, ends the owner's access until it is removed.
	RevokeAnnotation = "claims.quartet.dev/revoke-access"
	// UpdateSettingsAnnotation, set to "true" by an administrator, gives the cluster the operator's present settings.
	// The operator removes it once that has begun.
	UpdateSettingsAnnotation = "claims.quartet.dev/update-settings"
	// AcceptLossAnnotation, set to "true" by an administrator, lets a cluster go on without what it has lost.
	// The operator removes it.
	AcceptLossAnnotation = "claims.quartet.dev/accept-loss"
)

// The annotations in which the operator keeps records on a ClusterManager. No user can edit them.
const (
	// StagesAnnotation holds what each part of the cluster runs.
	StagesAnnotation = "claims.quartet.dev/stages"
	// NetworksAnnotation holds the address ranges that a hosted cluster was created with.
	NetworksAnnotation = "claims.quartet.dev/networks"
	// RevokedAnnotation names the user whose rights in the cluster have been removed.
	RevokedAnnotation = "claims.quartet.dev/revoked"
)

// GuardedLabel is on each namespace that has had a ClusterManager. The webhook is asked before it is deleted.
const GuardedLabel = "claims.quartet.dev/guarded"

// EncryptedPrefix begins a password that admission has encrypted.
const EncryptedPrefix = "quartet-encrypted:"

// ClusterManager represents a cluster that has been approved. Claims create and change it. Deleting it deletes the
// cluster.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=clm
// +kubebuilder:printcolumn:name=Provider,type=string,JSONPath=`.spec.provider`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.spec.version`
// +kubebuilder:printcolumn:name=Masters,type=integer,JSONPath=`.spec.masterNum`
// +kubebuilder:printcolumn:name=Workers,type=integer,JSONPath=`.spec.workerNum`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type ClusterManager struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec Shape `json:"spec"`
	// +optional
	AWS AWS `json:"awsSpec,omitzero"`
	// +optional
	VSphere VSphere `json:"vsphereSpec,omitzero"`
	// +optional
	// +kubebuilder:default={}
	Status ManagerStatus `json:"status,omitempty"`
}

// The values of Shape.Provider.
const (
	ProviderAWS     = "AWS"
	ProviderVSphere = "vSphere"
	ProviderHosted  = "Hosted"
)

// Shape holds the settings that clusters of every provider have.
type Shape struct {
	// AWS, vSphere or Hosted. A hosted control plane runs as pods, and the owner's machines join it.
	Provider string `json:"provider"`
	// The Kubernetes version, such as v1.34.3.
	Version string `json:"version"`
	// How many control-plane machines, or replicas of a hosted control plane. It must be odd.
	MasterNum int32 `json:"masterNum"`
	// How many workers to create: at least 1, and 0 for Hosted.
	// +optional
	// +kubebuilder:default=0
	WorkerNum int32 `json:"workerNum,omitempty"`
}

// AWS holds the settings of a cluster on EC2.
type AWS struct {
	// The region. The default is ap-northeast-2.
	// +optional
	Region string `json:"region,omitempty"`
	// The instance type of the masters. The default is t3.medium.
	// +optional
	MasterType string `json:"masterType,omitempty"`
	// The instance type of the workers. The default is t3.medium.
	// +optional
	WorkerType string `json:"workerType,omitempty"`
	// The disk size of each master in GB, at least 8. The default is 20.
	// +optional
	MasterDiskSize int32 `json:"masterDiskSize,omitempty"`
	// The disk size of each worker in GB, at least 8. The default is 20.
	// +optional
	WorkerDiskSize int32 `json:"workerDiskSize,omitempty"`
	// The name of an EC2 key pair. Without it, the machines have no SSH key.
	// +optional
	SSHKey string `json:"sshKey,omitempty"`
}

// VSphere holds the settings of a cluster on vSphere. The sizes apply to both masters and workers.
type VSphere struct {
	// The pod network. The default is 10.0.0.0/16.
	// +optional
	PodCIDR string `json:"podCidr,omitempty"`
	// The address of a vCenter that the administrator has allowed.
	// +optional
	Server string `json:"vcenterIp,omitempty"`
	// The SHA-1 or SHA-256 thumbprint of the vCenter's certificate. It is needed only if the administrator has set none.
	// +optional
	Thumbprint string `json:"vcenterThumbprint,omitempty"`
	// The network of the machines. The default is "VM Network".
	// +optional
	Network string `json:"vcenterNetwork,omitempty"`
	// The folder of the machines. The default is vm.
	// +optional
	Folder string `json:"vcenterFolder,omitempty"`
	// The data center of the machines.
	// +optional
	DataCenter string `json:"vcenterDataCenter,omitempty"`
	// The datastore of the machines.
	// +optional
	DataStore string `json:"vcenterDataStore,omitempty"`
	// The resource pool of the machines.
	// +optional
	ResourcePool string `json:"vcenterResourcePool,omitempty"`
	// The VM image. It must contain the cluster's version of Kubernetes.
	// +optional
	Template string `json:"vcenterTemplate,omitempty"`
	// A free IPv4 address for the API server.
	// +optional
	Endpoint string `json:"vcenterKcpIp,omitempty"`
	// The number of CPUs of each machine, at least 2. The default is 2.
	// +optional
	CPUs int32 `json:"vcenterCpuNum,omitempty"`
	// The memory of each machine in MiB, at least 2048. The default is 4096.
	// +optional
	MemoryMiB int32 `json:"vcenterMemSize,omitempty"`
	// The disk size of each machine in GiB, at least 20. The default is 20.
	// +optional
	DiskGiB int32 `json:"vcenterDiskSize,omitempty"`
	// The root password for the machines' consoles. Without it, root has no password. It is stored encrypted.
	// +optional
	Password string `json:"vmPassword,omitempty"`
	// Unsupported. The administrator provides the credentials for vCenter.
	// +optional
	Login string `json:"vcenterId,omitempty"`
	// Unsupported. The administrator provides the credentials for vCenter.
	// +optional
	LoginPassword string `json:"vcenterPassword,omitempty"`
}

// The values of ManagerStatus.Phase.
const (
	PhaseProcessing = "Processing"
	PhaseReady      = "Ready"
	PhaseScaling    = "Scaling"
	PhaseUpgrading  = "Upgrading"
	PhaseDeleting   = "Deleting"
)

// The conditions of a ClusterManager, beside Ready, Reconciling and Stalled.
const (
	// ConditionAddOns is true if the administrator has named add-ons, such as a CNI, for the cluster's provider.
	ConditionAddOns = "AddOns"
	// ConditionRunsPods is true while a hosted cluster has a ready worker, with DNS, Services and the tunnel.
	ConditionRunsPods = "RunsPods"
	// ConditionOwnerAccess is false while an administrator has revoked it.
	ConditionOwnerAccess = "OwnerAccess"
	// ConditionSettingsCurrent is false while the cluster keeps other settings than a new one would get.
	ConditionSettingsCurrent = "SettingsCurrent"
	// ConditionBackedUp is true while the cluster's objects reach a backup store.
	ConditionBackedUp = "BackedUp"
	// ConditionAPIServerRestricted is false if anybody on the internet can call the API server of a cluster on AWS.
	ConditionAPIServerRestricted = "APIServerRestricted"
	// ReasonNoWorkerAddress is RunsPods' reason if no machine could join, until the administrator acts.
	ReasonNoWorkerAddress = "NoWorkerAddress"
)

// ManagerStatus is the observed state of the cluster.
type ManagerStatus struct {
	progress.Progress `json:",inline"`
	HyperCloudStatus  `json:",inline"`
	// Processing, Ready, Scaling, Upgrading or Deleting.
	// +optional
	Phase string `json:"phase,omitempty"`
	// +optional
	Provider string `json:"provider,omitempty"`
	// True while the cluster is available and matches its spec.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// True while at least one master is ready.
	// +optional
	ControlPlaneReady bool `json:"controlPlaneReady,omitempty"`
	// The API server's URL.
	// +optional
	ControlPlaneEndpoint string `json:"controlPlaneEndpoint,omitempty"`
	// The Kubernetes version after the last completed change.
	// +optional
	Version string `json:"version,omitempty"`
	// The number of masters after the last completed change.
	// +optional
	MasterNum int32 `json:"masterNum,omitempty"`
	// The number of workers after the last completed change.
	// +optional
	WorkerNum int32 `json:"workerNum,omitempty"`
	// The number of ready masters.
	// +optional
	MasterRun int32 `json:"masterRun,omitempty"`
	// The number of ready workers.
	// +optional
	WorkerRun int32 `json:"workerRun,omitempty"`
}

// HyperCloudStatus holds the fields of HyperCloud's other components. The operator keeps them, and never sets them.
type HyperCloudStatus struct {
	// +optional
	ApplicationLink string `json:"applicationLink,omitempty"`
	// +optional
	ArgoReady bool `json:"argoReady,omitempty"`
	// +optional
	AuthClientReady bool `json:"authClientReady,omitempty"`
	// +optional
	GatewayReady bool `json:"gatewayReady,omitempty"`
	// +optional
	GatewayReadyMigration bool `json:"gatewayReadyMigration,omitempty"`
	// +optional
	OpenSearchReady bool `json:"openSearchReady,omitempty"`
	// +optional
	PrometheusReady bool `json:"prometheusReady,omitempty"`
	// +optional
	TraefikReady bool `json:"traefikReady,omitempty"`
	// +optional
	NodeInfo []corev1.NodeSystemInfo `json:"nodeInfo,omitempty"`
}
