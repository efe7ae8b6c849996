package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Condition is a standard Kubernetes condition, with the lastUpdateTime that Gardener's clients expect.
type Condition struct {
	// What the condition is about.
	Type string `json:"type"`
	// True, False or Unknown.
	Status metav1.ConditionStatus `json:"status"`
	// The metadata.generation that the condition describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// When the status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`
	// Always equal to lastTransitionTime, because the status is written only when it changes.
	LastUpdateTime metav1.Time `json:"lastUpdateTime"`
	// The cause, as one CamelCase word.
	Reason string `json:"reason"`
	// The cause in a sentence, with the remedy if a person has to act.
	Message string `json:"message"`
}

// GetConditions returns a copy of the conditions, in the standard form.
func (e *Etcd) GetConditions() []metav1.Condition {
	return standardConditions(e.Status.Conditions)
}

// SetConditions replaces the conditions.
func (e *Etcd) SetConditions(conditions []metav1.Condition) {
	e.Status.Conditions = gardenerConditions(conditions)
}

func standardConditions(conditions []Condition) []metav1.Condition {
	var standard []metav1.Condition
	for _, condition := range conditions {
		standard = append(standard, metav1.Condition{
			Type:               condition.Type,
			Status:             condition.Status,
			ObservedGeneration: condition.ObservedGeneration,
			LastTransitionTime: condition.LastTransitionTime,
			Reason:             condition.Reason,
			Message:            condition.Message,
		})
	}

	return standard
}

func gardenerConditions(standard []metav1.Condition) []Condition {
	var conditions []Condition
	for _, condition := range standard {
		conditions = append(conditions, Condition{
			Type:               condition.Type,
			Status:             condition.Status,
			ObservedGeneration: condition.ObservedGeneration,
			LastTransitionTime: condition.LastTransitionTime,
			LastUpdateTime:     condition.LastTransitionTime,
			Reason:             condition.Reason,
			Message:            condition.Message,
		})
	}

	return conditions
}
