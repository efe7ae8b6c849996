package updateclaim

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
)

// updateManager implements claims.WriteManager. The change and its approval are one patch, under an optimistic lock.
func (c controller) updateManager(
	ctx context.Context, pass *component.Pass, state claims.State, approval seal.Approval,
) error {
	// The observation has verified this grant.
	grant := seal.UnverifiedGrant(state.Manager)
	grant.Updates = append(grant.Updates, approval)

	updated := state.Manager.DeepCopy()
	state.Desired.CopyInto(updated)

	if state.UpdateSettings {
		metav1.SetMetaDataAnnotation(&updated.ObjectMeta, clusterv1.UpdateSettingsAnnotation, "true")
	}

	c.Key.SignGrant(updated, grant)

	patch := client.MergeFromWithOptions(state.Manager, client.MergeFromWithOptimisticLock{})

	return pass.Client.Patch(ctx, updated, patch)
}

func planUpdate(state claims.State) []string {
	if state.CarriedOut != nil || !state.Blocker.Done() {
		return nil
	}

	return claims.UpdateEffects(state.Manager, state.Claim.Spec.(claimv1.UpdateSpec))
}
