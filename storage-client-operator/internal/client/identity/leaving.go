package identity

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// IsAbandoned reports whether a client or a claim is to go without a word to the provider.
func IsAbandoned(object metav1.Object) bool {
	return object.GetAnnotations()[ocs.AbandonAnnotation] == "true"
}

// ConsentOf counts only while the client or claim is being deleted. So an annotation that is left on a client
// does not erase a claim that somebody deletes later.
func ConsentOf(object metav1.Object) remote.Consent {
	return object.GetDeletionTimestamp() != nil && object.GetAnnotations()[ocs.EraseAnnotation] == "true"
}

// SuggestAbandoning turns a provider's silence during a deletion into advice.
func SuggestAbandoning(result outcome.Outcome) outcome.Outcome {
	if !result.Done() {
		result.Message += ". If the provider is gone for good, annotate the StorageClient with " + ocs.AbandonAnnotation + "=true"
	}

	return result
}

// AddDeletionAdvice adds the ways out to what holds up a deletion. The resource is the one to annotate, as KIND NAME.
func AddDeletionAdvice(result outcome.Outcome, resource string) outcome.Outcome {
	if result.Reason != remote.ReasonErasureNotConfirmed {
		return SuggestAbandoning(result)
	}

	const choice = ". Annotate %s with %s=true to have it erased, or with %s=true to leave it at the provider"
	result.Message += fmt.Sprintf(choice, resource, ocs.EraseAnnotation, ocs.AbandonAnnotation)

	return result
}
