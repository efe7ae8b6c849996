package claims

import (
	"cmp"
	"context"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// Judge is the step that is done once a person or a policy has approved the claim, and nothing refuses it.
func Judge(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	if state.CarriedOut != nil {
		return outcome.Done(), nil
	}

	return judge(state).outcome, nil
}

// judgement says whether a claim may be carried out, and what its status shows meanwhile.
type judgement struct {
	// approval is nil unless the claim may be carried out. The outcome then says why not.
	approval *seal.Approval
	outcome  outcome.Outcome

	phase  claimv1.Phase
	reason string
}

// judge is for an authentic claim that has not been carried out. Every reason to refuse comes before any approval.
func judge(state State) judgement {
	decision := state.decision

	if decision != nil && decision.Phase == claimv1.Rejected {
		return judgement{
			outcome: outcome.Blocked("Rejected", "%s has rejected the claim. Edit it to ask again", decision.By),
			phase:   claimv1.Rejected,
			reason:  cmp.Or(decision.Reason, "rejected by "+decision.By),
		}
	}

	if !state.Blocker.Done() {
		return blocked(claimv1.Error, state.Blocker)
	}

	if state.verdict.Refusal != "" {
		return blocked(claimv1.Rejected, outcome.Blocked("RefusedByPolicy", "%s", state.verdict.Refusal))
	}

	if decision != nil {
		return approvedByPerson(state, *decision)
	}

	if state.verdict.Approver != "" {
		return approvedByPolicy(state)
	}

	// The webhook adds a decision to every approval that it sees.
	status := state.Claim.Status
	if status.Phase == claimv1.Approved && status.Decision == nil {
		return blocked(claimv1.Approved, outcome.Blocked("AdmissionMissing",
			"this approval did not pass the operator's admission webhooks, so nobody is known to have given it. "+
				"Install the chart's webhooks, and approve again"))
	}

	return awaitingApproval(state)
}

func blocked(phase claimv1.Phase, result outcome.Outcome) judgement {
	return judgement{outcome: result, phase: phase, reason: result.Message}
}

func approvedByPerson(state State, decision claimv1.Decision) judgement {
	approval := newApproval(state, decision.By)
	approval.Reason = decision.Reason
	approval.Time = decision.Time

	return judgement{approval: approval, phase: claimv1.Approved, reason: reasonOf(approval)}
}

// approvedByPolicy leaves the phase at Awaiting. The policy may still change before the claim is carried out.
func approvedByPolicy(state State) judgement {
	approver := state.verdict.Approver

	return judgement{
		approval: newApproval(state, approver),
		phase:    claimv1.Awaiting,
		reason:   "within what " + approver + " approves",
	}
}

func awaitingApproval(state State) judgement {
	approver := "an approver who has not written it"
	if state.verdict.SelfApproval {
		approver = "an approver"
	}

	return judgement{
		outcome: outcome.Blocked("AwaitingApproval",
			"%s has to run `%s approve %s`, or reject it", approver, config.Operator, state.Claim.GetName()),
		phase:  claimv1.Awaiting,
		reason: "Waiting for admin approval",
	}
}

func newApproval(state State, approver string) *seal.Approval {
	return &seal.Approval{
		Claim:     state.Claim.GetName(),
		UID:       state.Claim.GetUID(),
		Requester: state.Request.Authors[0],
		Approver:  approver,
	}
}

// reasonOf returns the status.reason of an approved claim.
func reasonOf(approval *seal.Approval) string {
	return cmp.Or(approval.Reason, "approved by "+approval.Approver)
}
