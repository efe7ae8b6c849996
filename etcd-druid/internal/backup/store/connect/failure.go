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

// plainError is worded here, so it can be shown. An SDK's own text has request IDs and ports, which would
// change a condition at every attempt, and may have URLs and key IDs.
type plainError struct {
	text        string
	unreachable bool
}

func (e *plainError) Error() string { return e.text }

func (e *plainError) Is(target error) bool {
	return e.unreachable && target == store.ErrUnreachable
}

func plainf(format string, args ...any) error {
	return &plainError{text: fmt.Sprintf(format, args...)}
}

func unreachable(text string) error { return &plainError{text: text, unreachable: true} }

var (
	errNoBucket = plainf("it does not exist; create it, or correct its name")
	errCutOff   = unreachable("the connection was cut off")
	errGarbled  = plainf("the answer makes no sense; check that the endpoint is this provider's")
)

// refusal is a store's answer other than success.
type refusal struct {
	status int
	code   string
}

var codePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.]{0,63}$`)

func (r refusal) Error() string {
	answer := fmt.Sprintf("HTTP %d", r.status)
	if codePattern.MatchString(r.code) {
		answer += " " + r.code
	}

	switch {
	case r.code == "RequestTimeTooSkewed":
		return "the request was refused (" + answer + "); set the node's clock"
	case r.code == "AuthorizationHeaderMalformed" || r.status/100 == 3:
		return "the bucket is elsewhere (" + answer + "); check the region and the endpoint"
	case r.status == http.StatusUnauthorized || r.status == http.StatusForbidden:
		return "access was refused (" + answer + "); check the credentials and their rights"
	}

	return "the store answered " + answer
}

// explain replaces an error with one that is short, holds nothing secret, and is the same next time.
func explain(err error) error {
	for _, known := range []error{store.ErrNotFound, store.ErrLocked} {
		if errors.Is(err, known) {
			return known
		}
	}

	if plain, ok := errors.AsType[*plainError](err); ok {
		return plain
	}

	if refused, ok := errors.AsType[refusal](err); ok {
		return refused
	}

	if explained := explainNetwork(err); explained != nil {
		return explained
	}

	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}

	return plainf("the request failed (%T)", cause)
}

// explainNetwork is nil if the network is not to blame.
func explainNetwork(err error) error {
	dns, ok := errors.AsType[*net.DNSError](err)
	if ok && dns.IsNotFound {
		return plainf("its host name is unknown; check the endpoint, the region and, for S3, s3ForcePathStyle")
	}

	if ok {
		return unreachable("its host name cannot be looked up")
	}

	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](invalid.Err); unknown {
			return plainf("its certificate is from an unknown authority; add that to the Secret as trustedCaCert")
		}

		return plainf("its certificate has expired, or is for another host")
	}

	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok || errors.Is(err, http.ErrSchemeMismatch) {
		return plainf("its endpoint does not speak TLS; write it with http://")
	}

	operation, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, errStalled) || errors.Is(err, context.DeadlineExceeded):
		return errStalled
	case errors.Is(err, syscall.ECONNREFUSED):
		return unreachable("the connection was refused; check the endpoint, and that the store is up")
	case isNetwork && operation.Op == "dial":
		return unreachable("its endpoint cannot be reached")
	case isNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return errCutOff
	}

	return nil
}

// noIdentity explains why credentials could not be exchanged for a token.
func noIdentity(err error, remedy string) error {
	if cause := explainNetwork(err); cause != nil {
		return &plainError{
			text:        "asking for an access token: " + cause.Error(),
			unreachable: errors.Is(cause, store.ErrUnreachable),
		}
	}

	return plainf("no access token was granted; %s", remedy)
}

// isDenied is true of a request that this account, or this kind of store, will never have served.
func isDenied(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	return ok && (refused.status == http.StatusNotImplemented ||
		refused.status/100 == 4 && refused.status != http.StatusTooManyRequests && refused.status != http.StatusRequestTimeout)
}
