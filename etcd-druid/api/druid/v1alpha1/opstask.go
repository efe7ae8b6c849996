package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// OpsTaskFinalizer keeps an EtcdOpsTask until its Etcd has stopped working on it.
const OpsTaskFinalizer = "druid.gardener.cloud/etcd-ops-task"

// EtcdOpsTask runs one operation on an Etcd, once. A cluster runs one task at a time. Deleting a task cancels it,
// unless it has begun to replace the cluster's data.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=eot
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Etcd",type=string,JSONPath=`.spec.etcdName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.lastOperation.description`
type EtcdOpsTask struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What to do. It cannot be edited.
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="cannot be edited; delete the task, and apply a new one"
	Spec EtcdOpsTaskSpec `json:"spec"`
	// The progress of the task.
	// +optional
	// +kubebuilder:default={}
	Status EtcdOpsTaskStatus `json:"status,omitzero"`
}

// EtcdOpsTaskList is a list of EtcdOpsTasks.
//
// +kubebuilder:object:root=true
type EtcdOpsTaskList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []EtcdOpsTask `json:"items"`
}

// EtcdOpsTaskSpec names a cluster, and the operation to run on it.
//
// +kubebuilder:validation:XValidation:rule=`has(self.etcdName) && self.etcdName != ""`,message="is missing; name an Etcd in the task's namespace",fieldPath=".etcdName"
type EtcdOpsTaskSpec struct {
	// The name of an Etcd in the task's namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[-.a-z0-9]*$')`,message="must be an Etcd's name alone, with no namespace"
	EtcdName string `json:"etcdName,omitempty"`
	// The operation to run.
	Config EtcdOpsTaskConfig `json:"config"`
	// The task is deleted this many seconds after it has finished. A restore or recovery that has not succeeded is
	// kept, so that no deployment tool creates it again.
	// +optional
	// +kubebuilder:default=3600
	// +kubebuilder:validation:Minimum=1
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// EtcdOpsTaskConfig selects an operation. Exactly one of its fields is set.
//
// +kubebuilder:validation:XValidation:rule=`[has(self.onDemandSnapshot), has(self.restore), has(self.recoverQuorum), has(self.defragment)].exists_one(set, set)`,message="must have exactly one of onDemandSnapshot, restore, recoverQuorum and defragment; write {} for one that needs no settings"
type EtcdOpsTaskConfig struct {
	// Takes a snapshot now.
	// +optional
	OnDemandSnapshot *OnDemandSnapshotConfig `json:"onDemandSnapshot,omitempty"`
	// Replaces the cluster's data with the data of its backup. The cluster serves requests until the backup has been
	// downloaded and verified. The old data is set aside on each volume.
	// +optional
	Restore *RestoreConfig `json:"restore,omitempty"`
	// Recovers a cluster that has lost its quorum, from the newest data in its surviving volumes and its backup. The
	// last writes may be lost. The old data is set aside on each volume.
	// +optional
	RecoverQuorum *RecoverQuorumConfig `json:"recoverQuorum,omitempty"`
	// Defragments every member now, one at a time. A member is defragmented only while it is not the leader.
	// +optional
	Defragment *DefragmentConfig `json:"defragment,omitempty"`
}

// DefragmentConfig tunes a defragmentation.
type DefragmentConfig struct {
	// Seconds after which the task fails. It then starts no further member's defragmentation.
	// +optional
	// +kubebuilder:default=3600
	// +kubebuilder:validation:Minimum=10
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
}

// OnDemandSnapshotConfig asks for one snapshot.
//
// +kubebuilder:validation:XValidation:rule=`self.type == 'full' || !self.?isFinal.orValue(false)`,message="only a full snapshot can be final; set type to full, or remove isFinal",fieldPath=".isFinal"
type OnDemandSnapshotConfig struct {
	// A full snapshot holds the whole database. A delta snapshot holds the changes that are not in the store yet.
	Type OnDemandSnapshotType `json:"type"`
	// Marks the snapshot as the last one before a migration. An EtcdCopyBackupsTask can wait for such a snapshot.
	// +optional
	IsFinal *bool `json:"isFinal,omitempty"`
	// Seconds after which a full snapshot counts as failed.
	// +optional
	// +kubebuilder:default=900
	// +kubebuilder:validation:Minimum=120
	TimeoutSecondsFull *int32 `json:"timeoutSecondsFull,omitempty"`
	// Seconds after which a delta snapshot counts as failed.
	// +optional
	// +kubebuilder:default=60
	// +kubebuilder:validation:Minimum=10
	TimeoutSecondsDelta *int32 `json:"timeoutSecondsDelta,omitempty"`
}

// OnDemandSnapshotType is a kind of snapshot.
//
// +kubebuilder:validation:Enum=full;delta
type OnDemandSnapshotType string

// The values of OnDemandSnapshotType.
const (
	SnapshotFull  OnDemandSnapshotType = "full"
	SnapshotDelta OnDemandSnapshotType = "delta"
)

// RestoreConfig selects the point in the backup to restore. If neither field is set, that is the end of the backup.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.toRevision) || !has(self.toTime)`,message="give toRevision or toTime, not both"
type RestoreConfig struct {
	// The last revision to keep.
	// +optional
	// +kubebuilder:validation:Minimum=1
	ToRevision *int64 `json:"toRevision,omitempty"`
	// The point in time to restore, in RFC 3339, such as 2026-03-01T14:05:00Z. It may have a fraction of a second.
	// +optional
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:MaxLength=64
	ToTime *string `json:"toTime,omitempty"`
}

// RecoverQuorumConfig tunes a recovery from quorum loss.
type RecoverQuorumConfig struct {
	// Recovers from the surviving volumes only. Use it when the store is unreachable or damaged. If the backup has
	// newer writes than those volumes, these writes are lost.
	// +optional
	SkipBackup bool `json:"skipBackup,omitempty"`
}
