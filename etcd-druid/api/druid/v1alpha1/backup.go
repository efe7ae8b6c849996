package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// BackupSpec describes continuous backup. Full snapshots are taken on a schedule. Delta snapshots hold the changes
// between them.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.garbageCollectionPeriod) || !has(self.deltaSnapshotPeriod) || !(self.garbageCollectionPeriod + ' ' + self.deltaSnapshotPeriod).matches('^(([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+( |$)){2}$') || duration(self.garbageCollectionPeriod) > duration(self.deltaSnapshotPeriod)`,message="must be longer than deltaSnapshotPeriod",fieldPath=".garbageCollectionPeriod"
type BackupSpec struct {
	// Where snapshots go. Without a store, none are taken.
	// +optional
	Store *StoreSpec `json:"store,omitempty"`
	// When to take full snapshots, as a cron line; every hour by default.
	// +optional
	FullSnapshotSchedule *CronSchedule `json:"fullSnapshotSchedule,omitempty"`
	// How long a full snapshot may run without progress before it fails; 15m by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 15m"
	EtcdSnapshotTimeout *metav1.Duration `json:"etcdSnapshotTimeout,omitempty"`
	// Time between delta snapshots; 20s by default. A restore can lose the writes of up to one such period. Less than
	// 1s turns delta snapshots off.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 20s"
	DeltaSnapshotPeriod *metav1.Duration `json:"deltaSnapshotPeriod,omitempty"`
	// Size of the buffered changes at which a delta snapshot is written before its period ends; 100Mi by default.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:XValidation:rule=`type(self) == int ? self > 0 : !self.matches('[eE][-+]?0*[1-9][0-9]{2}') && isQuantity(self) && quantity(self).isGreaterThan(quantity('0'))`,message="must be a positive quantity, such as 100Mi"
	DeltaSnapshotMemoryLimit *resource.Quantity `json:"deltaSnapshotMemoryLimit,omitempty"`
	// Whether and how snapshots are compressed.
	// +optional
	SnapshotCompression *CompressionSpec `json:"compression,omitempty"`
	// After how many changes a full snapshot is taken ahead of its schedule.
	// +optional
	SnapshotCompaction *SnapshotCompactionSpec `json:"snapshotCompaction,omitempty"`

	// Which full snapshots to keep. LimitBased keeps the newest few. Exponential keeps fewer as they age: one for each
	// hour of today, one for each day of a week, then one for each week of about a month. If neither this field nor
	// maxBackupsLimitBasedGC is set, the operator keeps the newest 7, one for each hour of the last day, and one for
	// each day of the last week.
	// +optional
	GarbageCollectionPolicy *GarbageCollectionPolicy `json:"garbageCollectionPolicy,omitempty"`
	// How many full snapshots LimitBased keeps; 7 by default.
	// +optional
	MaxBackupsLimitBasedGC *int32 `json:"maxBackupsLimitBasedGC,omitempty"`
	// Time between checks for snapshots to delete; 1m by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 12h"
	GarbageCollectionPeriod *metav1.Duration `json:"garbageCollectionPeriod,omitempty"`
	// How far back you can restore to any point in time. The delta snapshots of this period are kept, with the full
	// snapshot that they need. The default is 24h or, with a LimitBased policy, as far back as the scheduled snapshots
	// that it keeps.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 48h"
	DeltaSnapshotRetentionPeriod *metav1.Duration `json:"deltaSnapshotRetentionPeriod,omitempty"`

	// Image that contains etcd-agent; the operator's own if unset. An image of Gardener's etcd-backup-restore is
	// replaced by the operator's own.
	// +optional
	Image *string `json:"image,omitempty"`
	// CPU and memory of the backup container, which also runs restores, and of the init containers. If unset, they are
	// derived from spec.etcd.resources, scaled down for the backup container. If both are unset, the backup container
	// requests 50m and 128Mi.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// More environment variables for the backup container.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=5
	Env []corev1.EnvVar `json:"env,omitempty"`
	// Where the backup container mounts entries of spec.volumes.
	// +optional
	// +listType=map
	// +listMapKey=mountPath
	// +kubebuilder:validation:MaxItems=5
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
	// Port on which the backup container serves /metrics and /healthz; 8080 by default.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self >= 1 && self <= 65535`,message="must be a port from 1 to 65535"
	Port *int32 `json:"port,omitempty"`
	// Encrypts the backup port, with the certificate of serverTLSSecretRef.
	// +optional
	TLS *TLSConfig `json:"tls,omitempty"`
	// Serves Go profiles on the backup port.
	// +optional
	EnableProfiling *bool `json:"enableProfiling,omitempty"`
	// How members check which of them is the leader. The leader takes the snapshots.
	// +optional
	LeaderElection *LeaderElectionSpec `json:"leaderElection,omitempty"`
}

// GarbageCollectionPolicy picks the full snapshots to keep.
//
// +kubebuilder:validation:Enum=Exponential;LimitBased
type GarbageCollectionPolicy string

// The values of GarbageCollectionPolicy.
const (
	GarbageCollectionExponential GarbageCollectionPolicy = "Exponential"
	GarbageCollectionLimitBased  GarbageCollectionPolicy = "LimitBased"
)

// CompressionSpec says how snapshots are compressed.
type CompressionSpec struct {
	// Whether to compress snapshots; true by default.
	// +optional
	Enabled *bool `json:"enabled,omitempty"`
	// The compression format; gzip by default.
	// +optional
	Policy *CompressionPolicy `json:"policy,omitempty"`
}

// CompressionPolicy is a compression format.
//
// +kubebuilder:validation:Enum=gzip;lzw;zlib
type CompressionPolicy string

// The values of CompressionPolicy.
const (
	CompressionGzip CompressionPolicy = "gzip"
	CompressionLZW  CompressionPolicy = "lzw"
	CompressionZlib CompressionPolicy = "zlib"
)

// SnapshotCompactionSpec bounds the number of changes that a restore has to replay.
type SnapshotCompactionSpec struct {
	// Number of changes since the last full snapshot at which a new one is taken; the operator's
	// controllers.compaction.eventsThreshold by default.
	// +optional
	EventsThreshold *int64 `json:"eventsThreshold,omitempty"`
	// Has the same meaning as eventsThreshold. If both are set, the lower one applies.
	// +optional
	TriggerFullSnapshotThreshold *int64 `json:"triggerFullSnapshotThreshold,omitempty"`
	// Has no effect, and is accepted only for older manifests. The operator runs no compaction Job.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// LeaderElectionSpec says how each member checks whether it is the leader.
type LeaderElectionSpec struct {
	// Time between checks; 5s by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 5s"
	ReelectionPeriod *metav1.Duration `json:"reelectionPeriod,omitempty"`
	// How long a check waits for etcd; 5s by default.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 5s"
	EtcdConnectionTimeout *metav1.Duration `json:"etcdConnectionTimeout,omitempty"`
}
