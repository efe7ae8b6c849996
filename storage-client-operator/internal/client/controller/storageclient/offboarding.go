package storageclient

import (
	"context"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

// offboard ends the consumer at the provider, and then deletes the client's Secret. It must run after the claims
// are gone, because Red Hat's provider erases whatever the consumer still has.
func (o *operator) offboard(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	secret, err := o.readIdentitySecret(ctx, pass, state.client.Name)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return outcome.Outcome{}, err
	}

	result := o.endConsumer(ctx, identity.FromSecret(secret), state.client)
	if !result.Done() {
		return identity.AddDeletionAdvice(result, "StorageClient "+state.client.Name), nil
	}

	secretExists := secret.UID != ""
	if secretExists {
		if err := pass.Delete(ctx, secret); err != nil {
			return outcome.Outcome{}, err
		}
	}

	return outcome.Done(), nil
}

// endConsumer calls the provider, unless the client was never onboarded or is abandoned.
func (o *operator) endConsumer(
	ctx context.Context, stored identity.Identity, storageClient *ocs.StorageClient,
) outcome.Outcome {
	// A client of Red Hat's operator may be deleted before its ID has been moved to the Secret.
	if stored.ConsumerID == "" {
		stored.ConsumerID = storageClient.Status.ID
	}

	if stored.ConsumerID == "" || identity.IsAbandoned(storageClient) {
		return outcome.Done()
	}

	pinned, result := o.withPin(ctx, stored, storageClient.Spec)
	if !result.Done() {
		return result
	}

	return o.Remote.Offboard(ctx, pinned.Session(storageClient.Spec), identity.ConsentOf(storageClient))
}
