package scheduled

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/scheduled/source"
)

// LoadTLS reads a directory that has a file for each key of a client's Secret.
func LoadTLS(dir string) (*tls.Config, error) {
	data := map[string][]byte{}
	for _, key := range []string{source.CAKey, source.CertKey, source.KeyKey} {
		var err error
		data[key], err = os.ReadFile(filepath.Join(dir, key))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}

	pool, problem := source.Authorities(data, source.CAKey)
	if problem != nil {
		return nil, problem
	}

	pair, problem := source.Identity(data, time.Now())
	if problem != nil {
		return nil, problem
	}

	config := &tls.Config{RootCAs: pool}
	if pair != nil {
		// Shown whatever CAs etcd names, so that a wrong certificate is not taken for a missing one.
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return pair, nil }
	}

	return config, nil
}

func (r Run) dial(endpoint source.Endpoint) (*grpc.ClientConn, error) {
	security := insecure.NewCredentials()
	if endpoint.Secure {
		security = credentials.NewTLS(r.TLS)
	}

	return grpc.NewClient("passthrough:///"+endpoint.Address, grpc.WithTransportCredentials(security), grpc.WithNoProxy())
}

// diagnose finds why a call failed. gRPC flattens its errors to text, and may see a refused certificate
// as no more than a closed connection, so this shakes hands once more by itself.
func (r Run) diagnose(ctx context.Context, endpoint source.Endpoint, failure error) *source.Problem {
	if isDenial(failure) {
		return source.Problemf(source.NotAuthorized,
			"etcd has authentication on, and refuses (%s); "+
				"use a client certificate whose common name is a user with the role root",
			status.Convert(failure).Message())
	}

	ctx, cancel := context.WithTimeout(ctx, r.Patience)
	defer cancel()

	connection, err := (&net.Dialer{}).DialContext(ctx, "tcp", endpoint.Address)
	if err != nil {
		return source.Problemf(source.Unreachable,
			"cannot be reached (%v); check the address, that etcd runs, and any NetworkPolicy", err)
	}
	defer connection.Close()

	err = r.shakeHands(ctx, connection, endpoint)
	invalid, _ := errors.AsType[x509.CertificateInvalidError](err)
	unverified, _ := errors.AsType[*tls.CertificateVerificationError](err)
	_, plain := errors.AsType[tls.RecordHeaderError](err)
	alert, _ := errors.AsType[*net.OpError](err)
	refused := alert != nil && alert.Op == "remote error"
	switch {
	case !endpoint.Secure && (err == nil || unverified != nil || refused):
		return source.Problemf(source.CertificateMismatch,
			"speaks TLS; write it with https://, and give its CA and a client certificate")
	case !endpoint.Secure:
	case invalid.Cert != nil && invalid.Reason == x509.Expired:
		return source.Problemf(source.CertificateExpired,
			"the certificate of %q, which etcd presents or is signed by, is valid only from %s to %s; renew it",
			invalid.Cert.Subject.CommonName, invalid.Cert.NotBefore.UTC().Format(time.RFC3339), invalid.Cert.NotAfter.UTC().Format(time.RFC3339))
	case unverified != nil:
		return source.Problemf(source.CertificateMismatch,
			"etcd's certificate does not fit (%v); use an address that it names, and put its CA in %s",
			unverified.Err, source.CAKey)
	case refused && (r.TLS == nil || r.TLS.GetClientCertificate == nil):
		return source.Problemf(source.KeyMissing,
			"etcd asks for a client certificate; give one in the keys %s and %s", source.CertKey, source.KeyKey)
	case refused:
		return source.Problemf(source.CertificateMismatch,
			"etcd refuses the client certificate (%v); it must be for clients, and signed by a CA that etcd trusts",
			alert.Err)
	case plain || err != nil && ctx.Err() == nil:
		return source.Problemf(source.Unreachable,
			"does not answer in TLS; if etcd has none, write http:// and give no certificates")
	}

	return source.Problemf(source.Unreachable,
		"does not answer as etcd's client port does (%s); check the port", status.Convert(failure).Message())
}

// shakeHands listens for a moment afterwards, since that is when TLS 1.3 refuses a client's certificate.
func (r Run) shakeHands(ctx context.Context, connection net.Conn, endpoint source.Endpoint) error {
	config := &tls.Config{}
	if r.TLS != nil {
		config = r.TLS.Clone()
	}

	config.ServerName, _, _ = net.SplitHostPort(endpoint.Address) // ParseEndpoints has joined them.
	secured := tls.Client(connection, config)
	if err := secured.HandshakeContext(ctx); err != nil {
		return err
	}

	if err := secured.SetReadDeadline(time.Now().Add(r.Patience / 2)); err != nil {
		return err
	}

	if _, err := secured.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
		return err
	}

	return nil
}

func isDenial(err error) bool {
	code := status.Code(err)
	return code == codes.PermissionDenied || code == codes.Unauthenticated || strings.Contains(status.Convert(err).Message(), "user name")
}
