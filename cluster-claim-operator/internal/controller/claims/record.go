package claims

import (
	"context"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// RecordApproval is the step that copies the approval from the ClusterManager to the claim, if a crash kept CarryOut
// from recording it. The record is what stops a claim from being carried out again once its cluster has gone.
func RecordApproval(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.CarriedOut == nil || seal.RecordedApproval(state.Claim) != nil {
		return outcome.Done(), nil
	}

	if err := pass.Record(ctx, seal.ApprovalAnnotation(state.Claim, *state.CarriedOut)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// ArchiveRecord is the teardown of RecordApproval. If a claim that was carried out is deleted with its namespace, it
// keeps a copy in the operator's namespace.
func (o Operator) ArchiveRecord(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.CarriedOut == nil {
		return outcome.Done(), nil
	}

	namespaceDeletion, err := records.NamespaceDeletion(ctx, pass.Live, state.Claim.GetNamespace())
	if err != nil {
		return outcome.Outcome{}, err
	}

	if namespaceDeletion == nil {
		return outcome.Done(), nil
	}

	if err := records.Archive(ctx, pass.Client, o.Config.Namespace, state.Claim.Object); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
