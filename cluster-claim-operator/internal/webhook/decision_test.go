package webhook

import (
	"testing"

	. "github.com/onsi/gomega"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

func claimInPhase(phase claimv1.Phase) seal.Claim {
	return seal.ClaimOf(&claimv1.ClusterClaim{Status: claimv1.ClaimStatus{Phase: phase}})
}

func TestOnlyAValidDecisionCanBeRepeated(t *testing.T) {
	g := NewWithT(t)
	hook := Webhook{key: seal.Key("a key for tests")}
	approval := claimv1.Decision{Phase: claimv1.Approved, By: "bob"}

	claim := claimInPhase(claimv1.Approved)
	g.Expect(hook.repeatsDecision(claim, approval)).To(BeFalse(), "the phase was written without the webhook")

	hook.key.SignDecision(claim, approval)
	g.Expect(hook.repeatsDecision(claim, approval)).To(BeTrue())
	g.Expect(hook.repeatsDecision(claim, claimv1.Decision{Phase: claimv1.Rejected})).To(BeFalse())
}

func TestWritingAwaitingIsIgnoredUnlessTheClaimIsApproved(t *testing.T) {
	g := NewWithT(t)
	awaiting := claimv1.Decision{Phase: claimv1.Awaiting}

	g.Expect(leavesUndecided(claimInPhase(claimv1.Awaiting), awaiting)).To(BeTrue())
	g.Expect(leavesUndecided(claimInPhase(claimv1.Rejected), awaiting)).To(BeTrue())
	g.Expect(leavesUndecided(claimInPhase(claimv1.Approved), awaiting)).To(BeFalse())
}
