// Package server answers clients. It reads and writes only the provider's resources, and never calls Ceph, so
// every replica can serve, and no client's word reaches a command.
package server

import (
	"context"
	"crypto/hmac"
	"crypto/tls"
	"net"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	grpcstatus "google.golang.org/grpc/status"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
)

const largestRequest = 64 << 10

// Offer is what a provider has to give. The first pool of each list is its default.
type Offer struct {
	BlockPools []string
	FileSystem string
	DataPools  []string
}

// Server is one replica.
type Server struct {
	pb.UnimplementedOCSProviderServer
	Offer
	Namespace string
	Keys      keys.Keys
	// Client reads from a cache, which is all that a stranger can make the server consult.
	Client client.Client
	Live   client.Reader

	refusals *rate.Limiter
	// limiters are by tenant.
	limiters sync.Map
}

// Serve ends with the context.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	s.refusals = rate.NewLimiter(5, 50)
	served := grpc.NewServer(
		grpc.Creds(credentials.NewTLS(&tls.Config{
			MinVersion:   tls.VersionTLS12,
			Certificates: []tls.Certificate{s.Keys.Certificate},
		})),
		grpc.MaxRecvMsgSize(largestRequest), grpc.MaxHeaderListSize(largestRequest), grpc.MaxConcurrentStreams(16), grpc.ConnectionTimeout(10*time.Second),
		grpc.KeepaliveParams(keepalive.ServerParameters{
			MaxConnectionIdle:     time.Minute,
			MaxConnectionAge:      10 * time.Minute,
			MaxConnectionAgeGrace: time.Minute,
		}),
		grpc.UnaryInterceptor(s.intercept))

	pb.RegisterOCSProviderServer(served, s)
	defer context.AfterFunc(ctx, served.Stop)()

	return served.Serve(listener)
}

// intercept limits refusals rather than addresses, which a node port hides. So a flood locks no client out.
func (s *Server) intercept(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()

	reply, err := handle(ctx, request)
	answer, deliberate := grpcstatus.FromError(err)
	code := answer.Code()
	switch {
	case !deliberate:
		log.FromContext(ctx).Error(err, "Cannot answer a client", "method", info.FullMethod)
		return nil, grpcstatus.Error(codes.Unavailable, "the provider cannot read or write its records just now")
	case code != codes.Unauthenticated && code != codes.InvalidArgument && code != codes.AlreadyExists:
	case !s.refusals.Allow():
		return nil, grpcstatus.Error(codes.ResourceExhausted, "too many calls have been refused; try again later")
	default:
		log.FromContext(ctx).Info("Refused a call", "method", info.FullMethod, "why", answer.Message())
	}

	return reply, err
}

var errUnknown = grpcstatus.Error(codes.Unauthenticated, "no consumer has that ID, or it has been offboarded")

// find returns the consumer that matches, as it is now, or nil.
func (s *Server) find(
	ctx context.Context, matches func(storage.StorageConsumerSpec) bool,
) (*storage.StorageConsumer, error) {
	var all storage.StorageConsumerList
	if err := s.Client.List(ctx, &all, client.InNamespace(s.Namespace)); err != nil {
		return nil, err
	}

	i := slices.IndexFunc(all.Items, func(c storage.StorageConsumer) bool { return matches(c.Spec) })
	if i < 0 {
		return nil, nil
	}

	limiter, _ := s.limiters.LoadOrStore(all.Items[i].Spec.Tenant, rate.NewLimiter(20, 400))
	if !limiter.(*rate.Limiter).Allow() {
		return nil, grpcstatus.Error(codes.ResourceExhausted, "this consumer makes too many calls")
	}

	live := &storage.StorageConsumer{}
	if err := s.Live.Get(ctx, client.ObjectKeyFromObject(&all.Items[i]), live); err != nil || !matches(live.Spec) || live.DeletionTimestamp != nil {
		return nil, client.IgnoreNotFound(err)
	}

	return live, nil
}

func (s *Server) authenticate(
	ctx context.Context, id string, states ...storage.ConsumerState,
) (*storage.StorageConsumer, error) {
	found, err := s.find(ctx, func(spec storage.StorageConsumerSpec) bool {
		return hmac.Equal([]byte(s.Keys.ConsumerID(spec)), []byte(id))
	})
	if err == nil && (found == nil || !slices.Contains(states, found.Spec.State)) {
		err = errUnknown
	}

	return found, err
}

// update reads the consumer anew whenever somebody else has written it meanwhile.
func update(attempt func() error) error {
	return retry.RetryOnConflict(retry.DefaultRetry, attempt)
}
