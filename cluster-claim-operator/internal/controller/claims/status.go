package claims

import (
	"cmp"
	"fmt"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/shared/component"
)

// SetStatus fills in the status fields that both kinds of claim have.
func SetStatus(status *claimv1.ClaimStatus, state State, report component.Report) {
	status.Phase, status.Reason = phaseAndReason(state)
	status.Message = report.Outcome().Message

	// An edit has made the decision invalid, so it is removed. That is certain only for an authentic request. With a
	// wrong key every seal fails, and the decision must count again once the right key is back.
	if state.IsAuthentic && state.decision == nil && state.CarriedOut == nil {
		status.Decision = nil
	}
}

func phaseAndReason(state State) (claimv1.Phase, string) {
	if state.ClusterIsDeleted {
		return claimv1.ClusterDeleted, "cluster is deleted"
	}

	if state.CarriedOut != nil {
		return claimv1.Approved, reasonOf(state.CarriedOut)
	}

	if authenticated := checkRequest(state); !authenticated.Done() {
		return cmp.Or(state.Claim.Status.Phase, claimv1.Awaiting), authenticated.Message
	}

	judged := judge(state)

	// `kubectl get` shows only the phase and the reason, so the reason has to say what an approved claim waits for.
	// The approver's words are shortened, to stay within the field's limit.
	if judged.approval != nil && !state.capacity.Done() {
		return judged.phase, fmt.Sprintf("%.2000s, but %s", judged.reason, state.capacity.Message)
	}

	return judged.phase, judged.reason
}
