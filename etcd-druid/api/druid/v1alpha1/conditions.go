package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Condition is a standard Kubernetes condition, with the lastUpdateTime that Gardener's clients expect.
type Condition struct {
	// What the condition is about.
	Type string `json:"type"`
	// True, False or Unknown.
	Status metav1.ConditionStatus `json:"status"`
	// The metadata.generation that it was worked out for.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Since when it has had that status.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	// Always equal to lastTransitionTime: the status holds no heartbeats.
	LastUpdateTime metav1.Time `json:"lastUpdateTime"`
	// The cause, as one CamelCase word.
	Reason string `json:"reason"`
	// The cause in a sentence, with the remedy if a person has to act.
	Message string `json:"message"`
}

// GetConditions returns a copy of the conditions, in the standard form.
func (e *Etcd) GetConditions() []metav1.Condition {
	var conditions []metav1.Condition
	for _, c := range e.Status.Conditions {
		conditions = append(conditions, metav1.Condition{
			Type:               c.Type,
			Status:             c.Status,
			ObservedGeneration: c.ObservedGeneration,
			LastTransitionTime: c.LastTransitionTime,
			Reason:             c.Reason,
			Message:            c.Message,
		})
	}
	return conditions
}

// SetConditions replaces the conditions.
func (e *Etcd) SetConditions(conditions []metav1.Condition) {
	e.Status.Conditions = nil
	for _, c := range conditions {
		e.Status.Conditions = append(e.Status.Conditions, Condition{
			Type:               c.Type,
			Status:             c.Status,
			ObservedGeneration: c.ObservedGeneration,
			LastTransitionTime: c.LastTransitionTime,
			LastUpdateTime:     c.LastTransitionTime,
			Reason:             c.Reason,
			Message:            c.Message,
		})
	}
}

// GetPendingSteps returns the steps that are not done.
func (e *Etcd) GetPendingSteps() []metav1.Condition { return e.Status.PendingSteps }

// SetPendingSteps replaces the steps that are not done.
func (e *Etcd) SetPendingSteps(steps []metav1.Condition) { e.Status.PendingSteps = steps }

// SetObservedGeneration records which generation the status describes.
func (e *Etcd) SetObservedGeneration(generation int64) { e.Status.ObservedGeneration = &generation }
