package connect

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"syscall"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

// safeError has a message that was written in this package, and can therefore be shown to users. An SDK's own
// message may contain URLs and key IDs. It also contains request IDs and ports, which would change a status
// condition at every attempt.
type safeError struct {
	message string
	// unreachable makes the error match store.ErrUnreachable.
	unreachable bool
}

func (e *safeError) Error() string {
	return e.message
}

func (e *safeError) Is(target error) bool {
	return e.unreachable && target == store.ErrUnreachable
}

// safeErrorf returns an error whose message is shown to users unchanged.
func safeErrorf(format string, args ...any) error {
	return &safeError{message: fmt.Sprintf(format, args...)}
}

// unreachable returns an error that is shown to users unchanged, and that matches store.ErrUnreachable.
func unreachable(message string) error {
	return &safeError{message: message, unreachable: true}
}

// The messages follow the name of the bucket, so "it" is the bucket.
var (
	errNoBucket        = safeErrorf("it does not exist; create it, or correct its name")
	errInvalidResponse = safeErrorf("the response is not valid; check that the endpoint belongs to this provider")
	errCutOff          = unreachable("the connection was cut off")
	errStalled         = unreachable("the store has stopped answering")
)

// refusal is an HTTP response from the store that reports a failure.
type refusal struct {
	status int
	// code is the provider's name for the error, such as AccessDenied.
	code string
}

// codePattern matches an error code that is safe to show. Anything else from the server is left out.
var codePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.]{0,63}$`)

func (r refusal) Error() string {
	response := fmt.Sprintf("HTTP %d", r.status)
	if codePattern.MatchString(r.code) {
		response += " " + r.code
	}

	switch {
	case r.code == "RequestTimeTooSkewed":
		return "the request was refused (" + response + "); set the node's clock"
	case r.code == "AuthorizationHeaderMalformed" || r.isRedirect():
		return "the bucket is elsewhere (" + response + "); check the region and the endpoint"
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return "access was refused (" + response + "); check the credentials and their rights"
	default:
		return "the store answered " + response
	}
}

func (r refusal) isRedirect() bool {
	return http.StatusMultipleChoices <= r.status && r.status < http.StatusBadRequest
}

func (r refusal) isClientError() bool {
	return http.StatusBadRequest <= r.status && r.status < http.StatusInternalServerError
}

// isDenied reports whether the store refused a request for a reason that a retry will not change. Usually the
// account lacks a permission, or the store lacks a feature.
func isDenied(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	if !ok {
		return false
	}

	switch refused.status {
	case http.StatusNotImplemented:
		return true
	case http.StatusTooManyRequests, http.StatusRequestTimeout:
		return false
	default:
		return refused.isClientError()
	}
}

// explain replaces an error with one that is short, contains nothing secret, and is the same at the next attempt.
func explain(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return store.ErrNotFound
	}

	if errors.Is(err, store.ErrLocked) {
		return store.ErrLocked
	}

	if safe, ok := errors.AsType[*safeError](err); ok {
		return safe
	}

	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}

	if explained := explainNetwork(err); explained != nil {
		return explained
	}

	// The text of an unknown error may contain anything, so only its type is shown.
	return safeErrorf("the request failed (%T)", rootCause(err))
}

func rootCause(err error) error {
	for {
		cause := errors.Unwrap(err)
		if cause == nil {
			return err
		}

		err = cause
	}
}

// explainNetwork explains a failure of DNS, TLS or the connection. It returns nil for any other error.
func explainNetwork(err error) error {
	if explained := explainDNS(err); explained != nil {
		return explained
	}

	if explained := explainTLS(err); explained != nil {
		return explained
	}

	return explainConnection(err)
}

func explainDNS(err error) error {
	dnsErr, ok := errors.AsType[*net.DNSError](err)
	if !ok {
		return nil
	}

	if dnsErr.IsNotFound {
		return safeErrorf("its host name is unknown; check the endpoint, the region and, for S3, s3ForcePathStyle")
	}

	return unreachable("its host name cannot be looked up")
}

func explainTLS(err error) error {
	if certificateErr, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		if _, isUnknown := errors.AsType[x509.UnknownAuthorityError](certificateErr.Err); isUnknown {
			return safeErrorf("its certificate is from an unknown authority; add that to the Secret as trustedCaCert")
		}

		return safeErrorf("its certificate has expired, or is for another host")
	}

	_, isNotTLS := errors.AsType[tls.RecordHeaderError](err)
	if isNotTLS || errors.Is(err, http.ErrSchemeMismatch) {
		return safeErrorf("its endpoint does not speak TLS; write it with http://")
	}

	return nil
}

func explainConnection(err error) error {
	operationErr, isNetworkErr := errors.AsType[*net.OpError](err)
	endedEarly := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)

	switch {
	case errors.Is(err, errStalled) || errors.Is(err, context.DeadlineExceeded):
		return errStalled
	case errors.Is(err, syscall.ECONNREFUSED):
		return unreachable("the connection was refused; check the endpoint, and that the store is up")
	case isNetworkErr && operationErr.Op == "dial":
		return unreachable("its endpoint cannot be reached")
	case isNetworkErr || endedEarly:
		return errCutOff
	default:
		return nil
	}
}

// tokenError explains why credentials could not be exchanged for an access token. The remedy is shown unless
// the network is the cause.
func tokenError(err error, remedy string) error {
	cause := explainNetwork(err)
	if cause == nil {
		return safeErrorf("no access token was granted; %s", remedy)
	}

	return &safeError{
		message:     "asking for an access token: " + cause.Error(),
		unreachable: errors.Is(cause, store.ErrUnreachable),
	}
}
