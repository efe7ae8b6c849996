package webhook

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// admitRequest admits the creation or an edit of a claim. It validates a new spec, and seals who has written it.
func (w Webhook) admitRequest(ctx context.Context, change *change) error {
	before := seal.ClaimOf(change.before)
	after := seal.ClaimOf(change.after)

	isRestore, err := w.isRestore(ctx, change)
	if err != nil {
		return err
	}

	if isRestore {
		return nil
	}

	change.keepAnnotations(clusterv1.CreatorAnnotation, seal.RequestAnnotation, seal.GrantAnnotation)

	if !change.creates() && before.Spec == after.Spec {
		return w.keepFinalizer(ctx, change)
	}

	isCarriedOut, err := w.isCarriedOut(ctx, before)
	if err != nil {
		return err
	}

	if isCarriedOut {
		return invalid("spec: a claim that has been carried out cannot change. Write a ClusterUpdateClaim")
	}

	checked, err := w.checkSpec(ctx, change)
	if err != nil {
		return err
	}

	if checked.problem != "" && !checked.isTemporary {
		return invalid(checked.problem)
	}

	change.warnings = checked.warnings
	if checked.problem != "" {
		change.warnings = append(change.warnings, checked.problem)
	}

	w.sealRequest(change, checked.updated)

	return nil
}

// isRestore reports whether an administrator creates a claim from a backup. Such a claim keeps its records, whose
// seals the controller verifies.
func (w Webhook) isRestore(ctx context.Context, change *change) (bool, error) {
	hasRequest := change.after.GetAnnotations()[seal.RequestAnnotation] != ""
	if !change.creates() || !hasRequest {
		return false, nil
	}

	return w.isAdministrator(ctx, change)
}

// sealRequest records the user as an author of the claim. For an update claim, it also records the present
// generation of the ClusterManager that is to be updated.
func (w Webhook) sealRequest(change *change, updated *clusterv1.ClusterManager) {
	claim := seal.ClaimOf(change.after)
	request := seal.Request{Authors: w.authorsAfter(change)}

	if updated != nil {
		request.Basis = seal.BasisOf(updated)
		claim.SetLabels(labels.Merge(claim.GetLabels(), labels.Set{clusterv1.NameLabel: updated.Name}))
	}

	w.key.SignRequest(claim, request)
	claim.GetAnnotations()[clusterv1.CreatorAnnotation] = request.Authors[0]
}

// authorsAfter returns the claim's authors so far, and the user. Earlier authors count only if their seal is valid.
func (w Webhook) authorsAfter(change *change) []string {
	earlier, isValid := w.key.ReadRequest(seal.ClaimOf(change.before))
	if !isValid {
		return []string{change.user()}
	}

	if slices.Contains(earlier.Authors, change.user()) {
		return earlier.Authors
	}

	return append(earlier.Authors, change.user())
}
