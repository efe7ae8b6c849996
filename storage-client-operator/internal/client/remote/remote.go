// Package remote speaks to a storage provider, and says what each of its answers means.
package remote

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

const (
	// Timeout is for all the calls of one exchange.
	Timeout       = 10 * time.Second
	largestAnswer = 1 << 20
)

// Provider is where a provider is, and how it is recognised: by the CA if there is one, and otherwise by the pin.
type Provider struct {
	Endpoint            string
	CA, ServerName, Pin string
}

// Session is a provider, and the credential for it.
type Session struct {
	Provider
	ConsumerID string
}

// Client is the way to providers. Its zero value is the real one.
type Client struct {
	Dial      func(ctx context.Context, address string) (net.Conn, error)
	Intercept grpc.UnaryClientInterceptor
	// Pool is optional.
	Pool *Pool
}

// CheckEndpoint returns the endpoint without the spaces around it.
func CheckEndpoint(endpoint string) (string, error) {
	endpoint = strings.TrimSpace(endpoint)
	host, digits, err := net.SplitHostPort(endpoint)
	port, invalid := strconv.ParseUint(digits, 10, 16)
	if err != nil || invalid != nil || port == 0 || host == "" || strings.ContainsAny(host, "/@ \t\n") {
		return "", errors.New("must be a host and a port with no scheme, such as storage.example:31659")
	}

	return endpoint, nil
}

func (n Client) dial(ctx context.Context, address string) (net.Conn, error) {
	if n.Dial != nil {
		return n.Dial(ctx, address)
	}

	return (&net.Dialer{}).DialContext(ctx, "tcp", address)
}

// connection keeps why a handshake was refused, which gRPC reduces to Unavailable.
type connection struct {
	pb.OCSProviderClient
	provider Provider
	close    func() error

	mu       sync.Mutex
	shown    string
	distrust error
}

func (n Client) connect(provider Provider) (*connection, error) {
	c := &connection{provider: provider}
	options := []grpc.DialOption{
		grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{
			MinVersion:         tls.VersionTLS12,
			InsecureSkipVerify: true, //nolint:gosec // VerifyConnection does it.
			VerifyConnection:   c.verify,
		})),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(largestAnswer)), grpc.WithDisableServiceConfig(),
	}

	// With no dialer of ours, gRPC honours HTTPS_PROXY.
	if n.Dial != nil {
		options = append(options, grpc.WithContextDialer(n.Dial))
	}

	if n.Intercept != nil {
		options = append(options, grpc.WithUnaryInterceptor(n.Intercept))
	}

	conn, err := grpc.NewClient("passthrough:///"+provider.Endpoint, options...)
	if err != nil {
		return nil, err
	}

	c.OCSProviderClient, c.close = pb.NewOCSProviderClient(conn), conn.Close

	return c, nil
}

func (c *connection) verify(state tls.ConnectionState) error {
	c.mu.Lock()
	defer c.mu.Unlock()

	c.shown = ticket.PinOf(state.PeerCertificates[0])
	c.distrust = c.provider.verify(state.PeerCertificates)

	return c.distrust
}

func (c *connection) handshake() (shown string, distrust error) {
	c.mu.Lock()
	defer c.mu.Unlock()

	return c.shown, c.distrust
}

// verify refuses everybody if there is neither a CA nor a pin.
func (p Provider) verify(chain []*x509.Certificate) error {
	if shown := ticket.PinOf(chain[0]); p.CA == "" && shown != p.Pin {
		return fmt.Errorf(
			"its key is %s, and not the pinned one. "+
				"If the provider's administrator confirms it, put it in spec.tls.pin", shown)
	}

	if p.CA == "" {
		return nil
	}

	options := x509.VerifyOptions{DNSName: p.ServerName, Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool()}
	if options.DNSName == "" {
		options.DNSName, _, _ = net.SplitHostPort(p.Endpoint)
	}

	options.Roots.AppendCertsFromPEM([]byte(p.CA))

	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}

	_, err := chain[0].Verify(options)

	// That error has the present time in it.
	invalid, is := errors.AsType[x509.CertificateInvalidError](err)
	if is && invalid.Reason == x509.Expired {
		return errors.New("its certificate has expired, or is not valid yet")
	}

	if err != nil {
		return fmt.Errorf("%w. Check spec.tls.caBundle and spec.tls.serverName", err)
	}

	return nil
}
