package server

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
)

const (
	maxRequestBytes      = 64 << 10
	maxConcurrentStreams = 16

	handshakeTimeout = 10 * time.Second
	callTimeout      = 10 * time.Second

	maxConnectionIdle     = time.Minute
	maxConnectionAge      = 10 * time.Minute
	maxConnectionAgeGrace = time.Minute

	// These limit the refused calls of all callers together.
	refusalsPerSecond = 5
	refusalBurst      = 50
)

// Server is one replica of the gRPC server.
type Server struct {
	pb.UnimplementedOCSProviderServer
	Offer

	// Namespace holds the provider's resources.
	Namespace string
	Keys      keys.Keys
	// Client reads from a cache. A caller without a valid credential can make the server read nothing else.
	Client client.Client
	// Live reads from the API server.
	Live client.Reader

	refusalLimiter *rate.Limiter
	// consumerLimiters holds a *rate.Limiter for each tenant.
	consumerLimiters sync.Map
}

// Serve answers calls on the listener until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	s.refusalLimiter = rate.NewLimiter(refusalsPerSecond, refusalBurst)

	tlsConfig := &tls.Config{
		MinVersion:   tls.VersionTLS12,
		Certificates: []tls.Certificate{s.Keys.Certificate},
	}

	grpcServer := grpc.NewServer(
		grpc.Creds(credentials.NewTLS(tlsConfig)),
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxHeaderListSize(maxRequestBytes),
		grpc.MaxConcurrentStreams(maxConcurrentStreams),
		grpc.ConnectionTimeout(handshakeTimeout),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle:     maxConnectionIdle,
			MaxConnectionAge:      maxConnectionAge,
			MaxConnectionAgeGrace: maxConnectionAgeGrace,
		}),
		grpc.UnaryInterceptor(s.intercept),
	)
	pb.RegisterOCSProviderServer(grpcServer, s)

	stopWatchingContext := context.AfterFunc(ctx, grpcServer.Stop)
	defer stopWatchingContext()

	return grpcServer.Serve(listener)
}

// intercept gives each call a timeout, hides internal errors from the caller, and limits the rate of refusals.
func (s *Server) intercept(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()

	reply, err := handle(ctx, request)
	if err == nil {
		return reply, nil
	}

	// Only an error with a gRPC status is meant for the caller. Any other may reveal the provider's internals.
	answer, hasStatus := status.FromError(err)
	if !hasStatus {
		log.FromContext(ctx).Error(err, "Cannot answer a client", "method", info.FullMethod)

		return nil, status.Error(codes.Unavailable, "the provider cannot read or write its records just now")
	}

	if !isRefusal(answer.Code()) {
		return nil, err
	}

	// The limit is on refusals and not on addresses, which a node port hides. So a flood of bad calls does not lock
	// out a client with a valid credential.
	if !s.refusalLimiter.Allow() {
		return nil, status.Error(codes.ResourceExhausted, "too many calls have been refused; try again later")
	}

	log.FromContext(ctx).Info("Refused a call", "method", info.FullMethod, "why", answer.Message())

	return nil, err
}

func isRefusal(code codes.Code) bool {
	switch code {
	case codes.Unauthenticated, codes.InvalidArgument, codes.AlreadyExists:
		return true
	default:
		return false
	}
}

// retryOnConflict repeats an attempt to read and update a resource, if somebody else has written it in between.
func retryOnConflict(attempt func() error) error {
	return retry.RetryOnConflict(retry.DefaultRetry, attempt)
}

func isDNSName(name string) bool {
	return len(validation.IsDNS1123Subdomain(name)) == 0
}
