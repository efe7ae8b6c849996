package share

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// ListForConsumer returns a consumer's shares, sorted by name. It leaves out those of an earlier consumer with the
// same name.
func ListForConsumer(
	ctx context.Context, reader client.Reader, consumer *storage.StorageConsumer,
) ([]storage.StorageShare, error) {
	var all storage.StorageShareList
	if err := reader.List(ctx, &all, client.InNamespace(consumer.Namespace)); err != nil {
		return nil, fmt.Errorf("listing the StorageShares: %w", err)
	}

	var shares []storage.StorageShare
	for _, share := range all.Items {
		if share.Spec.Consumer == consumer.Name && share.Spec.Tenant == consumer.Spec.Tenant {
			shares = append(shares, share)
		}
	}

	slices.SortFunc(shares, func(a, b storage.StorageShare) int { return strings.Compare(a.Name, b.Name) })

	return shares, nil
}
