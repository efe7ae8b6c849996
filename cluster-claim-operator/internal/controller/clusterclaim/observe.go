package clusterclaim

import (
	"cmp"
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func (c controller) observe(
	ctx context.Context, view *component.View, claim *claimv1.ClusterClaim,
) (claims.State, error) {
	state, err := c.ObserveClaim(ctx, view, claim)
	if err != nil {
		return claims.State{}, err
	}

	state.Desired = clusterspec.FromClaim(claim.Spec)

	approval := approvalOnManager(claim, state.Manager)

	switch {
	case approval != nil:
		state.CarriedOut = cmp.Or(state.CarriedOut, approval)
		state.IsInEffect = true
	case state.CarriedOut != nil:
		if err := confirmDeletion(ctx, view, state); err != nil {
			return claims.State{}, err
		}

		state.ClusterIsDeleted = true
	default:
		state.Blocker = c.checkNewCluster(state)
	}

	return c.ObservePolicies(ctx, view, state)
}

// approvalOnManager returns the approval that created the ClusterManager, or nil if this claim did not create it.
func approvalOnManager(claim *claimv1.ClusterClaim, manager *clusterv1.ClusterManager) *seal.Approval {
	if manager == nil {
		return nil
	}

	// The seal does not matter here. A claim must not be carried out again because the key is wrong.
	approval := seal.UnverifiedGrant(manager).Approval
	if approval.UID == "" {
		return nil
	}

	if approval.UID == claim.UID {
		return &approval
	}

	// A claim that was restored from a backup has a new UID. Its own record names the one that it had.
	recorded := seal.RecordedApproval(claim)
	if recorded != nil && recorded.UID == approval.UID {
		return &approval
	}

	return nil
}

// confirmDeletion asks the API server before a claim first reports its cluster as deleted. A ClusterManager that has
// just been created may not be in the cache yet.
func confirmDeletion(ctx context.Context, view *component.View, state claims.State) error {
	isReported := state.Claim.Status.Phase == claimv1.ClusterDeleted
	if state.Manager != nil || isReported || view.Mode != component.Reconciling {
		return nil
	}

	key := client.ObjectKey{Namespace: state.Claim.GetNamespace(), Name: state.Desired.Name}

	err := view.Live().Get(ctx, key, &clusterv1.ClusterManager{})
	if apierrors.IsNotFound(err) {
		return nil
	}

	if err != nil {
		return fmt.Errorf("reading ClusterManager %s: %w", key.Name, err)
	}

	return component.ErrNotObserved
}

func (c controller) checkNewCluster(state claims.State) outcome.Outcome {
	if err := c.Config.CheckNew(state.Desired); err != nil {
		return outcome.Blocked(claims.ReasonInvalidSpec, "%s", clusterspec.InClaim.Explain(err))
	}

	if state.Manager != nil {
		return outcome.Blocked("NameTaken",
			"spec.clusterName: there is a cluster %s already. Choose another name", state.Manager.Name)
	}

	return outcome.Done()
}
