package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

const mostShares = 100

// shareOf returns nil if the consumer has never had the claim.
func (s *Server) shareOf(
	ctx context.Context, id, claim string,
) (*storage.StorageConsumer, *storage.StorageShare, error) {
	c, err := s.authenticate(ctx, id, storage.Active)
	if err != nil {
		return nil, nil, err
	}

	if len(validation.IsDNS1123Subdomain(claim)) > 0 {
		return nil, nil, grpcstatus.Error(codes.InvalidArgument, "a claim's name must be a DNS name")
	}

	found := &storage.StorageShare{}
	if err := s.Live.Get(ctx, client.ObjectKey{
		Namespace: s.Namespace,
		Name:      share.Name(c.Spec.Tenant, claim),
	}, found); err != nil {
		return c, nil, client.IgnoreNotFound(err)
	}

	return c, found, nil
}

// specFor takes a pool only from the offer.
func (o Offer) specFor(c *storage.StorageConsumer, request *pb.Claim) (storage.StorageShareSpec, error) {
	spec := storage.StorageShareSpec{
		Consumer:         c.Name,
		Tenant:           c.Spec.Tenant,
		Claim:            request.GetName(),
		EncryptionMethod: request.GetEncryptionMethod(),
		State:            storage.Granted,
	}

	pools := o.BlockPools
	if request.GetType() == pb.Claim_TYPE_SHARED_FILE {
		pools = o.DataPools
		spec.FileSystem = o.FileSystem
	} else if request.GetType() != pb.Claim_TYPE_BLOCK {
		pools = nil
	}

	switch {
	case len(pools) == 0:
		return spec, grpcstatus.Error(codes.FailedPrecondition,
			"this provider offers no storage of that type. Delete the claim")
	case request.GetProfile() != "" && !slices.Contains(pools, request.GetProfile()):
		return spec, grpcstatus.Error(codes.InvalidArgument, "spec.storageProfile must be one of: "+strings.Join(pools, ", "))
	case spec.EncryptionMethod != "" && (spec.FileSystem != "" || len(spec.EncryptionMethod) > validation.DNS1123SubdomainMaxLength):
		return spec, grpcstatus.Error(codes.InvalidArgument,
			"spec.encryptionMethod is for block storage only, and has at most 253 characters")
	}

	spec.Pool = cmp.Or(request.GetProfile(), pools[0])

	return spec, nil
}

// FulfillStorageClaim gives a claim that was revoked its data back.
func (s *Server) FulfillStorageClaim(ctx context.Context, request *pb.Claim) (*pb.Nothing, error) {
	return &pb.Nothing{}, update(func() error {
		c, held, err := s.shareOf(ctx, request.GetConsumerId(), request.GetName())
		if err != nil {
			return err
		}

		spec, err := s.specFor(c, request)
		switch {
		case err != nil:
			return err
		case held == nil:
			return s.createShare(ctx, c, spec)
		case held.Spec.State == storage.Purged || held.DeletionTimestamp != nil:
			return grpcstatus.Error(codes.AlreadyExists, "its storage is being removed")
		case held.Spec.FileSystem != spec.FileSystem || held.Spec.EncryptionMethod != spec.EncryptionMethod || request.GetProfile() != "" && held.Spec.Pool != spec.Pool:
			return grpcstatus.Error(codes.AlreadyExists, "its data is kept with another type, profile or encryption")
		case held.Spec.State == storage.Granted:
			return nil
		}

		// Skipping a generation leaves no earlier key valid.
		held.Spec.State = storage.Granted
		held.Spec.KeyGeneration = held.Spec.KeyGeneration + 2

		return s.Client.Update(ctx, held)
	})
}

func (s *Server) createShare(ctx context.Context, c *storage.StorageConsumer, spec storage.StorageShareSpec) error {
	shares, err := share.ListForConsumer(ctx, s.Client, c)
	if err != nil {
		return err
	}

	if len(shares) >= mostShares {
		return grpcstatus.Errorf(codes.FailedPrecondition,
			"a consumer can have %d shares, revoked ones included. Have some purged", mostShares)
	}

	if _, excess := consumer.Excess(c); excess != "" {
		return grpcstatus.Errorf(codes.FailedPrecondition,
			"the consumer is over its quota: %s. Delete volumes, or ask for more", excess)
	}

	created := &storage.StorageShare{
		ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: share.Name(spec.Tenant, spec.Claim)},
		Spec:       spec,
	}

	return client.IgnoreAlreadyExists(s.Client.Create(ctx, created))
}

// RevokeStorageClaim has the claim's keys revoked. Its data stays.
func (s *Server) RevokeStorageClaim(ctx context.Context, request *pb.ClaimName) (*pb.Nothing, error) {
	return &pb.Nothing{}, update(func() error {
		_, held, err := s.shareOf(ctx, request.GetConsumerId(), request.GetName())
		if err != nil || held == nil || held.Spec.State != storage.Granted {
			return err
		}

		held.Spec.State = storage.Revoked

		return s.Client.Update(ctx, held)
	})
}

// GetStorageClaimConfig gives out only keys that were made for the present ticket and generation.
func (s *Server) GetStorageClaimConfig(ctx context.Context, request *pb.ClaimName) (*pb.Config, error) {
	c, held, err := s.shareOf(ctx, request.GetConsumerId(), request.GetName())
	if err != nil {
		return nil, err
	}
	if held == nil || held.Spec.State != storage.Granted {
		return nil, grpcstatus.Error(codes.NotFound, "the consumer has no such claim")
	}

	secret := &corev1.Secret{}
	if err := s.Client.Get(ctx, client.ObjectKeyFromObject(held), secret); client.IgnoreNotFound(err) != nil {
		return nil, err
	}

	provisioner, _ := share.UserNames(held.Name, c.Spec.TicketID, held.Spec.KeyGeneration)
	if string(secret.Data[share.ProvisionerID]) != provisioner {
		return nil, grpcstatus.Errorf(codes.Unavailable,
			"StorageShare %s is being prepared. If that lasts, its status at the provider says why", held.Name)
	}

	if len(c.Status.Monitors) == 0 {
		return nil, errNoMonitors
	}

	return &pb.Config{Resources: claimResources(held, secret, c.Status.Monitors)}, nil
}
