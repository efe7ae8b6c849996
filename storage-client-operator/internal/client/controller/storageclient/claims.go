package storageclient

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/csi"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

const (
	// defaultClaimAnnotation names the client for which a default claim was created. An owner reference is not used,
	// because after a restore the garbage collector would delete the claim.
	defaultClaimAnnotation = "storage.quartet.dev/default-claim-of"

	reasonClaimsRemain = "ClaimsRemain"
)

// defaultClaimTypes returns the type of each default claim, by the claim's name.
func defaultClaimTypes(storageClient *ocs.StorageClient) map[string]string {
	return map[string]string{
		storageClient.Name + "-ceph-rbd": ocs.Block,
		storageClient.Name + "-cephfs":   ocs.SharedFile,
	}
}

// createDefaultClaims creates the default claims once. One that a user deletes is not created again.
func createDefaultClaims(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.client.Annotations[ocs.ClaimsMadeAnnotation] == "true" {
		return outcome.Done(), nil
	}

	claimTypes := defaultClaimTypes(state.client)

	for _, name := range slices.Sorted(maps.Keys(claimTypes)) {
		claim := &ocs.StorageClaim{
			ObjectMeta: metav1.ObjectMeta{
				Name:        name,
				Annotations: map[string]string{defaultClaimAnnotation: state.client.Name},
			},
			Spec: ocs.StorageClaimSpec{Type: claimTypes[name], StorageClient: state.client.Name},
		}

		if err := pass.Confirm(ctx); err != nil {
			return outcome.Outcome{}, err
		}

		if err := pass.Client.Create(ctx, claim); client.IgnoreAlreadyExists(err) != nil {
			return outcome.Outcome{}, fmt.Errorf("creating StorageClaim %s: %w", name, err)
		}
	}

	if err := pass.Record(ctx, map[string]string{ocs.ClaimsMadeAnnotation: "true"}); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// removeClaims deletes the client's default claims, and is done once no claim uses the client. Users have to delete
// their own claims.
func removeClaims(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	var claims ocs.StorageClaimList
	if err := pass.Live.List(ctx, &claims); err != nil {
		return outcome.Outcome{}, fmt.Errorf("listing the StorageClaims: %w", err)
	}

	var usersClaims []string
	result := outcome.Done()

	for i := range claims.Items {
		claim := &claims.Items[i]
		if !mayUseClient(claim, state.client.Name) {
			continue
		}

		switch {
		case claim.DeletionTimestamp != nil:
			result = outcome.Worst(result, deletionProgress(claim))

		case isDefaultClaimOf(claim, state.client):
			if err := pass.Delete(ctx, claim); err != nil {
				return outcome.Outcome{}, err
			}

			result = outcome.Worst(result, awaitingDeletion(claim))

		default:
			usersClaims = append(usersClaims, claim.Name)
		}
	}

	if len(usersClaims) > 0 {
		const message = "these claims use the client: %s. Delete them first"

		return outcome.Blocked(reasonClaimsRemain, message, csi.JoinNames(usersClaims)), nil
	}

	return result, nil
}

func mayUseClient(claim *ocs.StorageClaim, clientName string) bool {
	if boundTo := identity.ClientNameOf(claim); boundTo != "" {
		return boundTo == clientName
	}

	// A ready claim that is not bound comes from Red Hat's operator, and may belong to any client.
	return claim.Status.Phase == ocs.ClaimReady
}

// isDefaultClaimOf also recognises the default claims of Red Hat's operator, which have the client as their owner.
func isDefaultClaimOf(claim *ocs.StorageClaim, storageClient *ocs.StorageClient) bool {
	return claim.Annotations[defaultClaimAnnotation] == storageClient.Name || metav1.IsControlledBy(claim, storageClient)
}

// deletionProgress reports on a claim that is being deleted, and repeats why it is stalled if it is.
func deletionProgress(claim *ocs.StorageClaim) outcome.Outcome {
	stalled := meta.FindStatusCondition(claim.Status.Conditions, component.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue {
		return awaitingDeletion(claim)
	}

	return outcome.Blocked(reasonClaimsRemain, "StorageClaim %s cannot be deleted yet: %s", claim.Name, stalled.Message)
}

func awaitingDeletion(claim *ocs.StorageClaim) outcome.Outcome {
	waiting := outcome.Waiting(reasonClaimsRemain, "waiting for StorageClaim %s to be deleted", claim.Name)

	return identity.SuggestAbandoning(waiting)
}
