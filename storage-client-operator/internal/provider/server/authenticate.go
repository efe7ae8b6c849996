package server

import (
	"context"
	"crypto/hmac"
	"fmt"
	"slices"

	"golang.org/x/time/rate"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// These limit the calls of one consumer.
const (
	callsPerSecond = 20
	callBurst      = 400
)

var errUnknownConsumer = status.Error(codes.Unauthenticated, "no consumer has that ID, or it has been offboarded")

// authenticate returns the consumer that has the given ID and is in one of the given states.
func (s *Server) authenticate(
	ctx context.Context, consumerID string, states ...storage.ConsumerState,
) (*storage.StorageConsumer, error) {
	// The ID is a credential, so it is compared in constant time.
	hasID := func(spec storage.StorageConsumerSpec) bool {
		return hmac.Equal([]byte(s.Keys.ConsumerID(spec)), []byte(consumerID))
	}

	caller, err := s.findConsumer(ctx, hasID)
	if err != nil {
		return nil, err
	}

	if caller == nil || !slices.Contains(states, caller.Spec.State) {
		return nil, errUnknownConsumer
	}

	return caller, nil
}

// findConsumer returns the consumer that matches, as the API server has it now. It returns nil if there is none, or
// if that consumer is being deleted.
//
// It searches the cache first, so that a caller who matches no consumer causes no request to the API server.
func (s *Server) findConsumer(
	ctx context.Context, matches func(storage.StorageConsumerSpec) bool,
) (*storage.StorageConsumer, error) {
	var all storage.StorageConsumerList
	if err := s.Client.List(ctx, &all, client.InNamespace(s.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the StorageConsumers: %w", err)
	}

	index := slices.IndexFunc(all.Items, func(c storage.StorageConsumer) bool { return matches(c.Spec) })
	if index < 0 {
		return nil, nil
	}

	cached := &all.Items[index]
	if !s.limiterOf(cached).Allow() {
		return nil, status.Error(codes.ResourceExhausted, "this consumer makes too many calls")
	}

	live := &storage.StorageConsumer{}
	err := s.Live.Get(ctx, client.ObjectKeyFromObject(cached), live)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading StorageConsumer %s: %w", cached.Name, err)
	}

	if !matches(live.Spec) || live.DeletionTimestamp != nil {
		return nil, nil
	}

	return live, nil
}

func (s *Server) limiterOf(caller *storage.StorageConsumer) *rate.Limiter {
	limiter, _ := s.consumerLimiters.LoadOrStore(caller.Spec.Tenant, rate.NewLimiter(callsPerSecond, callBurst))

	return limiter.(*rate.Limiter)
}
