package odfprovider

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"errors"
	"net"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

// ServerName is the only name in a provider's certificate.
const ServerName = "provider.test"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}

	return value
}

type identity struct {
	ca          string
	certificate tls.Certificate
}

var (
	signer     = sync.OnceValue(func() *rsa.PrivateKey { return must(rsa.GenerateKey(rand.Reader, 2048)) })
	identities = sync.OnceValue(func() (both [2]identity) {
		policy := pki.Policy{
			Name:       "ca",
			Validity:   48 * time.Hour,
			CAValidity: 96 * time.Hour,
			Leaves:     map[string]pki.Request{"": {DNSNames: []string{ServerName}, Server: true}},
		}

		for i := range both {
			ring := must(pki.Keyring{}.Take(pki.Found, policy, time.Now()))
			both[i] = identity{string(ring.Bundle()), must(tls.X509KeyPair(ring.Leaves[""].Cert, ring.Leaves[""].Key))}
		}

		return both
	})
)

// Ticket is one that every provider takes. Without an expiry it is valid.
func Ticket(content ticket.Ticket) string {
	if content.Expiry == 0 {
		content.Expiry = time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
	}

	return must(ticket.Sign(content, signer())).Text()
}

type server struct {
	identity identity
	listener *bufconn.Listener
	// Calls are the methods that have been called.
	Calls []string
}

// CA has signed the provider's certificate.
func (s *server) CA() string { return s.identity.ca }

// Pin is that of the provider's key.
func (s *server) Pin() string { return ticket.PinOf(s.identity.certificate.Leaf) }

// ChangeKey swaps the provider's key for another.
func (s *server) ChangeKey() {
	both := identities()
	s.identity = both[1-slices.IndexFunc(both[:], func(other identity) bool { return other.ca == s.identity.ca })]
}

func (p *Provider) dial(ctx context.Context) (net.Conn, error) {
	p.Change(func(*Provider) {
		if p.listener == nil {
			p.listener = bufconn.Listen(64 << 10)
			go p.Serve(p.listener)
		}
	})

	return p.listener.DialContext(ctx)
}

// Serve answers until the listener is closed.
func (p *Provider) Serve(listener net.Listener) {
	served := grpc.NewServer(grpc.UnaryInterceptor(p.intercept), grpc.Creds(credentials.NewTLS(&tls.Config{
		MinVersion: tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (certificate *tls.Certificate, _ error) {
			p.Change(func(*Provider) { certificate = new(p.identity.certificate) })
			return certificate, nil
		},
	})))

	pb.RegisterOCSProviderServer(served, p)
	_ = served.Serve(listener)
}

func (p *Provider) intercept(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler,
) (any, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	method := path.Base(info.FullMethod)
	p.Calls = append(p.Calls, method)
	if p.Minor >= 19 && slices.Contains([]string{"AcknowledgeOnboarding", "RevokeStorageClaim", "GetStorageClaimConfig"}, method) {
		return nil, status.Error(codes.Unimplemented, "not implemented")
	}

	return handler(ctx, request)
}

// Client reaches the providers and their monitors, and nothing else. Each call that changes something goes
// through outside, if that is set.
func Client(outside func(effect string, write func() error) error, providers ...*Provider) remote.Client {
	network := remote.Client{Dial: func(ctx context.Context, address string) (net.Conn, error) {
		for _, p := range providers {
			var reaches bool
			p.Change(func(*Provider) { reaches = !p.Down && (address == p.Endpoint || slices.Contains(p.Monitors, address)) })

			if reaches {
				return p.dial(ctx)
			}
		}

		return nil, errors.New("connection refused")
	}}

	if outside != nil {
		network.Intercept = func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
			call := func() error { return invoke(ctx, method, request, reply, conn, options...) }
			if name := path.Base(method); !strings.HasPrefix(name, "Get") && name != "ReportStatus" {
				return outside(effectOf(name, request), call)
			}

			return call()
		}
	}

	return network
}

// effectOf is empty for the calls whose repetition is the protocol's only way to learn that they have worked.
func effectOf(method string, request any) string {
	if claim, is := request.(*pb.Claim); is {
		return method + " " + claim.GetName()
	}

	return ""
}
