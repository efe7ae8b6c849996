package odfprovider

import (
	"context"
	"crypto/tls"
	"net"
	"path"
	"slices"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// removedIn419 are methods that OpenShift Data Foundation 4.19 and later do not implement.
var removedIn419 = []string{"AcknowledgeOnboarding", "RevokeStorageClaim", "GetStorageClaimConfig"}

// Serve answers calls until the listener is closed.
func (p *Provider) Serve(listener net.Listener) {
	tlsConfig := &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: p.getCertificate}

	grpcServer := grpc.NewServer(grpc.UnaryInterceptor(p.intercept), grpc.Creds(credentials.NewTLS(tlsConfig)))
	pb.RegisterOCSProviderServer(grpcServer, p)

	_ = grpcServer.Serve(listener)
}

func (p *Provider) getCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	certificate := p.serverCertificate().certificate

	return &certificate, nil
}

// intercept records each call, and runs it under the provider's lock.
func (p *Provider) intercept(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
) (any, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	method := path.Base(info.FullMethod)
	p.Calls = append(p.Calls, method)

	if p.Minor >= 19 && slices.Contains(removedIn419, method) {
		return nil, status.Error(codes.Unimplemented, "not implemented")
	}

	return handle(ctx, request)
}
