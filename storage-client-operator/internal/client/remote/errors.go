package remote

import (
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// The reasons that callers act on.
const (
	// ReasonUnreachable means that the provider does not answer.
	ReasonUnreachable = "ProviderUnreachable"
	// ReasonUntrusted means that the server's certificate was refused, so that nothing was sent.
	ReasonUntrusted = "ProviderUntrusted"
	// ReasonUnsupported means that the provider has a version that this operator does not support.
	ReasonUnsupported = "ProviderUnsupported"
	// ReasonConsumerUnknown means that the provider does not know the consumer, or has offboarded it.
	ReasonConsumerUnknown = "ConsumerUnknown"
	// ReasonClaimUnknown means that the provider has no storage for the claim yet.
	ReasonClaimUnknown = "ClaimUnknown"
	// ReasonTokenInvalid means that the ticket is not accepted.
	ReasonTokenInvalid = "TokenInvalid"
)

const (
	retrySoon       = 2 * time.Second
	retryAfterLimit = 30 * time.Second
)

// method is the name of a gRPC method. The same status code can mean different things for different methods.
type method string

const (
	methodOnboard        method = "OnboardConsumer"
	methodAcknowledge    method = "AcknowledgeOnboarding"
	methodGetConfig      method = "GetStorageConfig"
	methodOffboard       method = "OffboardConsumer"
	methodReportStatus   method = "ReportStatus"
	methodFulfillClaim   method = "FulfillStorageClaim"
	methodGetClaimConfig method = "GetStorageClaimConfig"
	methodRevokeClaim    method = "RevokeStorageClaim"
)

var (
	// brokenConnectionPattern matches the errors that gRPC itself makes when a connection fails. A provider that is
	// busy answers with the same code, Unavailable.
	brokenConnectionPattern = regexp.MustCompile(
		`code = Unavailable desc = (connection error|error reading from server|transport|closing transport)`)

	networkCausePattern = regexp.MustCompile(
		`connection refused|no such host|no route to host|first record does not look like a TLS handshake`)

	// unknownConsumerPattern is needed because Red Hat's provider has no status code for a consumer that it lacks.
	unknownConsumerPattern = regexp.MustCompile(`(?i)no storage ?consumer found|storage ?consumer\S* .*not found`)
)

// explainFailure turns the error of a call into an outcome.
func explainFailure(session Session, lastHandshake handshake, failed method, err error) outcome.Outcome {
	if lastHandshake.err != nil {
		return outcome.Blocked(ReasonUntrusted,
			"nothing is sent to %s, which may not be the provider: %v", session.Endpoint, lastHandshake.err)
	}

	neverConnected := lastHandshake.pin == ""
	timedOut := status.Code(err) == codes.DeadlineExceeded

	if neverConnected || timedOut || brokenConnectionPattern.MatchString(err.Error()) {
		return outcome.Waiting(ReasonUnreachable,
			"the provider at %s does not answer%s", session.Endpoint, networkCause(err))
	}

	return explainAnswer(failed, session.redact(err))
}

// networkCause returns a known cause in parentheses, or nothing. The error's own text has port numbers and times,
// which would change the status on every try.
func networkCause(err error) string {
	cause := networkCausePattern.FindString(err.Error())
	if cause == "" {
		return ""
	}

	return " (" + cause + ")"
}

// explainAnswer turns a provider's refusal into an outcome: waiting if a retry may succeed, and otherwise blocked,
// with the remedy. The order of the cases matters.
func explainAnswer(failed method, answer *status.Status) outcome.Outcome {
	code := answer.Code()
	message := sanitize(answer.Message())

	switch {
	case code == codes.Unimplemented:
		return outcome.Blocked(ReasonUnsupported,
			"the provider has no %s, so it is OpenShift Data Foundation 4.19 or later, which is unsupported. "+
				"Nothing that exists is changed", failed)

	case code == codes.Unavailable, code == codes.Aborted:
		return outcome.Waiting("ProviderBusy", "waiting for the provider: %s", message).After(retrySoon)

	case code == codes.ResourceExhausted:
		return outcome.Waiting("ProviderLimit", "the provider refuses for now: %s", message).After(retryAfterLimit)

	case failed == methodOnboard:
		return explainOnboardingAnswer(code, message)

	case failed == methodGetClaimConfig && code == codes.NotFound:
		return outcome.Waiting(ReasonClaimUnknown, "asking the provider for the storage").After(retrySoon)

	case meansUnknownConsumer(failed, code, message):
		return outcome.Blocked(ReasonConsumerUnknown,
			"the provider does not know this client any more (%s). "+
				"Ask its administrator for a new ticket, and put that in the spec", message)

	case failed == methodGetConfig && code == codes.FailedPrecondition:
		return outcome.Blocked("ConsumerDisabled",
			"the provider has disabled this client (%s). Ask its administrator", message)

	case code == codes.AlreadyExists:
		return outcome.Blocked("ClaimConflict",
			"the provider has another claim of this name, or is still removing one (%s). "+
				"Use another name, or the earlier spec", message)

	case code == codes.InvalidArgument, code == codes.FailedPrecondition, code == codes.PermissionDenied:
		return outcome.Blocked("RefusedByProvider", "the provider refuses %s: %s", failed, message)

	default:
		return outcome.Waiting("ProviderFailed",
			"%s has failed at the provider, and is tried again: %s", failed, message)
	}
}

func meansUnknownConsumer(failed method, code codes.Code, message string) bool {
	if code == codes.Unauthenticated || code == codes.NotFound {
		return true
	}

	// Red Hat's provider answers this method with a plain error.
	if failed == methodGetConfig && code == codes.Unknown {
		return true
	}

	return unknownConsumerPattern.MatchString(message)
}

func explainOnboardingAnswer(code codes.Code, message string) outcome.Outcome {
	// Red Hat's provider reports a ticket that another cluster has used as an internal error.
	isUsedElsewhere := code == codes.Internal && strings.Contains(message, "already")

	switch {
	case code == codes.InvalidArgument, code == codes.PermissionDenied:
		return outcome.Blocked(ReasonTokenInvalid,
			"the provider refuses the ticket: %s. Ask its administrator for a new one", message)

	case code == codes.AlreadyExists, isUsedElsewhere:
		return outcome.Blocked("TokenAlreadyUsed",
			"the ticket has been used, or this cluster is onboarded already: %s. "+
				"Restore the client's Secret, or ask for a new ticket", message)

	case code == codes.FailedPrecondition:
		return outcome.Blocked(ReasonUnsupported, "the provider accepts none of the versions 4.16 to 4.18: %s", message)

	default:
		return outcome.Waiting("ProviderFailed",
			"onboarding has failed at the provider, and is tried again: %s", message)
	}
}

// unusableAnswer is the outcome for an answer that has arrived, and whose content is wrong.
func unusableAnswer(cause error) outcome.Outcome {
	return outcome.Blocked("UnreadableAnswer", "the provider's answer is not used, because %s", sanitize(cause.Error()))
}
