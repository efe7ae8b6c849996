package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// The marks of a ClusterManager. Those under tmax.io are HyperCloud's.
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

// GuardedLabel is on each namespace that has had a ClusterManager. Admission is asked before such a one is deleted.
const GuardedLabel = "claims.quartet.dev/guarded"

// ConcealedPrefix begins a password that admission has encrypted.
const ConcealedPrefix = "quartet-encrypted:"

// ClusterManager is a cluster that has been approved. It is made and changed by claims, and deleting it deletes the cluster.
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

// Shape is what a cluster of any provider has.
type Shape struct {
	// AWS, vSphere, or Hosted: a control plane as pods, which the owner's machines join.
	Provider string `json:"provider"`
	// Kubernetes', such as v1.34.3.
	Version string `json:"version"`
	// How many control-plane machines, or replicas of a hosted control plane. It must be odd.
	MasterNum int32 `json:"masterNum"`
	// How many workers to create: at least 1, and 0 for Hosted.
	// +optional
	// +kubebuilder:default=0
	WorkerNum int32 `json:"workerNum,omitempty"`
}

// AWS is what a cluster on EC2 has.
type AWS struct {
	// The default is ap-northeast-2.
	// +optional
	Region string `json:"region,omitempty"`
	// An instance type; t3.medium by default.
	// +optional
	MasterType string `json:"masterType,omitempty"`
	// An instance type; t3.medium by default.
	// +optional
	WorkerType string `json:"workerType,omitempty"`
	// In GB, from 8; 20 by default.
	// +optional
	MasterDiskSize int32 `json:"masterDiskSize,omitempty"`
	// In GB, from 8; 20 by default.
	// +optional
	WorkerDiskSize int32 `json:"workerDiskSize,omitempty"`
	// The name of an EC2 key pair. Without one, the machines have none.
	// +optional
	SSHKey string `json:"sshKey,omitempty"`
}

// VSphere is what a cluster on vSphere has. Its sizes are for masters and workers alike.
type VSphere struct {
	// The default is 10.0.0.0/16.
	// +optional
	PodCIDR string `json:"podCidr,omitempty"`
	// A vCenter that the administrator has allowed.
	// +optional
	Server string `json:"vcenterIp,omitempty"`
	// Its certificate's SHA-1 or SHA-256, needed only if the administrator has given none.
	// +optional
	Thumbprint string `json:"vcenterThumbprint,omitempty"`
	// The default is "VM Network".
	// +optional
	Network string `json:"vcenterNetwork,omitempty"`
	// The default is vm.
	// +optional
	Folder string `json:"vcenterFolder,omitempty"`
	// +optional
	DataCenter string `json:"vcenterDataCenter,omitempty"`
	// +optional
	DataStore string `json:"vcenterDataStore,omitempty"`
	// +optional
	ResourcePool string `json:"vcenterResourcePool,omitempty"`
	// The VM image, which must hold that version of Kubernetes.
	// +optional
	Template string `json:"vcenterTemplate,omitempty"`
	// A free address, which becomes the API server's.
	// +optional
	Endpoint string `json:"vcenterKcpIp,omitempty"`
	// From 2, which is the default.
	// +optional
	CPUs int32 `json:"vcenterCpuNum,omitempty"`
	// In MiB, from 2048; 4096 by default.
	// +optional
	MemoryMiB int32 `json:"vcenterMemSize,omitempty"`
	// In GiB, from 20, which is the default.
	// +optional
	DiskGiB int32 `json:"vcenterDiskSize,omitempty"`
	// Root's, at the console. Without one, root has none. It is stored encrypted.
	// +optional
	Password string `json:"vmPassword,omitempty"`
	// Unsupported: vCenter's credentials are the administrator's.
	// +optional
	Login string `json:"vcenterId,omitempty"`
	// Unsupported, like vcenterId.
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

// ManagerStatus is rewritten only when something in it changes.
type ManagerStatus struct {
	progress.Progress `json:",inline"`
	HyperCloudStatus  `json:",inline"`
	// +optional
	Phase string `json:"phase,omitempty"`
	// +optional
	Provider string `json:"provider,omitempty"`
	// True while the cluster is available, and as its spec says.
	// +optional
	Ready bool `json:"ready,omitempty"`
	// +optional
	ControlPlaneReady bool `json:"controlPlaneReady,omitempty"`
	// The API server's URL.
	// +optional
	ControlPlaneEndpoint string `json:"controlPlaneEndpoint,omitempty"`
	// As of the last change that has ended.
	// +optional
	Version string `json:"version,omitempty"`
	// As of the last change that has ended.
	// +optional
	MasterNum int32 `json:"masterNum,omitempty"`
	// As of the last change that has ended.
	// +optional
	WorkerNum int32 `json:"workerNum,omitempty"`
	// How many are ready.
	// +optional
	MasterRun int32 `json:"masterRun,omitempty"`
	// How many are ready.
	// +optional
	WorkerRun int32 `json:"workerRun,omitempty"`
}

// HyperCloudStatus is about the rest of HyperCloud. It is kept as it is found, and never set.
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
