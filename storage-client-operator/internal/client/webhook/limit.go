// Package webhook refuses a PersistentVolumeClaim that would take a StorageClient beyond its provider's quota.
package webhook

import (
	"context"
	"fmt"

	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

// limit is one client's quota, and what counts against it.
type limit struct {
	client string
	bytes  int64
	// drivers are by the names of the client's classes.
	drivers    map[string]string
	clusterIDs sets.Set[string]
}

func readLimits(ctx context.Context, live client.Reader) ([]limit, error) {
	var clients ocs.StorageClientList
	if err := live.List(ctx, &clients); err != nil {
		return nil, fmt.Errorf("listing the StorageClients: %w", err)
	}

	var claims ocs.StorageClaimList
	if err := live.List(ctx, &claims); err != nil {
		return nil, fmt.Errorf("listing the StorageClaims: %w", err)
	}

	var classes storagev1.StorageClassList
	if err := live.List(ctx, &classes); err != nil {
		return nil, fmt.Errorf("listing the StorageClasses: %w", err)
	}

	var limits []limit
	for i := range clients.Items {
		if each := &clients.Items[i]; each.Status.Quota != nil {
			limits = append(limits, limitOf(each, claims.Items, classes.Items))
		}
	}

	return limits, nil
}

// limitOf takes a claim's class to be the client's before it exists, so that it is never without the limit.
// A class that somebody else has made counts if it leads to the same storage.
func limitOf(owner *ocs.StorageClient, claims []ocs.StorageClaim, classes []storagev1.StorageClass) limit {
	l := limit{
		client:     owner.Name,
		bytes:      bytesOf(*owner.Status.Quota),
		drivers:    map[string]string{},
		clusterIDs: sets.New[string](),
	}

	for i := range claims {
		claim := &claims[i]
		if identity.ClientNameOf(claim) != owner.Name {
			continue
		}

		l.clusterIDs.Insert(csi.Hash(claim.Name))

		l.drivers[claim.Name] = csi.CephFSDriver
		if claim.Spec.IsBlock() {
			l.drivers[claim.Name] = csi.RBDDriver
		}
	}

	for _, class := range classes {
		if csi.IsDriver(class.Provisioner) && l.clusterIDs.Has(class.Parameters["clusterID"]) {
			l.drivers[class.Name] = class.Provisioner
		} else {
			delete(l.drivers, class.Name)
		}
	}

	return l
}
