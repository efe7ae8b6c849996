package claims

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// WriteManager creates or changes the ClusterManager as a claim asks. It must store the approval in the same write,
// and fail if the ClusterManager is no longer as it was observed. An approval is then applied at most once.
type WriteManager func(context.Context, *component.Pass, State, seal.Approval) error

// CarryOut returns the step that acts on an approval. Its parts are one step, because each of them is valid only
// right after the one before:
//
//  1. Read the policies from the API server, and judge the claim again.
//  2. Confirm that the claim has not changed.
//  3. Reserve the quota.
//  4. Write the ClusterManager.
//  5. Record the approval on the claim. If a crash prevents that, RecordApproval does it later.
func (o Operator) CarryOut(write WriteManager) func(context.Context, *component.Pass, State) (outcome.Outcome, error) {
	act := func(
		ctx context.Context, pass *component.Pass, state State, decided outcome.Decision[judgement],
	) (outcome.Outcome, error) {
		return o.carryOut(ctx, pass, state, *decided.Step, write)
	}

	guarded := component.Guarded[State, judgement]{
		Decide:  judgeUnlessCarriedOut,
		Refresh: o.withLivePolicies,
		Act:     act,
		// The judgement on the live policies always wins, and Act reports it if it is a refusal. Waiting for the cache
		// to agree could take for ever, since the cache lacks the policies outside --label-selector.
		Same: func(_, _ judgement) bool { return true },
	}

	return guarded.Run
}

func judgeUnlessCarriedOut(state State) outcome.Decision[judgement] {
	if state.CarriedOut != nil {
		return outcome.Decision[judgement]{Outcome: outcome.Done()}
	}

	return outcome.Decision[judgement]{Step: new(judge(state))}
}

func (o Operator) withLivePolicies(ctx context.Context, pass *component.Pass, state State) (State, error) {
	policies, err := policy.Read(ctx, pass.Live, policy.GetterOf(pass.Live), state.Claim.GetNamespace())
	if err != nil {
		return State{}, err
	}

	return o.withPolicies(state, policies), nil
}

func (o Operator) carryOut(
	ctx context.Context, pass *component.Pass, state State, judged judgement, write WriteManager,
) (outcome.Outcome, error) {
	if judged.approval == nil {
		return judged.outcome, nil
	}

	reserved, err := o.reserve(ctx, pass, state)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if !reserved.Done() {
		return reserved.After(recheckCapacityAfter), nil
	}

	// A person's approval has the time of their decision. A policy approves at this moment.
	approval := *judged.approval
	if approval.Time.IsZero() {
		approval.Time = metav1.Now().Rfc3339Copy()
	}

	err = write(ctx, pass, state, approval)
	if apierrors.IsAlreadyExists(err) {
		// The next observation shows whether that ClusterManager is this claim's own.
		waiting := outcome.Waiting("CacheBehind", "waiting to see ClusterManager %s", state.Desired.Name)

		return waiting.After(time.Second), nil
	}

	if err != nil {
		return outcome.Outcome{}, err
	}

	pass.Eventf(corev1.EventTypeNormal, "Approved",
		"%s has approved what %s asked for", approval.Approver, approval.Requester)

	if err := pass.Record(ctx, seal.ApprovalAnnotation(state.Claim, approval)); err != nil {
		return outcome.Outcome{}, err
	}

	return outcome.Done(), nil
}

func (o Operator) reserve(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	desired := state.desiredUsage()
	if !state.policies.NeedsReservation(desired) {
		return outcome.Done(), nil
	}

	return o.Ledger.Reserve(ctx, pass, state.Claim, state.policies, desired)
}
