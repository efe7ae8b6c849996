package scheduled

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"os"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
)

// diagnose finds out why a gRPC call failed. gRPC reduces its errors to text, and may report a refused certificate
// only as a closed connection. So diagnose makes a connection and a TLS handshake of its own.
func (r Run) diagnose(ctx context.Context, endpoint source.Endpoint, callErr error) *source.Problem {
	callMessage := status.Convert(callErr).Message()

	if isAuthError(callErr) {
		return source.Problemf(source.NotAuthorized,
			"etcd has authentication on, and refuses (%s); "+
				"use a client certificate whose common name is a user with the role root",
			callMessage)
	}

	ctx, cancel := context.WithTimeout(ctx, r.RequestTimeout)
	defer cancel()

	var dialer net.Dialer

	connection, err := dialer.DialContext(ctx, "tcp", endpoint.Address)
	if err != nil {
		return source.Problemf(source.Unreachable,
			"cannot be reached (%v); check the address, that etcd runs, and any NetworkPolicy", err)
	}
	defer connection.Close()

	handshakeErr := r.tryHandshake(ctx, connection, endpoint)

	if !endpoint.Secure && serverSpeaksTLS(handshakeErr) {
		return source.Problemf(source.CertificateMismatch,
			"speaks TLS; write it with https://, and give its CA and a client certificate")
	}

	if endpoint.Secure && handshakeErr != nil {
		if problem := r.explainHandshakeError(ctx, handshakeErr); problem != nil {
			return problem
		}
	}

	return source.Problemf(source.Unreachable,
		"does not answer as etcd's client port does (%s); check the port", callMessage)
}

// isAuthError reports whether etcd refused a call because of the user, or the lack of one.
func isAuthError(err error) bool {
	grpcStatus := status.Convert(err)

	// etcd reports a missing user with a general code, so that case is recognised by its message.
	isDenied := grpcStatus.Code() == codes.PermissionDenied || grpcStatus.Code() == codes.Unauthenticated
	concernsUserName := strings.Contains(grpcStatus.Message(), "user name")

	return isDenied || concernsUserName
}

// tryHandshake makes a TLS handshake on the connection, and returns its error.
func (r Run) tryHandshake(ctx context.Context, connection net.Conn, endpoint source.Endpoint) error {
	config := &tls.Config{}
	if r.TLS != nil {
		config = r.TLS.Clone()
	}

	// The address of an Endpoint always has a host and a port.
	host, _, _ := net.SplitHostPort(endpoint.Address)
	config.ServerName = host

	client := tls.Client(connection, config)
	if err := client.HandshakeContext(ctx); err != nil {
		return err
	}

	// With TLS 1.3, the server refuses a client's certificate only after the handshake, so this reads for a moment.
	if err := client.SetReadDeadline(time.Now().Add(r.RequestTimeout / 2)); err != nil {
		return err
	}

	_, err := client.Read(make([]byte, 1))
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil
	}

	return err
}

// serverSpeaksTLS reports whether the result of a handshake shows that the server uses TLS.
func serverSpeaksTLS(handshakeErr error) bool {
	if handshakeErr == nil {
		return true
	}

	_, sentCertificate := errors.AsType[*tls.CertificateVerificationError](handshakeErr)
	_, sentAlert := remoteAlert(handshakeErr)

	return sentCertificate || sentAlert
}

// remoteAlert returns the error for a TLS alert that the server has sent, if err is one.
func remoteAlert(err error) (*net.OpError, bool) {
	operationErr, ok := errors.AsType[*net.OpError](err)
	if !ok || operationErr.Op != "remote error" {
		return nil, false
	}

	return operationErr, true
}

// explainHandshakeError returns the problem behind a failed handshake, or nil if the handshake only timed out.
func (r Run) explainHandshakeError(ctx context.Context, err error) *source.Problem {
	invalid, _ := errors.AsType[x509.CertificateInvalidError](err)
	if invalid.Cert != nil && invalid.Reason == x509.Expired {
		return source.Problemf(source.CertificateExpired,
			"the certificate of %q, which etcd presents or is signed by, is valid only from %s to %s; renew it",
			invalid.Cert.Subject.CommonName,
			invalid.Cert.NotBefore.UTC().Format(time.RFC3339),
			invalid.Cert.NotAfter.UTC().Format(time.RFC3339))
	}

	if unverified, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return source.Problemf(source.CertificateMismatch,
			"etcd's certificate does not fit (%v); use an address that it names, and put its CA in %s",
			unverified.Err, source.CAKey)
	}

	if alert, ok := remoteAlert(err); ok {
		hasClientCertificate := r.TLS != nil && r.TLS.GetClientCertificate != nil
		if !hasClientCertificate {
			return source.Problemf(source.KeyMissing,
				"etcd asks for a client certificate; give one in the keys %s and %s",
				source.CertKey, source.PrivateKeyKey)
		}

		return source.Problemf(source.CertificateMismatch,
			"etcd refuses the client certificate (%v); it must be for clients, and signed by a CA that etcd trusts",
			alert.Err)
	}

	// A server without TLS either answers with something else, or closes the connection.
	_, answeredWithoutTLS := errors.AsType[tls.RecordHeaderError](err)
	timedOut := ctx.Err() != nil

	if answeredWithoutTLS || !timedOut {
		return source.Problemf(source.Unreachable,
			"does not answer in TLS; if etcd has none, write http:// and give no certificates")
	}

	return nil
}
