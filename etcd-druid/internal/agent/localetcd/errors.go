package localetcd

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc/status"
)

// ErrCredentials marks a call that failed because of certificates. Waiting will not fix it.
var ErrCredentials = errors.New(
	"the agent cannot call etcd with its client certificates (spec.etcd.clientUrlTls or spec.certificates)")

// These match an error's text, because that is all that gRPC keeps of a failed connection or handshake.
var (
	certificateFault = regexp.MustCompile(`x509: [^":(]*[a-z]|remote error: tls: [a-z ]+`)
	networkFault     = anyOf(
		"connection refused",
		"no such host",
		"no route to host",
		"network is unreachable",
		"first record does not look like a TLS handshake",
	)
	connectionClosed = anyOf("EOF", "connection reset", "broken pipe")
)

// NeedsLogin reports whether etcd's authentication has refused a call. It compares text, so it works however the
// error is wrapped.
func NeedsLogin(err error) bool {
	if err == nil {
		return false
	}

	refusals := []error{rpctypes.ErrUserEmpty, rpctypes.ErrUserNotFound, rpctypes.ErrPermissionDenied}
	for _, refusal := range refusals {
		if strings.Contains(err.Error(), refusal.Error()) {
			return true
		}
	}

	return false
}

// markCertificateError turns a failed handshake into ErrCredentials, and returns any other error unchanged.
func markCertificateError(err error) error {
	fault := certificateFault.FindString(err.Error())
	if fault == "" {
		return err
	}

	return fmt.Errorf("%w: %s", ErrCredentials, fault)
}

// describeCallError says why a call failed. It leaves out times and port numbers, which would change the agent's
// report on every attempt.
func describeCallError(err error) string {
	text := status.Convert(err).Message()
	lowerText := strings.ToLower(text)

	switch {
	case certificateFault.MatchString(text):
		return certificateFault.FindString(text)
	case networkFault.MatchString(text):
		return networkFault.FindString(text)
	case strings.Contains(lowerText, "deadline"), strings.Contains(lowerText, "i/o timeout"):
		return "no answer in time"
	case connectionClosed.MatchString(text):
		return "the other end hangs up, as it does if it expects TLS or rejects the certificate or address that calls it"
	case strings.Contains(text, "lookup "):
		return "its name cannot be looked up"
	default:
		return text
	}
}
