package server

import (
	"slices"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"k8s.io/apimachinery/pkg/util/validation"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// Offer is the storage that a provider's administrator makes available. The first pool of each list is the default.
type Offer struct {
	// BlockPools hold RBD images.
	BlockPools []string
	// FileSystem is a CephFS file system, or empty.
	FileSystem string
	// DataPools are data pools of FileSystem.
	DataPools []string
}

// specFor returns the spec of the share for a claim. The share's pool is always one from the offer.
func (o Offer) specFor(caller *storage.StorageConsumer, request *pb.Claim) (storage.StorageShareSpec, error) {
	var (
		pools      []string
		fileSystem string
	)

	switch request.GetType() {
	case pb.Claim_TYPE_BLOCK:
		pools = o.BlockPools
	case pb.Claim_TYPE_SHARED_FILE:
		pools = o.DataPools
		fileSystem = o.FileSystem
	}

	pool, err := choosePool(pools, request.GetProfile())
	if err != nil {
		return storage.StorageShareSpec{}, err
	}

	if err := checkEncryptionMethod(request.GetEncryptionMethod(), fileSystem); err != nil {
		return storage.StorageShareSpec{}, err
	}

	return storage.StorageShareSpec{
		Consumer:         caller.Name,
		Tenant:           caller.Spec.Tenant,
		Claim:            request.GetName(),
		Pool:             pool,
		FileSystem:       fileSystem,
		EncryptionMethod: request.GetEncryptionMethod(),
		State:            storage.Granted,
	}, nil
}

// choosePool returns the pool that a claim's storage profile names. Without a profile, it returns the default.
func choosePool(pools []string, profile string) (string, error) {
	if len(pools) == 0 {
		const message = "this provider offers no storage of that type. Delete the claim"

		return "", status.Error(codes.FailedPrecondition, message)
	}

	if profile == "" {
		return pools[0], nil
	}

	if !slices.Contains(pools, profile) {
		return "", status.Error(codes.InvalidArgument, "spec.storageProfile must be one of: "+strings.Join(pools, ", "))
	}

	return profile, nil
}

func checkEncryptionMethod(method, fileSystem string) error {
	if method == "" {
		return nil
	}

	if fileSystem != "" || len(method) > validation.DNS1123SubdomainMaxLength {
		return status.Error(codes.InvalidArgument,
			"spec.encryptionMethod is for block storage only, and has at most 253 characters")
	}

	return nil
}
