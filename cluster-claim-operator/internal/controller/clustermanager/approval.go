package clustermanager

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// requireApproval holds back every step that builds or changes the cluster.
func (c controller) requireApproval(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if !state.recordFormats.Done() {
		return state.recordFormats, nil
	}

	if c.key.IsMissing() {
		return outcome.Blocked("SealKeyMissing", seal.KeyMissingMessage), nil
	}

	if !state.isApproved {
		return outcome.Blocked("NotApproved",
			"no valid approval is recorded for this spec, so nothing is made or changed. Use a claim. "+
				"If the Secret %s was replaced, restore it; "+
				"or an administrator can vouch for it with the annotation %s=true",
			seal.SecretName, clusterv1.OverrideAnnotation), nil
	}

	// The valid grant shows that the key is the right one, so it is safe to encrypt with it.
	if err := records.EncryptPasswords(ctx, pass, c.key, state.manager); err != nil {
		return outcome.Outcome{}, err
	}

	if state.specError != nil {
		return invalidSpec(state.specError), nil
	}

	return state.provider.Blocker(), nil
}

func invalidSpec(err error) outcome.Outcome {
	return outcome.Blocked("InvalidSpec", "%s", clusterspec.InManager.Explain(err))
}

// recordApprovalOnClaim gives the claim the record of its approval, if a crash has kept the claim's own controller
// from writing it. Without that record, the claim would create the cluster again once the ClusterManager has gone.
func recordApprovalOnClaim(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	approval := state.grant.Approval
	if approval.Claim == "" {
		return outcome.Done(), nil
	}

	claim := &claimv1.ClusterClaim{}

	err := pass.Live.Get(ctx, client.ObjectKey{Namespace: state.manager.Namespace, Name: approval.Claim}, claim)
	if apierrors.IsNotFound(err) {
		return outcome.Done(), nil
	}

	if err != nil {
		return outcome.Outcome{}, fmt.Errorf("reading ClusterClaim %s: %w", approval.Claim, err)
	}

	if claim.UID != approval.UID || seal.RecordedApproval(claim) != nil {
		return outcome.Done(), nil
	}

	claim.Annotations = labels.Merge(claim.Annotations, seal.ApprovalAnnotation(claim, approval))

	if err := pass.Client.Update(ctx, claim); err != nil {
		return outcome.Outcome{}, fmt.Errorf("recording the approval on ClusterClaim %s: %w", approval.Claim, err)
	}

	return outcome.Done(), nil
}
