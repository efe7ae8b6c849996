package claims

import (
	"context"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// concealPasswords waits for a key that fits the claim, since one that is wrong may yet be replaced.
func (o Operator) concealPasswords(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if !s.authentic {
		return outcome.Done(), nil
	}

	if err := records.ConcealPasswords(ctx, pass, *o.Key, s.claim.Object); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

// keepRecord saves an approval that would otherwise go with its namespace.
func (o Operator) keepRecord(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	if s.done == nil {
		return outcome.Done(), nil
	}

	deletion, err := records.NamespaceDeletion(ctx, pass.Live, s.claim.GetNamespace())
	if err != nil || deletion == nil {
		return outcome.Done(), err
	}

	if err := records.Archive(ctx, pass.Client, o.Namespace, s.claim.Object); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
