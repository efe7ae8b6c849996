package odfprovider

import (
	"context"
	"errors"
	"net"
	"path"
	"slices"
	"strings"

	"google.golang.org/grpc"
	"google.golang.org/grpc/test/bufconn"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const listenerBufferBytes = 64 << 10

// Outside runs a call that changes a provider, so that a test can count it and interrupt it. A testkit.Outside is
// one.
type Outside = func(effect string, write func() error) error

// Client returns a client that reaches these providers and their monitors in memory, and nothing else. The argument
// outside may be nil.
func Client(outside Outside, providers ...*Provider) remote.Client {
	dial := func(ctx context.Context, address string) (net.Conn, error) {
		for _, provider := range providers {
			if provider.answersAt(address) {
				return provider.memoryListener().DialContext(ctx)
			}
		}

		return nil, errors.New("connection refused")
	}

	if outside == nil {
		return remote.Client{Dial: dial}
	}

	return remote.Client{Dial: dial, Intercept: sendChangesThrough(outside)}
}

func (p *Provider) answersAt(address string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.Down {
		return false
	}

	return address == p.Endpoint || slices.Contains(p.Monitors, address)
}

// memoryListener returns the provider's listener in memory, and starts to serve it on the first call.
func (p *Provider) memoryListener() *bufconn.Listener {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.listener == nil {
		p.listener = bufconn.Listen(listenerBufferBytes)
		go p.Serve(p.listener)
	}

	return p.listener
}

func sendChangesThrough(outside Outside) grpc.UnaryClientInterceptor {
	return func(
		ctx context.Context, fullMethod string, request, reply any,
		conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption,
	) error {
		call := func() error { return invoke(ctx, fullMethod, request, reply, conn, options...) }

		method := path.Base(fullMethod)
		if strings.HasPrefix(method, "Get") || method == "ReportStatus" {
			return call()
		}

		return outside(effectOf(method, request), call)
	}
}

// effectOf names a change that a client must not repeat. It is empty for the other calls, because repeating them is
// the protocol's only way to learn that they have worked.
func effectOf(method string, request any) string {
	claim, isClaim := request.(*pb.Claim)
	if !isClaim {
		return ""
	}

	return method + " " + claim.GetName()
}
