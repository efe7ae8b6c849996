package v1beta1

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// EtcdBackup takes snapshots of any etcd on a schedule, through a CronJob of the same name. Without
// spec.job.jobTemplate, the operator's agent takes and verifies the snapshots, and deletes old ones. With a job
// template, your own Job runs instead. Deleting an EtcdBackup leaves the snapshots in place.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="RunPod",type=integer,JSONPath=`.status.runPod`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Last Success",type=date,JSONPath=`.status.lastSuccessfulTime`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="BackupReady")].message`
// +kubebuilder:validation:XValidation:rule=`oldSelf.hasValue() || size(self.metadata.name) <= 52`,message="metadata.name must have at most 52 characters, because a CronJob is named after it",optionalOldSelf=true
// +kubebuilder:validation:XValidation:rule=`has(self.spec) || oldSelf.hasValue() && !has(oldSelf.value().spec)`,message="is missing; give at least clusterName or endpoints, and store",fieldPath=".spec",optionalOldSelf=true
type EtcdBackup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// What to back up, where to, and when.
	// +optional
	Spec EtcdBackupSpec `json:"spec"`
	// The results of the backup's Jobs.
	// +optional
	// +kubebuilder:default={}
	Status EtcdBackupStatus `json:"status,omitzero"`
}

// EtcdBackupList is a list of EtcdBackups.
//
// +kubebuilder:object:root=true
type EtcdBackupList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []EtcdBackup `json:"items"`
}

// EtcdBackupSpec describes a backup. The condition FieldsSupported lists the fields that are set but have no effect.
//
// +kubebuilder:validation:XValidation:rule=`self.?job.?jobTemplate.hasValue() == oldSelf.?job.?jobTemplate.hasValue()`,message="cannot gain or lose its jobTemplate after creation, because the two keep snapshots in different forms; create another EtcdBackup",fieldPath=".job"
// +kubebuilder:validation:XValidation:rule=`has(self.endpoints) != has(self.clusterName)`,message="give either endpoints, or in clusterName an EtcdCluster or Etcd of this namespace",fieldPath=".endpoints"
// +kubebuilder:validation:XValidation:rule=`self.?job.?jobTemplate.hasValue() || has(self.store) != has(self.cos)`,message="say where the snapshots go, in either store or cos",fieldPath=".store"
type EtcdBackupSpec struct {
	// The name of an EtcdCluster or Etcd in this namespace. The operator looks up its address and certificates.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	ClusterName string `json:"clusterName,omitempty"`
	// The client addresses of one cluster, with commas between them: URLs, or host:port.
	// +optional
	Endpoints string `json:"endpoints,omitempty"`
	// A Secret with ca.crt and, if etcd asks for a client certificate, tls.crt and tls.key.
	// +optional
	TLSSecretRef *corev1.LocalObjectReference `json:"tlsSecretRef,omitempty"`

	// Where the snapshots go. Nothing else may use the same prefix.
	// +optional
	Store *v1alpha1.StoreSpec `json:"store,omitempty"`
	// A bucket of Tencent's Cloud Object Storage. Use it instead of store.
	// +optional
	COS *COS `json:"cos,omitempty"`
	// How many snapshots to keep; 48 by default.
	// +optional
	// +kubebuilder:validation:XValidation:rule=`self >= 1`,message="must be 1 or more"
	MaxBackups *int32 `json:"maxBackups,omitempty"`
	// The ServiceAccount of the agent's pods, for a store that is accessed with a cloud identity.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// CPU and memory of each of the agent's containers. If unset, they are derived from the resources of the cluster in
	// clusterName, or else the requests are 50m and 128Mi.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// More labels for the agent's pods.
	// +optional
	PodLabels map[string]string `json:"podLabels,omitempty"`

	v1alpha1.PodSettings `json:",inline"`

	// The schedule, and optionally your own Job template.
	// +optional
	Job JobSpec `json:"job,omitzero"`
}

// COS is a bucket of Tencent's Cloud Object Storage.
//
// +kubebuilder:validation:XValidation:rule=`!has(self.secretRef) || !has(self.secretId) && !has(self.secretKey)`,message="takes the place of secretId and secretKey; remove those",fieldPath=".secretRef"
type COS struct {
	// The bucket, with its APPID, such as backups-1250000000.
	// +optional
	Bucket string `json:"bucket,omitempty"`
	// The bucket's region, such as ap-beijing.
	// +optional
	Region string `json:"region,omitempty"`
	// Without a job template: the folder within the bucket; <namespace>/<name> by default.
	// +optional
	Path string `json:"path,omitempty"`
	// With a job template: the containers' FILENAME.
	// +optional
	Filename string `json:"filename,omitempty"`
	// A Secret with the keys secretId and secretKey.
	// +optional
	SecretRef *corev1.LocalObjectReference `json:"secretRef,omitempty"`
	// The access key's ID. Anybody who can read this resource can read it, so prefer secretRef.
	// +optional
	SecretID string `json:"secretId,omitempty"`
	// The secret access key. Anybody who can read this resource can read it, so prefer secretRef.
	// +optional
	SecretKey string `json:"secretKey,omitempty"`
}

// JobSpec is the spec of a CronJob, with every field optional.
type JobSpec struct {
	// A cron line. The default is once an hour, at a minute that is derived from the EtcdBackup's name.
	// +optional
	Schedule string `json:"schedule,omitempty"`
	// The schedule's time zone, such as Etc/UTC; that of Kubernetes' controller manager by default.
	// +optional
	TimeZone *string `json:"timeZone,omitempty"`
	// Stops new runs from starting.
	// +optional
	Suspend *bool `json:"suspend,omitempty"`
	// Skips a run that cannot start within this many seconds of its time.
	// +optional
	StartingDeadlineSeconds *int64 `json:"startingDeadlineSeconds,omitempty"`
	// With a job template: Allow, Forbid or Replace. The agent's runs never overlap.
	// +optional
	ConcurrencyPolicy batchv1.ConcurrencyPolicy `json:"concurrencyPolicy,omitempty"`
	// How many successful Jobs to keep. It does not limit the number of snapshots.
	// +optional
	SuccessfulJobsHistoryLimit *int32 `json:"successfulJobsHistoryLimit,omitempty"`
	// How many failed Jobs to keep. With 0, the cause of a failure is lost when its Job is deleted.
	// +optional
	FailedJobsHistoryLimit *int32 `json:"failedJobsHistoryLimit,omitempty"`
	// A template for your own Job. Its containers get the environment variables OPTIONTYPE, BUCKET, FILENAME, AK, SK,
	// REGION and ENDPOINTS. The operator validates it, and reports any mistake in the condition Stalled.
	// +optional
	// +kubebuilder:pruning:PreserveUnknownFields
	JobTemplate *runtime.RawExtension `json:"jobTemplate,omitempty"`
}
