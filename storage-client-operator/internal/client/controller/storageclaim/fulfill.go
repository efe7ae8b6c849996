package storageclaim

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// requestDecision is a decision whose step is a request to the provider.
type requestDecision = outcome.Decision[remote.Claim]

// fulfill asks the provider for the claim's storage. It is done once the provider has granted storage that the claim
// may use.
func (o *operator) fulfill(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.grant.Done() {
		return requireSameLocation(ctx, pass, state)
	}

	guarded := component.Guarded[State, remote.Claim]{
		Decide:  decideRequest,
		Refresh: o.refreshGrant,
		Act:     o.sendRequest,
	}

	return guarded.Run(ctx, pass, state)
}

func decideRequest(state State) requestDecision {
	if state.grant.Reason != remote.ReasonClaimUnknown {
		return requestDecision{Outcome: state.grant.Outcome}
	}

	if state.client.DeletionTimestamp != nil {
		const message = "StorageClient %s is being deleted, and takes no new claims. Delete this one"

		return requestDecision{Outcome: outcome.Blocked(reasonNoClient, message, state.clientName)}
	}

	request := state.request()

	return requestDecision{Step: &request, Outcome: state.grant.Outcome}
}

func (o *operator) refreshGrant(ctx context.Context, _ *component.Pass, state State) (State, error) {
	grant := o.grantPoller.Refresh(ctx, client.ObjectKeyFromObject(state.claim), state.request())
	state.grant = &grant

	return state, nil
}

func (o *operator) sendRequest(
	ctx context.Context, _ *component.Pass, _ State, decision requestDecision,
) (outcome.Outcome, error) {
	result := o.Remote.Fulfill(ctx, *decision.Step)
	if !result.Done() {
		return result, nil
	}

	// The claim goes on waiting until the poller has fetched the grant.
	return decision.Outcome, nil
}

func planStorage(state State) []string {
	if state.claim.Status.Location != nil {
		return nil
	}

	const plan = "asks the provider of client %q for storage, and makes StorageClass %s with the cluster ID %s"

	return []string{fmt.Sprintf(plan, state.clientName, state.claim.Name, state.clusterID())}
}

// review gives the render and plan commands their warning. They do not call the provider.
func review(State) ([]string, error) {
	return []string{"a claim's Secrets and classes come from its provider, and are not shown"}, nil
}
