package storageclaim

import (
	"context"
	"time"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
)

const (
	reasonNoClient = "NoClient"

	// clientRetry is how soon a claim looks for a client again. No watch tells it of a new one.
	clientRetry = 5 * time.Second
)

// bindToClient is done once the claim has an onboarded client.
func bindToClient(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.clientName == "" {
		const message = "spec.storageClient is empty, and there is no single StorageClient to use. " +
			"Create one, or annotate one with %s=true"

		return outcome.Blocked(reasonNoClient, message, ocs.DefaultAnnotation).After(clientRetry), nil
	}

	if state.client == nil {
		const message = "spec.storageClient: StorageClient %s does not exist. " +
			"Create it, or make a claim that names another"

		return outcome.Blocked(reasonNoClient, message, state.clientName), nil
	}

	// The choice is recorded, so that a client that is created later cannot change it. The pass then starts over.
	if identity.ClientNameOf(state.claim) == "" {
		if err := pass.Record(ctx, map[string]string{identity.ClientAnnotation: state.clientName}); err != nil {
			return outcome.Outcome{}, err
		}

		return outcome.Done(), nil
	}

	if state.grant == nil {
		const message = "waiting for StorageClient %s to be onboarded"

		return outcome.Waiting("ClientNotConnected", message, state.clientName), nil
	}

	return outcome.Done(), nil
}

// chooseClient returns the client for a claim that names none: the only client, or else the only default one. If
// there is no such client, it returns "".
func chooseClient(clients []ocs.StorageClient) string {
	if len(clients) == 1 {
		return clients[0].Name
	}

	var defaults []string
	for _, candidate := range clients {
		if candidate.Annotations[ocs.DefaultAnnotation] == "true" {
			defaults = append(defaults, candidate.Name)
		}
	}

	if len(defaults) != 1 {
		return ""
	}

	return defaults[0]
}
