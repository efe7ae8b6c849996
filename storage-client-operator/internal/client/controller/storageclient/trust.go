package storageclient

import (
	"context"

	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
)

// withPin fills in the identity's pin, with which the provider's certificate is verified. If there is neither a pin
// nor a CA, it pins the key that the server shows, but only if spec.tls.trustOnFirstUse is set.
func (o *operator) withPin(
	ctx context.Context, current identity.Identity, spec ocs.StorageClientSpec,
) (identity.Identity, outcome.Outcome) {
	session := current.Session(spec)
	if session.IsVerifiable() {
		current.Pin = session.Pin

		return current, outcome.Done()
	}

	shownPin, result := o.Remote.FetchPin(ctx, session.Endpoint)
	if !result.Done() {
		return identity.Identity{}, result
	}

	if !trustsOnFirstUse(spec) {
		const message = "nothing is sent to %s, because there is no pin or CA to verify it with. Its key is %s. " +
			"If the provider's administrator confirms that, put it in spec.tls.pin. " +
			"Or set spec.tls.caBundle, or spec.tls.trustOnFirstUse"

		return identity.Identity{}, outcome.Blocked(remote.ReasonUntrusted, message, session.Endpoint, shownPin)
	}

	current.Pin = shownPin

	return current, outcome.Done()
}

// canVerifyProvider reports whether the spec, the identity or the ticket says which server may get the ticket.
func (s State) canVerifyProvider() bool {
	if s.session().IsVerifiable() {
		return true
	}

	return s.ticket.Pin != "" || trustsOnFirstUse(s.client.Spec)
}

func trustsOnFirstUse(spec ocs.StorageClientSpec) bool {
	return spec.TLS != nil && spec.TLS.TrustOnFirstUse
}
