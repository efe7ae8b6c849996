package claims

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/outcome"
)

func authenticState() State {
	claim := &claimv1.ClusterClaim{ObjectMeta: metav1.ObjectMeta{Name: "new-shop", UID: "1"}}

	return State{
		Claim:       seal.ClaimOf(claim),
		Request:     seal.Request{Authors: []string{"alice"}},
		IsAuthentic: true,
	}
}

func TestEveryReasonToRefuseOutweighsAnApproval(t *testing.T) {
	approved := &claimv1.Decision{Phase: claimv1.Approved, By: "bob"}
	rejected := &claimv1.Decision{Phase: claimv1.Rejected, By: "bob"}

	for name, test := range map[string]struct {
		decision *claimv1.Decision
		blocker  outcome.Outcome
		verdict  policy.Verdict

		wantPhase    claimv1.Phase
		wantReason   string
		wantApprover string
	}{
		"nobody has decided": {
			wantPhase:  claimv1.Awaiting,
			wantReason: "AwaitingApproval",
		},
		"a policy approves": {
			verdict:      policy.Verdict{Approver: "policy small"},
			wantPhase:    claimv1.Awaiting,
			wantApprover: "policy small",
		},
		"a person and a policy approve": {
			decision:     approved,
			verdict:      policy.Verdict{Approver: "policy small"},
			wantPhase:    claimv1.Approved,
			wantApprover: "bob",
		},
		"a person rejects what a policy approves": {
			decision:   rejected,
			verdict:    policy.Verdict{Approver: "policy small"},
			wantPhase:  claimv1.Rejected,
			wantReason: "Rejected",
		},
		"a policy refuses what a person and --auto-admit approve": {
			decision:   approved,
			verdict:    policy.Verdict{Refusal: "too large", Approver: "--auto-admit"},
			wantPhase:  claimv1.Rejected,
			wantReason: "RefusedByPolicy",
		},
		"a person approves a name that is taken": {
			decision:   approved,
			blocker:    outcome.Blocked("NameTaken", "choose another"),
			wantPhase:  claimv1.Error,
			wantReason: "NameTaken",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			state := authenticState()
			state.decision = test.decision
			state.Blocker = test.blocker
			state.verdict = test.verdict

			judged := judge(state)

			g.Expect(judged.phase).To(Equal(test.wantPhase))
			g.Expect(judged.outcome.Reason).To(Equal(test.wantReason))

			if test.wantApprover == "" {
				g.Expect(judged.approval).To(BeNil())
			} else {
				g.Expect(judged.approval).To(HaveField("Approver", test.wantApprover))
			}
		})
	}
}

func TestAClaimThatWasCarriedOutIsNotJudgedAgain(t *testing.T) {
	state := authenticState()
	state.decision = &claimv1.Decision{Phase: claimv1.Approved, By: "bob"}
	state.CarriedOut = &seal.Approval{Approver: "bob"}

	NewWithT(t).Expect(judgeUnlessCarriedOut(state).Step).To(BeNil())
}
