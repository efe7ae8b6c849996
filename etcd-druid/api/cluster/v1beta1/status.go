package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/progress"
)

// EtcdClusterStatus mirrors the status of the Etcd or, with a template, of the StatefulSet.
type EtcdClusterStatus struct {
	progress.Progress `json:",inline"`

	// Ready members out of those asked for, such as 2/3.
	// +optional
	Ready string `json:"ready,omitempty"`
	// Where clients connect, with commas between the URLs.
	// +optional
	Endpoints string `json:"endpoints,omitempty"`
	// Without a template: the Secret with a client's ca.crt, tls.crt and tls.key.
	// +optional
	ClientSecretName string `json:"clientSecretName,omitempty"`
	// Number of pods.
	// +optional
	Replicas int32 `json:"replicas"`
	// Number of members that are ready.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas,omitempty"`
	// Number of members that have been ready for minReadySeconds.
	// +optional
	AvailableReplicas int32 `json:"availableReplicas,omitempty"`
	// Number of pods at currentRevision; without a template, of those that are up to date.
	// +optional
	CurrentReplicas int32 `json:"currentReplicas,omitempty"`
	// Number of pods that are up to date.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas,omitempty"`
	// With a template: the StatefulSet's revision before the rollout.
	// +optional
	CurrentRevision string `json:"currentRevision,omitempty"`
	// With a template: the StatefulSet's revision after the rollout.
	// +optional
	UpdateRevision string `json:"updateRevision,omitempty"`
	// With a template: how often two of the StatefulSet's revisions got the same name.
	// +optional
	CollisionCount *int32 `json:"collisionCount,omitempty"`
}

// EtcdBackupStatus describes a backup's Jobs. It is rewritten only when something in it changes.
type EtcdBackupStatus struct {
	progress.Progress `json:",inline"`

	// Where the agent's snapshots are, in the form that the flag --store of etcd-agent restore takes.
	// +optional
	Store string `json:"store,omitempty"`
	// Number of Jobs that are running.
	// +optional
	Active int32 `json:"active"`
	// Number of pods of the running Jobs.
	// +optional
	RunPod int32 `json:"runPod"`
	// Number of the newest Job's pods that have succeeded.
	// +optional
	Succeeded int32 `json:"succeeded"`
	// Number of the newest Job's pods that have failed.
	// +optional
	Failed int32 `json:"failed"`
	// When a run was last due.
	// +optional
	LastScheduleTime *metav1.Time `json:"lastScheduleTime,omitempty"`
	// When a run last succeeded.
	// +optional
	LastSuccessfulTime *metav1.Time `json:"lastSuccessfulTime,omitempty"`
}
