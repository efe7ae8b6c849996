// Package progress holds the fields that the library fills in every kind's status, and reads and writes them on a
// resource of any kind, so that a kind needs no accessor methods. API packages import it, so it imports nothing but
// Kubernetes' own API types.
//
// +kubebuilder:object:generate=true
package progress

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Progress is for a status to embed.
type Progress struct {
	// The metadata.generation that this status describes; -1 until the operator has seen the resource.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration *int64 `json:"observedGeneration,omitempty"`
	// Reconciling means that a change is under way, and Stalled that a person has to act.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The operator's steps that are not done, in order, each with what it waits for.
	// +optional
	// +listType=atomic
	PendingSteps []metav1.Condition `json:"pendingSteps,omitempty"`
}
