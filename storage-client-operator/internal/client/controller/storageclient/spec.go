package storageclient

import (
	"context"
	"crypto/x509"
	"errors"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

const reasonInvalidSpec = "InvalidSpec"

func requireValidSpec(_ context.Context, _ *component.Pass, state State) (outcome.Outcome, error) {
	return state.specCheck, nil
}

// checkSpec checks what the CRD's validation cannot.
func checkSpec(spec ocs.StorageClientSpec) outcome.Outcome {
	if _, err := remote.CheckEndpoint(spec.StorageProviderEndpoint); err != nil {
		return outcome.Blocked(reasonInvalidSpec, "spec.storageProviderEndpoint: %v", err)
	}

	hasCABundle := spec.TLS != nil && spec.TLS.CABundle != ""
	if hasCABundle && !containsCertificate(spec.TLS.CABundle) {
		return outcome.Blocked(reasonInvalidSpec,
			"spec.tls.caBundle: has no certificate. Give it as PEM, not as base64")
	}

	return outcome.Done()
}

func containsCertificate(pemText string) bool {
	return x509.NewCertPool().AppendCertsFromPEM([]byte(pemText))
}

// review gives the render and plan commands the warnings about a client, or the reason why it would not work.
func review(state State) ([]string, error) {
	if !state.specCheck.Done() {
		return nil, errors.New(state.specCheck.Message)
	}

	var warnings []string

	switch {
	case state.identity.Acknowledged:
		// An onboarded client needs no ticket.
	case state.ticketCheck.Reason == reasonTicketMissing:
		warnings = append(warnings, state.ticketCheck.Message)
	case !state.ticketCheck.Done():
		return nil, errors.New(state.ticketCheck.Message)
	case state.ticketHasExpired():
		warnings = append(warnings, state.ticketExpiredMessage())
	}

	if state.ticketCheck.Done() && !state.canVerifyProvider() {
		warnings = append(warnings,
			"the ticket has no pin, and is not sent until spec.tls has a pin, a caBundle or trustOnFirstUse")
	}

	return warnings, nil
}
