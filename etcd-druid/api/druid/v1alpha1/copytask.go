package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EtcdCopyBackupsTask copies a cluster's backups from one store to another, once, in the Job <name>-worker. A new Etcd
// that uses the target store then starts from these backups.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Succeeded",type=string,JSONPath=`.status.conditions[?(@.type=="Succeeded")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Succeeded")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Succeeded")].message`
// +kubebuilder:validation:XValidation:rule=`has(self.spec)`,message="is missing; give at least spec.sourceStore and spec.targetStore",fieldPath=".spec"
type EtcdCopyBackupsTask struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What to copy, and where to. It cannot be edited.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self == oldSelf`,message="a task cannot be edited; delete it and create another, which takes up what this one has copied"
	Spec EtcdCopyBackupsTaskSpec `json:"spec"`
	// The progress of the copy.
	// +optional
	// +kubebuilder:default={}
	Status EtcdCopyBackupsTaskStatus `json:"status,omitzero"`
}

// EtcdCopyBackupsTaskList is a list of EtcdCopyBackupsTasks.
//
// +kubebuilder:object:root=true
type EtcdCopyBackupsTaskList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []EtcdCopyBackupsTask `json:"items"`
}

// EtcdCopyBackupsTaskSpec names two stores, and limits what is copied. A backup is a full snapshot and the delta
// snapshots after it. The newest backup is always copied, regardless of the limits.
type EtcdCopyBackupsTaskSpec struct {
	// The store that is read. Nothing in it is changed.
	SourceStore StoreSpec `json:"sourceStore"`
	// The store that is written. It must be empty, or hold an earlier copy of the source.
	TargetStore StoreSpec `json:"targetStore"`
	// Skips backups whose full snapshot is more than this many days old.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxBackupAge *int32 `json:"maxBackupAge,omitempty"`
	// Copies only this many of the newest backups.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxBackups *int32 `json:"maxBackups,omitempty"`
	// More labels for the Job's pods, such as those that a network policy selects.
	// +optional
	PodLabels map[string]string `json:"podLabels,omitempty"`
	// Delays the copy until the source's cluster has taken its final snapshot.
	// +optional
	WaitForFinalSnapshot *WaitForFinalSnapshotSpec `json:"waitForFinalSnapshot,omitempty"`

	// CPU and memory of each of the Job's containers. If unset, the requests are 50m and 128Mi, with no limits.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Your own ServiceAccount for the Job. Use it instead of serviceAccountAnnotations.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	PodSettings `json:",inline"`
}

// WaitForFinalSnapshotSpec is for a migration, in which an EtcdOpsTask with isFinal takes the source's last snapshot.
type WaitForFinalSnapshotSpec struct {
	// Whether to wait until the source's newest full snapshot is marked as final.
	Enabled bool `json:"enabled"`
	// After this long, the existing backups are copied without a final snapshot. If it is zero or unset, the task waits
	// without a limit.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule=`self.matches('^(0|([0-9]+([.][0-9]+)?(ns|us|µs|ms|s|m|h))+)$') && duration(self) >= duration('0s')`,message="must be a duration in h, m, s or ms, such as 30m"
	Timeout *metav1.Duration `json:"timeout,omitempty"`
}
