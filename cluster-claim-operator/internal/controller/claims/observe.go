package claims

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/policy"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/clusterspec"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
)

// ReasonInvalidSpec is the reason of a State.Blocker that names an invalid field.
const ReasonInvalidSpec = "InvalidSpec"

// State is all that a pass knows about one claim of either kind.
type State struct {
	// ObserveClaim fills in these fields.

	Claim seal.Claim
	// Manager is the ClusterManager that the claim names. It is nil if there is none.
	Manager *clusterv1.ClusterManager
	// Request can be trusted only if IsAuthentic is true.
	Request     seal.Request
	IsAuthentic bool
	// CarriedOut is the approval with which the claim has been carried out, or nil. It comes from the claim's own
	// record. Each kind also looks for it on the ClusterManager, which has it first.
	CarriedOut *seal.Approval
	// decision is nil unless a person has decided on the claim as it is now.
	decision     *claimv1.Decision
	keyIsMissing bool

	// Each kind fills in these fields.

	// Desired is the cluster as it would be after the claim.
	Desired clusterspec.Cluster
	// UpdateSettings is true if the claim asks for the administrator's present settings.
	UpdateSettings bool
	// Blocker says why the claim could not be carried out, even with an approval.
	Blocker outcome.Outcome
	// IsInEffect is true while the ClusterManager is as this claim left it. For an update, that ends with the next.
	IsInEffect bool
	// ClusterIsDeleted is true if the cluster that this claim created has been deleted.
	ClusterIsDeleted bool

	// ObservePolicies fills in these fields.

	policies policy.Set
	verdict  policy.Verdict
	capacity outcome.Outcome
}

// ObserveClaim begins an observation. It verifies the claim's seals, and reads the ClusterManager that it names.
func (o Operator) ObserveClaim(ctx context.Context, view *component.View, object client.Object) (State, error) {
	if err := seal.CheckFormat(object); err != nil {
		return State{}, err
	}

	claim := seal.ClaimOf(object)

	state := State{
		Claim:        claim,
		CarriedOut:   seal.RecordedApproval(claim),
		decision:     o.Key.ValidDecision(claim),
		keyIsMissing: o.Key.IsMissing(),
	}
	state.Request, state.IsAuthentic = o.Key.ReadRequest(claim)

	// The client refuses to look an invalid name up. The kind reports that name as a blocker.
	if len(validation.IsDNS1123Subdomain(claim.ClusterName())) > 0 {
		return state, nil
	}

	key := client.ObjectKey{Namespace: claim.GetNamespace(), Name: claim.ClusterName()}
	manager := &clusterv1.ClusterManager{}

	err := view.Reference(ctx, key, manager)
	if apierrors.IsNotFound(err) {
		return state, nil
	}

	if err != nil {
		return State{}, fmt.Errorf("reading ClusterManager %s: %w", key.Name, err)
	}

	if err := seal.CheckFormat(manager); err != nil {
		return State{}, fmt.Errorf("reading ClusterManager %s: %w", key.Name, err)
	}

	if err := rollout.CheckFormat(manager); err != nil {
		return State{}, fmt.Errorf("reading ClusterManager %s: %w", key.Name, err)
	}

	state.Manager = manager

	return state, nil
}

// ObservePolicies ends an observation. It adds what the policies in the cache say about the desired cluster.
func (o Operator) ObservePolicies(ctx context.Context, view *component.View, state State) (State, error) {
	if state.CarriedOut != nil || !state.Blocker.Done() {
		return state, nil
	}

	policies, err := policy.Read(ctx, view, view.Reference, state.Claim.GetNamespace())
	if err != nil {
		return State{}, err
	}

	if err := watchPolicies(ctx, view, policies); err != nil {
		return State{}, err
	}

	state = o.withPolicies(state, policies)

	state.capacity, err = observeCapacity(ctx, view, state)
	if err != nil {
		return State{}, err
	}

	return state, nil
}

// watchPolicies makes the next edit of any of the policies start a pass.
func watchPolicies(ctx context.Context, view *component.View, policies policy.Set) error {
	for _, each := range policies.Policies {
		err := view.Reference(ctx, client.ObjectKey{Name: each.Name}, &policyv1.ClusterClaimPolicy{})
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("reading ClusterClaimPolicy %s: %w", each.Name, err)
		}
	}

	return nil
}

// withPolicies returns the state with those policies, and with their verdict.
func (o Operator) withPolicies(state State, policies policy.Set) State {
	request := policy.NewRequest(state.Claim.GetNamespace(), state.Desired, state.Manager)

	state.policies = policies
	state.verdict = policies.Judge(request)

	// The flag acts like a policy that approves everything, so a refusal still outweighs it.
	if o.Config.AutoAdmit && state.verdict.Approver == "" {
		state.verdict.Approver = "--auto-admit"
	}

	return state
}

func observeCapacity(ctx context.Context, view *component.View, state State) (outcome.Outcome, error) {
	desired := state.desiredUsage()
	if !state.policies.NeedsReservation(desired) {
		return outcome.Done(), nil
	}

	usage, err := policy.ReadUsage(ctx, view)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := state.policies.AddNamespaces(ctx, view.Reference, usage.Namespaces()...); err != nil {
		return outcome.Outcome{}, err
	}

	return state.policies.CheckCapacity(usage, desired), nil
}

func (s State) desiredUsage() policy.ClusterUsage {
	return policy.UsageOf(s.Claim.GetNamespace(), s.Desired)
}
