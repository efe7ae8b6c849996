package clusterclaim

import (
	"context"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/records"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/claims"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// encryptPasswords is for a claim that was stored with its passwords in plain text. The webhook encrypts all others.
func (c controller) encryptPasswords(
	ctx context.Context, pass *component.Pass, state claims.State,
) (outcome.Outcome, error) {
	// A key that does not fit the claim may be a wrong one, which an administrator will replace. Passwords that were
	// encrypted with it would then be lost.
	if !state.IsAuthentic {
		return outcome.Done(), nil
	}

	if err := records.EncryptPasswords(ctx, pass, c.Key, state.Claim.Object); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}
