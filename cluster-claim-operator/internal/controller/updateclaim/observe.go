package updateclaim

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/utils/ptr"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func (c controller) observe(
	ctx context.Context, view *component.View, claim *claimv1.ClusterUpdateClaim,
) (claims.State, error) {
	state, err := c.ObserveClaim(ctx, view, claim)
	if err != nil {
		return claims.State{}, err
	}

	if state.Manager == nil {
		state.Blocker = outcome.Blocked("ClusterNotFound",
			"Cluster not found: spec.clusterName names no ClusterManager in this namespace")

		return state, nil
	}

	state.Desired = clusterspec.FromManager(state.Manager).Updated(claim.Spec)
	state.UpdateSettings = claim.Spec.UpdateSettings

	// The seal does not matter here. A claim must not be carried out again because the key is wrong.
	updates := seal.UnverifiedGrant(state.Manager).Updates
	if index := indexOfClaim(updates, claim); index >= 0 {
		state.CarriedOut = &updates[index]
		state.IsInEffect = index == len(updates)-1

		return state, nil
	}

	state.Blocker, err = c.checkManager(state, view.Mode)
	if err != nil {
		return claims.State{}, err
	}

	if state.Blocker.Done() {
		state.Blocker = checkChange(state)
	}

	return c.ObservePolicies(ctx, view, state)
}

// indexOfClaim returns -1 if none of the updates is this claim's.
func indexOfClaim(updates []seal.Approval, claim *claimv1.ClusterUpdateClaim) int {
	// A claim that is only being previewed has no UID, and neither has an administrator's override.
	if claim.UID == "" {
		return -1
	}

	return slices.IndexFunc(updates, func(update seal.Approval) bool { return update.UID == claim.UID })
}

// checkManager is done if the ClusterManager can be updated, and is still as it was when the claim was written. It
// returns component.ErrNotObserved if the cache shows a ClusterManager that is known to be outdated.
func (c controller) checkManager(state claims.State, mode component.Mode) (outcome.Outcome, error) {
	manager := state.Manager
	basis := ptr.Deref(state.Request.Basis, seal.Basis{})
	isUnchanged := basis.Describes(manager)
	isPreview := mode != component.Reconciling

	// The claim has been carried out, but the cache does not show its change yet.
	if state.CarriedOut != nil && isUnchanged && !isPreview {
		return outcome.Outcome{}, component.ErrNotObserved
	}

	if manager.DeletionTimestamp != nil {
		return outcome.Blocked("ClusterDeleting", "Cluster is deleting"), nil
	}

	// A preview has no key to verify the grant with.
	grant, isApproved := c.Key.ReadGrant(manager)
	if !isApproved && !isPreview {
		return outcome.Blocked("ClusterNotApproved",
			"Cluster type is not created type: ClusterManager %s has no valid approval", manager.Name), nil
	}

	// The webhook has seen a later generation than the cache has.
	if basis.UID == manager.UID && basis.Generation > manager.Generation {
		return outcome.Outcome{}, component.ErrNotObserved
	}

	// A claim that is only being previewed may not have passed the webhook, which records the basis.
	hasBasis := state.Claim.GetUID() != "" && basis.UID != ""
	if isPreview && !hasBasis {
		return outcome.Done(), nil
	}

	if !isUnchanged {
		return outcome.Blocked("ClusterChanged",
			"the cluster has changed since this claim was written%s. Look at it again, and write a new claim",
			describeLastUpdate(grant)), nil
	}

	return outcome.Done(), nil
}

func describeLastUpdate(grant seal.Grant) string {
	if len(grant.Updates) == 0 {
		return ""
	}

	last := grant.Updates[len(grant.Updates)-1]

	// An administrator's override has no claim.
	return ", last by " + cmp.Or(last.Claim, last.Approver)
}

// checkChange is done if the claim asks for a change, and that change is valid.
func checkChange(state claims.State) outcome.Outcome {
	present := clusterspec.FromManager(state.Manager)

	if err := clusterspec.CheckUpdate(present, state.Desired, rollout.NewestVersionRun(state.Manager)); err != nil {
		return outcome.Blocked(claims.ReasonInvalidSpec, "%s", clusterspec.InUpdate.Explain(err))
	}

	if present == state.Desired && !state.UpdateSettings {
		return outcome.Blocked("NoChange", "the cluster is as this claim asks already")
	}

	return outcome.Done()
}
