package webhook

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

// limit is one StorageClient's quota, with the storage that it covers.
type limit struct {
	clientName string
	bytes      int64

	// driversByClass has the name of each StorageClass that leads to the client's storage, with its CSI driver.
	driversByClass map[string]string
	// clusterIDs are those of the client's StorageClaims.
	clusterIDs sets.Set[string]
}

// readLimits returns a limit for each StorageClient that has a quota.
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
		if storageClient := &clients.Items[i]; storageClient.Status.Quota != nil {
			limits = append(limits, limitOf(storageClient, claims.Items, classes.Items))
		}
	}

	return limits, nil
}

func limitOf(storageClient *ocs.StorageClient, claims []ocs.StorageClaim, classes []storagev1.StorageClass) limit {
	quota := limit{
		clientName:     storageClient.Name,
		bytes:          bytesOf(*storageClient.Status.Quota),
		driversByClass: map[string]string{},
		clusterIDs:     sets.New[string](),
	}

	// A claim's class is covered before it exists, so that it is never without the limit.
	for i := range claims {
		claim := &claims[i]
		if identity.ClientNameOf(claim) != storageClient.Name {
			continue
		}

		quota.clusterIDs.Insert(csi.ClusterID(claim.Name))
		quota.driversByClass[claim.Name] = csi.DriverOf(claim)
	}

	// A class that exists is covered only if it leads to the client's storage, whoever has made it.
	for _, class := range classes {
		if csi.IsDriver(class.Provisioner) && quota.clusterIDs.Has(class.Parameters[csi.ClusterIDParameter]) {
			quota.driversByClass[class.Name] = class.Provisioner
		} else {
			delete(quota.driversByClass, class.Name)
		}
	}

	return quota
}

// covers reports whether a claim has one of the limit's classes.
func (l limit) covers(claim *corev1.PersistentVolumeClaim) bool {
	_, isCovered := l.driversByClass[classOf(claim)]

	return isCovered
}

// coversVolume reports whether a volume is in the client's storage, whatever its class is.
func (l limit) coversVolume(volume *corev1.PersistentVolume) bool {
	source := volume.Spec.CSI
	if source == nil || !csi.IsDriver(source.Driver) {
		return false
	}

	inAttributes := source.VolumeAttributes[csi.ClusterIDParameter]
	inHandle := csi.ClusterIDInHandle(source.VolumeHandle)

	return l.clusterIDs.HasAny(inAttributes, inHandle)
}

// classOf returns a claim's class. As in Kubernetes, the old annotation wins over the field.
func classOf(claim *corev1.PersistentVolumeClaim) string {
	if class, isAnnotated := claim.Annotations[corev1.BetaStorageClassAnnotation]; isAnnotated {
		return class
	}

	return ptr.Deref(claim.Spec.StorageClassName, "")
}
