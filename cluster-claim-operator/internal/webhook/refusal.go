package webhook

import (
	"errors"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// refusal is the webhook's answer that a write is not allowed. Any other error means that the webhook has failed.
type refusal struct {
	message string
	// isInvalid makes the answer 422 Invalid, in place of 403 Forbidden.
	isInvalid bool
}

func (r refusal) Error() string {
	return r.message
}

// forbidden refuses a write because of who makes it, or when.
func forbidden(message string) error {
	return refusal{message: message}
}

// invalid refuses a write because of what it contains.
func invalid(message string) error {
	return refusal{message: message, isInvalid: true}
}

func errorResponse(err error) admission.Response {
	refused, isRefusal := errors.AsType[refusal](err)
	if !isRefusal {
		return admission.Errored(http.StatusInternalServerError, err)
	}

	response := admission.Denied(refused.message)
	if refused.isInvalid {
		response.Result.Code = http.StatusUnprocessableEntity
		response.Result.Reason = metav1.StatusReasonInvalid
	}

	return response
}
