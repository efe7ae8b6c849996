package remote

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

const maxAnswerBytes = 1 << 20

// connection is a gRPC connection to one provider. It remembers its last TLS handshake, because gRPC reports a
// refused certificate only as Unavailable.
type connection struct {
	pb.OCSProviderClient
	grpcConn *grpc.ClientConn
	provider Provider

	mu        sync.Mutex
	handshake handshake
}

// handshake is the result of verifying a server's certificate. It is empty until a server has shown one.
type handshake struct {
	// pin is the pin of the certificate that the server showed.
	pin string
	// err says why the certificate was refused.
	err error
}

// connect sends nothing yet. gRPC dials when the first call is made.
func (c Client) connect(provider Provider) (*connection, error) {
	conn := &connection{provider: provider}

	tlsConfig := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection verifies the certificate.
		VerifyConnection:   conn.verify,
	}

	options := []grpc.DialOption{
		grpc.WithTransportCredentials(credentials.NewTLS(tlsConfig)),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxAnswerBytes)),
		grpc.WithDisableServiceConfig(),
	}

	// gRPC honours HTTPS_PROXY only with its own dialer, so no default is set here.
	if c.Dial != nil {
		options = append(options, grpc.WithContextDialer(c.Dial))
	}

	if c.Intercept != nil {
		options = append(options, grpc.WithUnaryInterceptor(c.Intercept))
	}

	grpcConn, err := grpc.NewClient("passthrough:///"+provider.Endpoint, options...)
	if err != nil {
		return nil, err
	}

	conn.grpcConn = grpcConn
	conn.OCSProviderClient = pb.NewOCSProviderClient(grpcConn)

	return conn, nil
}

func (c *connection) close() {
	_ = c.grpcConn.Close()
}

func (c *connection) verify(state tls.ConnectionState) error {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.handshake = handshake{
		pin: ticket.PinOf(state.PeerCertificates[0]),
		err: c.provider.verify(state.PeerCertificates),
	}

	return c.handshake.err
}

func (c *connection) lastHandshake() handshake {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.handshake
}

// verify checks a server's certificates. If there is neither a CA nor a pin, it refuses every server.
func (p Provider) verify(chain []*x509.Certificate) error {
	if p.CA != "" {
		return p.verifyWithCA(chain)
	}

	if shown := ticket.PinOf(chain[0]); shown != p.Pin {
		return fmt.Errorf("its key is %s, and not the pinned one. "+
			"If the provider's administrator confirms it, put it in spec.tls.pin", shown)
	}

	return nil
}

func (p Provider) verifyWithCA(chain []*x509.Certificate) error {
	serverName := p.ServerName
	if serverName == "" {
		serverName, _, _ = net.SplitHostPort(p.Endpoint)
	}

	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(p.CA))

	intermediates := x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}

	_, err := chain[0].Verify(x509.VerifyOptions{DNSName: serverName, Roots: roots, Intermediates: intermediates})
	if err == nil {
		return nil
	}

	// Go's error for this case includes the current time, which would change the status on every try.
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	if isInvalid && invalid.Reason == x509.Expired {
		return errors.New("its certificate has expired, or is not valid yet")
	}

	return fmt.Errorf("%w. Check spec.tls.caBundle and spec.tls.serverName", err)
}
