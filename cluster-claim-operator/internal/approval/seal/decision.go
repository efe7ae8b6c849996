package seal

import (
	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
)

// SignDecision seals a decision for the claim's present generation, and stores it in the claim's status.
func (k Key) SignDecision(claim Claim, decision claimv1.Decision) {
	decision.Seal = k.sign(decisionValues(claim, claim.GetGeneration(), decision)...)

	claim.Status.Decision = &decision
}

// ValidDecision returns the decision in a claim's status. It returns nil if there is none, if it was made on another
// claim, or if the claim has been edited since.
func (k Key) ValidDecision(claim Claim) *claimv1.Decision {
	decision := claim.Status.Decision
	if decision == nil {
		return nil
	}

	generation := claim.GetGeneration()
	if k.verify(decision.Seal, decisionValues(claim, generation, *decision)...) {
		return decision
	}

	// A decision on the generation before also counts, if the request is still valid. The seal covers the request,
	// and the only single edit that leaves a request valid is the encryption of a password.
	_, requestIsValid := k.ReadRequest(claim)
	if requestIsValid && k.verify(decision.Seal, decisionValues(claim, generation-1, *decision)...) {
		return decision
	}

	return nil
}

// decisionValues returns what the seal of a decision covers.
func decisionValues(claim Claim, generation int64, decision claimv1.Decision) []any {
	request := claim.GetAnnotations()[RequestAnnotation]

	return []any{
		"decision", claim.GetUID(), generation, request,
		decision.Phase, decision.By, decision.Reason, decision.Time,
	}
}
