package server

import (
	"context"
	"fmt"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const maxSharesPerConsumer = 100

// FulfillStorageClaim creates the share for a claim. A claim that was revoked gets its data back, with new keys.
func (s *Server) FulfillStorageClaim(ctx context.Context, request *pb.Claim) (*pb.Nothing, error) {
	err := retryOnConflict(func() error { return s.fulfill(ctx, request) })
	if err != nil {
		return nil, err
	}

	return &pb.Nothing{}, nil
}

func (s *Server) fulfill(ctx context.Context, request *pb.Claim) error {
	caller, err := s.authenticate(ctx, request.GetConsumerId(), storage.Active)
	if err != nil {
		return err
	}

	existing, err := s.findShare(ctx, caller, request.GetName())
	if err != nil {
		return err
	}

	spec, err := s.specFor(caller, request)
	if err != nil {
		return err
	}

	if existing == nil {
		return s.createShare(ctx, caller, spec)
	}

	if existing.Spec.State == storage.Purged || existing.DeletionTimestamp != nil {
		return status.Error(codes.AlreadyExists, "the claim's storage is being removed")
	}

	if !isSameStorage(existing.Spec, spec, request.GetProfile()) {
		return status.Error(codes.AlreadyExists, "the claim's data is kept with another type, profile or encryption")
	}

	if existing.Spec.State == storage.Granted {
		return nil
	}

	// Ceph keeps the users of the current generation and of the one before. So one generation is skipped, and no key
	// from before the revocation is valid.
	existing.Spec.KeyGeneration += 2
	existing.Spec.State = storage.Granted

	return s.Client.Update(ctx, existing)
}

// isSameStorage reports whether an existing share is what a claim asks for. A claim without a profile accepts any
// pool, because the provider's default may have changed since the share was created.
func isSameStorage(existing, requested storage.StorageShareSpec, profile string) bool {
	if profile != "" && existing.Pool != requested.Pool {
		return false
	}

	return existing.FileSystem == requested.FileSystem && existing.EncryptionMethod == requested.EncryptionMethod
}

func (s *Server) createShare(
	ctx context.Context, caller *storage.StorageConsumer, spec storage.StorageShareSpec,
) error {
	shares, err := share.ListForConsumer(ctx, s.Client, caller)
	if err != nil {
		return err
	}

	if len(shares) >= maxSharesPerConsumer {
		return status.Errorf(codes.FailedPrecondition,
			"a consumer can have %d shares, revoked ones included. Ask the provider's administrator to purge some",
			maxSharesPerConsumer)
	}

	if _, excess := consumer.UsageOf(caller).Excess(); excess != "" {
		return status.Errorf(codes.FailedPrecondition,
			"the consumer is over its quota: %s. Delete volumes, or ask for more", excess)
	}

	newShare := &storage.StorageShare{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: share.Name(spec.Tenant, spec.Claim)},
		Spec:       spec,
	}

	if err := s.Client.Create(ctx, newShare); client.IgnoreAlreadyExists(err) != nil {
		return fmt.Errorf("creating StorageShare %s: %w", newShare.Name, err)
	}

	return nil
}

// RevokeStorageClaim marks a claim's share as revoked, after which the controller revokes its keys. Its data stays.
func (s *Server) RevokeStorageClaim(ctx context.Context, request *pb.ClaimName) (*pb.Nothing, error) {
	err := retryOnConflict(func() error { return s.revoke(ctx, request) })
	if err != nil {
		return nil, err
	}

	return &pb.Nothing{}, nil
}

func (s *Server) revoke(ctx context.Context, request *pb.ClaimName) error {
	caller, err := s.authenticate(ctx, request.GetConsumerId(), storage.Active)
	if err != nil {
		return err
	}

	existing, err := s.findShare(ctx, caller, request.GetName())
	if err != nil {
		return err
	}

	if existing == nil || existing.Spec.State != storage.Granted {
		return nil
	}

	existing.Spec.State = storage.Revoked

	return s.Client.Update(ctx, existing)
}

// GetStorageClaimConfig returns a claim's classes and keys.
func (s *Server) GetStorageClaimConfig(ctx context.Context, request *pb.ClaimName) (*pb.Config, error) {
	caller, err := s.authenticate(ctx, request.GetConsumerId(), storage.Active)
	if err != nil {
		return nil, err
	}

	granted, err := s.findShare(ctx, caller, request.GetName())
	if err != nil {
		return nil, err
	}
	if granted == nil || granted.Spec.State != storage.Granted {
		return nil, status.Error(codes.NotFound, "the consumer has no such claim")
	}

	secret := &corev1.Secret{}
	if err := s.Client.Get(ctx, client.ObjectKeyFromObject(granted), secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading Secret %s: %w", granted.Name, err)
	}

	// The Secret may still hold the keys of an earlier ticket or generation, which must not be given out.
	provisioner, _ := share.UserNames(granted.Name, caller.Spec.TicketID, granted.Spec.KeyGeneration)
	if string(secret.Data[share.ProvisionerID]) != provisioner {
		return nil, status.Errorf(codes.Unavailable,
			"StorageShare %s is being prepared. If that lasts, its status at the provider says why", granted.Name)
	}

	if len(caller.Status.Monitors) == 0 {
		return nil, errNoMonitors
	}

	return &pb.Config{Resources: claimResources(granted, secret, caller.Status.Monitors)}, nil
}

// findShare returns the share for one of the caller's claims, or nil if there is none.
func (s *Server) findShare(
	ctx context.Context, caller *storage.StorageConsumer, claimName string,
) (*storage.StorageShare, error) {
	if !isDNSName(claimName) {
		return nil, status.Error(codes.InvalidArgument, "a claim's name must be a DNS name")
	}

	key := client.ObjectKey{Namespace: s.Namespace, Name: share.Name(caller.Spec.Tenant, claimName)}
	found := &storage.StorageShare{}

	err := s.Live.Get(ctx, key, found)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("reading StorageShare %s: %w", key.Name, err)
	}

	return found, nil
}
