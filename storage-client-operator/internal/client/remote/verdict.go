package remote

import (
	"context"
	"regexp"
	"strings"
	"time"
	"unicode"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// The reasons that callers act on.
const (
	ReasonUnreachable = "ProviderUnreachable"
	ReasonUntrusted   = "ProviderUntrusted"
	ReasonUnsupported = "ProviderUnsupported"
	// ReasonConsumerUnknown means that the provider does not know the consumer, or has shut it out.
	ReasonConsumerUnknown = "ConsumerUnknown"
	// ReasonClaimUnknown means that the provider has never been asked for the claim.
	ReasonClaimUnknown = "ClaimUnknown"
)

const soon = 2 * time.Second

// The RPCs whose codes mean something of their own.
const (
	OnboardConsumer       = "OnboardConsumer"
	AcknowledgeOnboarding = "AcknowledgeOnboarding"
	GetStorageConfig      = "GetStorageConfig"
	OffboardConsumer      = "OffboardConsumer"
	reportStatus          = "ReportStatus"
	fulfillClaim          = "FulfillStorageClaim"
	getClaimConfig        = "GetStorageClaimConfig"
	revokeClaim           = "RevokeStorageClaim"
)

// exchange runs calls on one connection. They return the name of the one that failed.
func (n Client) exchange(
	ctx context.Context, session Session, calls func(context.Context, *connection) (rpc string, err error),
) outcome.Outcome {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()

	provider := session.Provider
	c, release, err := n.Pool.borrow(n, provider)
	if err != nil {
		return outcome.Blocked("InvalidEndpoint", "spec.storageProviderEndpoint: %v", err)
	}
	defer func() { _ = release() }()

	rpc, err := calls(ctx, c)
	shown, distrust := c.handshake()
	switch {
	case err == nil:
		return outcome.Done()
	case distrust != nil:
		return outcome.Blocked(ReasonUntrusted,
			"nothing is sent to %s, which may not be the provider: %v", provider.Endpoint, distrust)
	case shown == "" || status.Code(err) == codes.DeadlineExceeded || brokenLine.MatchString(err.Error()):
		return outcome.Waiting(ReasonUnreachable, "the provider at %s does not answer%s", provider.Endpoint, networkCause(err))
	}

	return judge(rpc, session.redact(err))
}

func (s Session) redact(err error) *status.Status {
	answer := status.Convert(err)
	if s.ConsumerID == "" {
		return answer
	}

	return status.New(answer.Code(), strings.ReplaceAll(answer.Message(), s.ConsumerID, "(redacted)"))
}

var (
	brokenLine   = regexp.MustCompile(`code = Unavailable desc = (connection error|error reading from server|transport|closing transport)`)
	networkFault = regexp.MustCompile(`connection refused|no such host|no route to host|first record does not look like a TLS handshake`)
	// Providers quote the consumer's ID and the ticket in their errors.
	credential = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[A-Za-z0-9+/=.]{60,}`)
	// Red Hat's provider has no code for a consumer that it cannot find.
	unknownConsumer = regexp.MustCompile(`(?i)no storage ?consumer found|storage ?consumer\S* .*not found`)
)

// networkCause leaves out the port numbers and times that would change a status on every try.
func networkCause(err error) string {
	if fault := networkFault.FindString(err.Error()); fault != "" {
		return " (" + fault + ")"
	}

	return ""
}

// judge says whether an answer passes by itself, and otherwise what to do about it.
func judge(rpc string, answer *status.Status) outcome.Outcome {
	words := quote(answer.Message())
	code := answer.Code()
	switch {
	case code == codes.Unimplemented:
		return outcome.Blocked(ReasonUnsupported,
			"the provider has no %s, so it is OpenShift Data Foundation 4.19 or later, which is unsupported. "+
				"Nothing that exists is changed", rpc)
	case code == codes.Unavailable, code == codes.Aborted:
		return outcome.Waiting("ProviderBusy", "waiting for the provider: %s", words).After(soon)
	case code == codes.ResourceExhausted:
		return outcome.Waiting("ProviderLimit", "the provider refuses for now: %s", words).After(30 * time.Second)
	case rpc == OnboardConsumer:
		return judgeOnboarding(code, words)
	case rpc == getClaimConfig && code == codes.NotFound:
		return outcome.Waiting(ReasonClaimUnknown, "asking the provider for the storage").After(soon)
	case code == codes.Unauthenticated, code == codes.NotFound, code == codes.Unknown && rpc == GetStorageConfig, unknownConsumer.MatchString(words):
		return outcome.Blocked(ReasonConsumerUnknown,
			"the provider does not know this client any more (%s). "+
				"Ask its administrator for a new ticket, and put that in the spec", words)
	case code == codes.FailedPrecondition && rpc == GetStorageConfig:
		return outcome.Blocked("ConsumerDisabled",
			"the provider has disabled this client (%s). Ask its administrator", words)
	case code == codes.AlreadyExists:
		return outcome.Blocked("ClaimConflict",
			"the provider has another claim of this name, or is still removing one (%s). "+
				"Use another name, or the earlier spec", words)
	case code == codes.InvalidArgument, code == codes.FailedPrecondition, code == codes.PermissionDenied:
		return outcome.Blocked("RefusedByProvider", "the provider refuses %s: %s", rpc, words)
	}

	return outcome.Waiting("ProviderFailed", "%s has failed at the provider, and is tried again: %s", rpc, words)
}

func judgeOnboarding(code codes.Code, words string) outcome.Outcome {
	switch {
	case code == codes.InvalidArgument, code == codes.PermissionDenied:
		return outcome.Blocked("TokenInvalid",
			"the provider refuses the ticket: %s. Ask its administrator for a new one", words)
	case code == codes.AlreadyExists, code == codes.Internal && strings.Contains(words, "already"):
		return outcome.Blocked("TokenAlreadyUsed",
			"the ticket has been used, or this cluster is onboarded already: %s. "+
				"Restore the client's Secret, or ask for a new ticket", words)
	case code == codes.FailedPrecondition:
		return outcome.Blocked(ReasonUnsupported, "the provider takes none of the versions 4.16 to 4.18: %s", words)
	}

	return outcome.Waiting("ProviderFailed", "onboarding has failed at the provider, and is tried again: %s", words)
}

// quote makes a provider's words fit for a condition.
func quote(text string) string {
	const longest = 300
	text = strings.Join(strings.FieldsFunc(credential.ReplaceAllString(text, "(redacted)"), func(r rune) bool { return !unicode.IsPrint(r) }), " ")

	return strings.ToValidUTF8(text[:min(len(text), longest)], "")
}
