package webhook

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

// inventory is what a cluster has that may count against a quota.
type inventory struct {
	volumes          []corev1.PersistentVolume
	claims           []corev1.PersistentVolumeClaim
	exemptNamespaces sets.Set[string]
}

func readInventory(ctx context.Context, live client.Reader) (inventory, error) {
	// The volumes are listed before the claims, so that a new volume is not mistaken for one without a claim.
	var volumes corev1.PersistentVolumeList
	if err := live.List(ctx, &volumes); err != nil {
		return inventory{}, fmt.Errorf("listing the PersistentVolumes: %w", err)
	}

	var claims corev1.PersistentVolumeClaimList
	if err := live.List(ctx, &claims); err != nil {
		return inventory{}, fmt.Errorf("listing the PersistentVolumeClaims: %w", err)
	}

	var namespaces corev1.NamespaceList
	if err := live.List(ctx, &namespaces, client.HasLabels{platform.QuotaExemptLabel}); err != nil {
		return inventory{}, fmt.Errorf("listing the exempt namespaces: %w", err)
	}

	exempt := sets.New[string]()
	for _, namespace := range namespaces.Items {
		exempt.Insert(namespace.Name)
	}

	return inventory{volumes: volumes.Items, claims: claims.Items, exemptNamespaces: exempt}, nil
}
