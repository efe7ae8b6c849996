package identity

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// IsAbandoned reports whether a client or a claim should be deleted without calling the provider.
func IsAbandoned(object metav1.Object) bool {
	return object.GetAnnotations()[ocs.AbandonAnnotation] == "true"
}

// ConsentOf returns whether a client or a claim allows the provider to erase its data.
//
// The annotation counts only while that object is being deleted. So an annotation that was left on a client does
// not erase a claim that somebody deletes later.
func ConsentOf(object metav1.Object) remote.Consent {
	isAnnotated := object.GetAnnotations()[ocs.EraseAnnotation] == "true"
	if isAnnotated && object.GetDeletionTimestamp() != nil {
		return remote.MayErase
	}

	return remote.MustKeepData
}

// SuggestAbandoning adds to an outcome that holds up a deletion how to finish it without the provider.
func SuggestAbandoning(result outcome.Outcome) outcome.Outcome {
	if result.Done() {
		return result
	}

	const advice = ". If the provider is gone for good, annotate the StorageClient with %s=true"
	result.Message += fmt.Sprintf(advice, ocs.AbandonAnnotation)

	return result
}

// AddDeletionAdvice adds to an outcome that holds up a deletion what the user can do about it. The resource is the
// one to annotate, as "KIND NAME".
func AddDeletionAdvice(result outcome.Outcome, resource string) outcome.Outcome {
	if result.Reason != remote.ReasonErasureNotConfirmed {
		return SuggestAbandoning(result)
	}

	const advice = ". Annotate %s with %s=true to have it erased, or with %s=true to leave it at the provider"
	result.Message += fmt.Sprintf(advice, resource, ocs.EraseAnnotation, ocs.AbandonAnnotation)

	return result
}
