package storageclaim

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// revocation says how a deleted claim gives up its storage.
type revocation struct {
	// abandoned is true if the provider should not be called.
	abandoned bool
	consent   remote.Consent
	// annotationTarget is the resource on which a user can give consent, as "KIND NAME".
	annotationTarget string
}

// revoke tells the provider that the claim's storage is no longer needed. Red Hat's provider then erases it.
func (o *operator) revoke(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	// The request is built from the observed state, because the refreshed client is empty if it has just been deleted.
	send := func(
		ctx context.Context, _ *component.Pass, _ State, decision outcome.Decision[revocation],
	) (outcome.Outcome, error) {
		return o.sendRevocation(ctx, state.request(), *decision.Step), nil
	}

	guarded := component.Guarded[State, revocation]{
		Decide:  decideRevocation,
		Refresh: refreshClient,
		Act:     send,
		// The fresh decision counts, because consent may have been given or withdrawn a moment ago.
		Same: func(_, _ revocation) bool { return true },
	}

	return guarded.Run(ctx, pass, state)
}

// decideRevocation returns a step for an abandoned claim too. Guarded then reads the annotations again, so that a
// stale cache never makes the operator skip the provider.
func decideRevocation(state State) outcome.Decision[revocation] {
	// Without an onboarded client that the claim is bound to, there is no provider to call.
	if !state.identity.Acknowledged || identity.ClientNameOf(state.claim) == "" {
		return outcome.Decision[revocation]{}
	}

	step := revocation{
		abandoned:        identity.IsAbandoned(state.claim) || identity.IsAbandoned(state.client),
		consent:          identity.ConsentOf(state.claim) || identity.ConsentOf(state.client),
		annotationTarget: "StorageClaim " + state.claim.Name,
	}

	if state.client.DeletionTimestamp != nil {
		step.annotationTarget = "StorageClient " + state.client.Name
	}

	return outcome.Decision[revocation]{Step: &step}
}

// refreshClient reads the claim's client from the API server. One that has just been deleted becomes an empty one.
func refreshClient(ctx context.Context, pass *component.Pass, state State) (State, error) {
	live := &ocs.StorageClient{}
	if err := pass.Live.Get(ctx, client.ObjectKey{Name: state.clientName}, live); client.IgnoreNotFound(err) != nil {
		return State{}, fmt.Errorf("reading the claim's client: %w", err)
	}

	state.client = live

	return state, nil
}

func (o *operator) sendRevocation(ctx context.Context, request remote.Claim, step revocation) outcome.Outcome {
	if step.abandoned {
		return outcome.Done()
	}

	result := o.Remote.Revoke(ctx, request, step.consent)

	return identity.AddDeletionAdvice(result, step.annotationTarget)
}
