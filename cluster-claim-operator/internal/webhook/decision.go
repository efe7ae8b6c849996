package webhook

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
)

// admitDecision admits a write to a claim's status, which is how a user approves or rejects it. It takes the phase
// and the reason from the write, and nothing else.
func (w Webhook) admitDecision(ctx context.Context, change *change) error {
	before := seal.ClaimOf(change.before)
	decision := decisionOf(change)

	// The API server stores only the status of such a write. Whatever else it says, such as a spec or an
	// annotation, must therefore not be believed.
	change.discardEdits()

	if w.repeatsDecision(before, decision) || leavesUndecided(before, decision) {
		return nil
	}

	if decision.Phase != claimv1.Approved && decision.Phase != claimv1.Rejected {
		return forbidden("status.phase: must be Approved or Rejected")
	}

	isCarriedOut, err := w.isCarriedOut(ctx, before)
	if err != nil {
		return err
	}

	if isCarriedOut {
		return forbidden("status.phase: the claim has been carried out, and its decision stands")
	}

	if decision.Phase == claimv1.Approved {
		if err := w.checkApproval(ctx, change); err != nil {
			return err
		}
	}

	after := seal.ClaimOf(change.after)
	after.Status.Phase = decision.Phase
	after.Status.Reason = decision.Reason
	w.key.SignDecision(after, decision)

	return nil
}

// decisionOf returns what the user has decided, without a seal.
func decisionOf(change *change) claimv1.Decision {
	stored := seal.ClaimOf(change.before).Status
	written := seal.ClaimOf(change.after).Status

	decision := claimv1.Decision{Phase: written.Phase, By: change.user(), Time: metav1.Now().Rfc3339Copy()}

	// A reason that was there already is not this user's.
	if written.Reason != stored.Reason {
		decision.Reason = written.Reason
	}

	return decision
}

// discardEdits makes the object to be stored a copy of the stored one. It keeps the resource version that the user
// has sent, which protects an approver from an edit that was made after they read the claim.
func (c *change) discardEdits() {
	resourceVersion := c.after.GetResourceVersion()

	c.after = c.before.DeepCopyObject().(client.Object)
	c.after.SetResourceVersion(resourceVersion)
}

// repeatsDecision reports whether the write keeps the phase of a claim that has been decided or carried out.
func (w Webhook) repeatsDecision(before seal.Claim, decision claimv1.Decision) bool {
	if decision.Phase != before.Status.Phase {
		return false
	}

	return w.key.ValidDecision(before) != nil || seal.RecordedApproval(before) != nil
}

// leavesUndecided reports whether the write sets Awaiting on a claim that is not approved.
func leavesUndecided(before seal.Claim, decision claimv1.Decision) bool {
	return decision.Phase == claimv1.Awaiting && before.Status.Phase != claimv1.Approved
}

// checkApproval returns a refusal unless this user may approve this claim now.
func (w Webhook) checkApproval(ctx context.Context, change *change) error {
	request, isAuthentic := w.key.ReadRequest(seal.ClaimOf(change.before))
	if !isAuthentic {
		return forbidden(
			"the claim was not written through this admission, so its requester is unknown. Have it created again")
	}

	checked, err := w.checkSpec(ctx, change)
	if err != nil {
		return err
	}

	// A temporary problem does not stop a claim from being written, but it does stop its approval.
	if checked.problem != "" {
		return forbidden(checked.problem)
	}

	change.warnings = checked.warnings

	policies, err := policy.Read(ctx, w.live, policy.GetterOf(w.live), change.Namespace)
	if err != nil {
		return err
	}

	verdict := policies.Judge(policy.NewRequest(change.Namespace, checked.desired, checked.updated))
	if verdict.Refusal != "" {
		return forbidden(verdict.Refusal)
	}

	isAuthor := slices.Contains(request.Authors, change.user())
	if isAuthor && !verdict.SelfApproval {
		return forbidden(change.user() + " has written this claim, so somebody else has to approve it")
	}

	return nil
}
