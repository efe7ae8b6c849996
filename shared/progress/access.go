package progress

import (
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// OwnConditions is for a kind whose status.conditions have a type other than metav1.Condition.
//
// +kubebuilder:object:generate=false
type OwnConditions interface {
	GetConditions() []metav1.Condition
	SetConditions([]metav1.Condition)
}

// Check reports whether Of and Set can work on a kind. Its Status must embed Progress, or have the same three fields.
func Check(resource metav1.Object) error {
	kind := reflect.TypeOf(resource).Elem()

	status, found := kind.FieldByName("Status")
	if !found || status.Type.Kind() != reflect.Struct {
		return fmt.Errorf("%s needs a Status that embeds progress.Progress", kind)
	}

	_, hasOwnConditions := resource.(OwnConditions)

	for wanted := range reflect.TypeFor[Progress]().Fields() {
		if wanted.Name == "Conditions" && hasOwnConditions {
			continue
		}

		field, found := status.Type.FieldByName(wanted.Name)
		if !found || field.Type != wanted.Type {
			return fmt.Errorf(
				"the Status of %s lacks the field %s %s; embed progress.Progress", kind, wanted.Name, wanted.Type)
		}
	}

	return nil
}

// Of returns the progress in a resource's status. The result shares memory with the resource.
func Of(resource metav1.Object) Progress {
	status := statusOf(resource)
	progress := Progress{
		ObservedGeneration: status.FieldByName("ObservedGeneration").Interface().(*int64),
		PendingSteps:       status.FieldByName("PendingSteps").Interface().([]metav1.Condition),
	}

	if own, hasOwnConditions := resource.(OwnConditions); hasOwnConditions {
		progress.Conditions = own.GetConditions()
	} else {
		progress.Conditions = status.FieldByName("Conditions").Interface().([]metav1.Condition)
	}

	return progress
}

// Set replaces the progress in a resource's status, and leaves the other status fields alone.
func Set(resource metav1.Object, progress Progress) {
	status := statusOf(resource)
	status.FieldByName("ObservedGeneration").Set(reflect.ValueOf(progress.ObservedGeneration))
	status.FieldByName("PendingSteps").Set(reflect.ValueOf(progress.PendingSteps))

	if own, hasOwnConditions := resource.(OwnConditions); hasOwnConditions {
		own.SetConditions(progress.Conditions)
	} else {
		status.FieldByName("Conditions").Set(reflect.ValueOf(progress.Conditions))
	}
}

func statusOf(resource metav1.Object) reflect.Value {
	return reflect.ValueOf(resource).Elem().FieldByName("Status")
}
