package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EtcdOpsTaskStatus is the progress of a task. It is rewritten only when something in it changes.
type EtcdOpsTaskStatus struct {
	// The metadata.generation that this status describes; -1 until the operator has seen the task.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
	// Pending, InProgress, Succeeded, Failed, or Rejected. A rejected task was never started.
	// +optional
	State TaskState `json:"state,omitempty"`
	// When the state last changed.
	// +optional
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`
	// When the task was admitted.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// The last revision in the snapshot, or the last revision that the restore or recovery has kept.
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// What the task is doing, or how it has ended. The type is Admit, Execution or Cleanup.
	// +optional
	LastOperation *LastOperation `json:"lastOperation,omitempty"`
	// Why the task has failed or been rejected.
	// +optional
	LastErrors []LastError `json:"lastErrors,omitempty"`
	// Ready means that the task has succeeded. Stalled means that it has failed, been rejected or needs help.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The operator's steps that are not done, in order, each with what it waits for.
	// +optional
	// +listType=atomic
	PendingSteps []metav1.Condition `json:"pendingSteps,omitempty"`
}

// TaskState is the progress of a task.
//
// +kubebuilder:validation:Enum=Pending;InProgress;Succeeded;Failed;Rejected
type TaskState string

// The values of TaskState.
const (
	TaskPending    TaskState = "Pending"
	TaskInProgress TaskState = "InProgress"
	TaskSucceeded  TaskState = "Succeeded"
	TaskFailed     TaskState = "Failed"
	TaskRejected   TaskState = "Rejected"
)

// The values of LastOperationType for a task.
const (
	LastOperationTypeAdmit     LastOperationType = "Admit"
	LastOperationTypeExecution LastOperationType = "Execution"
	LastOperationTypeCleanup   LastOperationType = "Cleanup"
)
