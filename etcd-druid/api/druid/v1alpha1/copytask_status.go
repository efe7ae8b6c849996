package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Condition types of an EtcdCopyBackupsTask. Neither changes once one of them is true.
const (
	EtcdCopyBackupsTaskSucceeded = "Succeeded"
	EtcdCopyBackupsTaskFailed    = "Failed"
)

// EtcdCopyBackupsTaskStatus is the progress of a copy. It is rewritten only when something in it changes.
type EtcdCopyBackupsTaskStatus struct {
	// The metadata.generation that this status describes; -1 until the operator has seen the task.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
	// Succeeded or Failed becomes true when the task ends. Stalled means that it has failed or needs help.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []Condition `json:"conditions,omitempty"`
	// Why the task or its latest attempt has failed, or why it cannot run.
	// +optional
	LastError *string `json:"lastError,omitempty"`
	// The operator's steps that are not done, in order, each with what it waits for.
	// +optional
	// +listType=atomic
	PendingSteps []metav1.Condition `json:"pendingSteps,omitempty"`
}

// GetConditions returns a copy of the conditions, in the standard form.
func (t *EtcdCopyBackupsTask) GetConditions() []metav1.Condition {
	return standardConditions(t.Status.Conditions)
}

// SetConditions replaces the conditions.
func (t *EtcdCopyBackupsTask) SetConditions(conditions []metav1.Condition) {
	t.Status.Conditions = gardenerConditions(conditions)
}
