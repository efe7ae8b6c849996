package storageclient

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	ocs "github.com/quartet-operators/quartet/storage-client-operator/api/ocs/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

const reasonTicketMissing = "TicketMissing"

// observeTicket reads the ticket from the spec, or from the Secret that the spec names. The outcome is blocked if
// there is no usable ticket.
func observeTicket(
	ctx context.Context, view *component.View, namespace string, spec ocs.StorageClientSpec,
) (ticket.Signed, outcome.Outcome, error) {
	ref := spec.OnboardingTicketSecretRef
	if ref == nil {
		signed, check := parseTicket("spec.onboardingTicket", spec.OnboardingTicket)

		return signed, check, nil
	}

	const field = "spec.onboardingTicketSecretRef"

	secret := &corev1.Secret{}

	err := view.Reference(ctx, client.ObjectKey{Namespace: namespace, Name: ref.Name}, secret)
	if client.IgnoreNotFound(err) != nil {
		return ticket.Signed{}, outcome.Outcome{}, fmt.Errorf("reading Secret %s: %w", ref.Name, err)
	}

	text := string(secret.Data[ref.Key])
	if text == "" {
		const message = "%s: there is no Secret %s with the key %s in namespace %s. Create it"

		return ticket.Signed{}, outcome.Blocked(reasonTicketMissing, message, field, ref.Name, ref.Key, namespace), nil
	}

	signed, check := parseTicket(field, text)

	return signed, check, nil
}

// parseTicket reads a ticket's text. Its messages name the field that the text has come from.
func parseTicket(field, text string) (ticket.Signed, outcome.Outcome) {
	if strings.TrimSpace(text) == "" {
		const message = "%s: is empty. Ask the provider's administrator for a ticket, or restore the client's Secret"

		return ticket.Signed{}, outcome.Blocked(reasonTicketMissing, message, field)
	}

	signed, err := ticket.Parse(text)
	if err != nil {
		const message = "%s: %v. Paste the whole ticket again"

		return ticket.Signed{}, outcome.Blocked(remote.ReasonTokenInvalid, message, field, err)
	}

	if signed.Role != "" && signed.Role != ticket.ClientRole {
		const message = "%s: its role is %.40q. Ask for a ticket with the role %s"

		return signed, outcome.Blocked(remote.ReasonTokenInvalid, message, field, signed.Role, ticket.ClientRole)
	}

	return signed, outcome.Done()
}

func (s State) ticketHasExpired() bool {
	return s.now.After(s.ticket.Expires())
}

func (s State) ticketExpiredMessage() string {
	return "the ticket expired at " + s.ticket.Expires().Format(time.RFC3339)
}
