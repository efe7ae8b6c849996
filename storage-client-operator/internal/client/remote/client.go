package remote

import (
	"context"
	"net"
	"time"

	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/shared/outcome"
)

// Timeout is the time for all the calls of one of Client's methods.
const Timeout = 10 * time.Second

// Client calls providers. Its zero value uses the real network, with a new connection for each method call.
type Client struct {
	// Pool, if set, lets method calls share connections.
	Pool *Pool
	// Dial, if set, replaces the network.
	Dial func(ctx context.Context, address string) (net.Conn, error)
	// Intercept, if set, sees every gRPC call.
	Intercept grpc.UnaryClientInterceptor
}

// Provider says where a provider is, and how its certificate is verified.
type Provider struct {
	// Endpoint is HOST:PORT.
	Endpoint string
	// CA is a bundle of certificates in PEM. If it is set, Pin is ignored.
	CA string
	// ServerName is the name that the CA must have certified. It defaults to the endpoint's host.
	ServerName string
	// Pin is the hash of the provider's public key.
	Pin string
}

// IsVerifiable reports whether there is a CA or a pin. Without either, every TLS handshake fails.
func (p Provider) IsVerifiable() bool {
	return p.CA != "" || p.Pin != ""
}

// Session is a provider, with the client's credential for it.
type Session struct {
	Provider
	ConsumerID string
}

// calls is a function that makes one or more gRPC calls on a connection. If one fails, it returns that method's name
// with the error. Without an error, the name is ignored.
type calls func(ctx context.Context, conn *connection) (failed method, err error)

// exchange runs calls on one connection, and turns their error into an outcome.
func (c Client) exchange(ctx context.Context, session Session, run calls) outcome.Outcome {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()

	conn, release, err := c.acquire(session.Provider)
	if err != nil {
		return outcome.Blocked("InvalidEndpoint", "spec.storageProviderEndpoint: %v", err)
	}
	defer release()

	failed, err := run(ctx, conn)
	if err != nil {
		return explainFailure(session, conn.lastHandshake(), failed, err)
	}

	return outcome.Done()
}

// acquire returns a connection that can be used for one Timeout, and a function to call afterwards.
func (c Client) acquire(provider Provider) (conn *connection, release func(), err error) {
	if c.Pool != nil {
		conn, err = c.Pool.get(provider, c.connect)
		if err != nil {
			return nil, nil, err
		}

		// The pool closes its connections itself.
		return conn, func() {}, nil
	}

	conn, err = c.connect(provider)
	if err != nil {
		return nil, nil, err
	}

	return conn, conn.close, nil
}
