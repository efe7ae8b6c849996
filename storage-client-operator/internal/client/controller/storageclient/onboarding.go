package storageclient

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/identity"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/remote"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// onboardingStep is one step towards a complete identity. Each may be repeated.
type onboardingStep int

const (
	// noStep means that onboarding is complete.
	noStep onboardingStep = iota
	// adoptConsumerID takes over the consumer's ID that Red Hat's operator has left in the status.
	adoptConsumerID
	// redeemTicket exchanges the ticket for a consumer's ID.
	redeemTicket
	// storePin stores the provider's pin.
	storePin
	// acknowledge tells the provider that the consumer's ID has been stored.
	acknowledge
)

// nextOnboardingStep decides what onboarding has left to do.
func (s State) nextOnboardingStep() onboardingStep {
	hasConsumerID := s.identity.ConsumerID != ""

	switch {
	case !hasConsumerID && s.client.Status.ID != "":
		return adoptConsumerID
	case !hasConsumerID || s.mayStartOver():
		return redeemTicket
	case s.needsPinStored():
		return storePin
	case !s.identity.Acknowledged:
		return acknowledge
	default:
		return noStep
	}
}

// mayStartOver reports whether the identity may be replaced. That needs both a provider that no longer knows the
// client, and a ticket other than the one that was used.
func (s State) mayStartOver() bool {
	isUnknownToProvider := s.answer != nil && s.answer.Reason == remote.ReasonConsumerUnknown
	hasNewTicket := s.ticketCheck.Done() && s.ticket.ID != s.identity.TicketID

	return isUnknownToProvider && hasNewTicket
}

func (s State) needsPinStored() bool {
	session := s.session()

	if session.CA != "" {
		return false
	}

	if session.Pin == "" {
		return true
	}

	// A new pin in the spec replaces the stored one only after the provider has answered with that key.
	return session.Pin != s.identity.Pin && s.providerHasAnswered()
}

// onboard takes the steps that are left, and stores the identity after each.
//
// It does not use component.Guarded, which takes one step in a pass. It follows the same order: it decides on the
// cached identity, reads the Secret again, decides again, and confirms the resource before each step.
func (o *operator) onboard(ctx context.Context, pass *component.Pass, state State) (outcome.Outcome, error) {
	if state.nextOnboardingStep() == noStep {
		return outcome.Done(), nil
	}

	secret, err := o.readIdentitySecret(ctx, pass, state.client.Name)
	if err != nil {
		return outcome.Outcome{}, err
	}

	if live := identity.FromSecret(secret); live != state.identity {
		state = state.withIdentity(live)
	}

	for state.nextOnboardingStep() != noStep {
		if err := pass.Confirm(ctx); err != nil {
			return outcome.Outcome{}, err
		}

		updated, result := o.takeOnboardingStep(ctx, state)
		if !result.Done() {
			return result, nil
		}

		if err := writeIdentitySecret(ctx, pass, secret, updated); err != nil {
			return outcome.Outcome{}, err
		}

		state = state.withIdentity(updated)
	}

	return outcome.Done(), nil
}

// withIdentity returns the state with another identity. It drops the provider's answer, which was for the old one.
func (s State) withIdentity(updated identity.Identity) State {
	s.identity = updated
	s.answer = nil

	return s
}

// takeOnboardingStep takes the next step, and returns the new identity. That is valid only if the outcome is done.
func (o *operator) takeOnboardingStep(ctx context.Context, state State) (identity.Identity, outcome.Outcome) {
	switch state.nextOnboardingStep() {
	case adoptConsumerID:
		return state.adoptedIdentity(), outcome.Done()
	case redeemTicket:
		return o.redeemTicket(ctx, state)
	case storePin:
		return o.withPin(ctx, state.identity, state.client.Spec)
	case acknowledge:
		return o.acknowledge(ctx, state)
	default:
		return state.identity, outcome.Done()
	}
}

func (s State) adoptedIdentity() identity.Identity {
	newestVersion := pb.Versions[0]

	return identity.Identity{
		ConsumerID: s.client.Status.ID,
		Version:    newestVersion,
		TicketID:   s.ticket.ID,
		Pin:        s.ticket.Pin,
	}
}

func (o *operator) redeemTicket(ctx context.Context, state State) (identity.Identity, outcome.Outcome) {
	if !state.ticketCheck.Done() {
		return identity.Identity{}, state.ticketCheck
	}

	// Of an earlier identity, only the pin is kept, and only if the new ticket has none.
	fresh := identity.Identity{TicketID: state.ticket.ID, Pin: state.ticket.Pin}
	if fresh.Pin == "" {
		fresh.Pin = state.identity.Pin
	}

	fresh, result := o.withPin(ctx, fresh, state.client.Spec)
	if !result.Done() {
		return identity.Identity{}, result
	}

	provider := fresh.Session(state.client.Spec).Provider
	consumerName := "storageconsumer-" + state.cluster.ID

	// Even an expired ticket is sent. The provider's clock decides, and it may have accepted the ticket before.
	onboarded, result := o.Remote.Onboard(ctx, provider, state.ticket.Text(), consumerName)
	if result.Reason == remote.ReasonTokenInvalid && state.ticketHasExpired() {
		const message = "%s. Ask the provider's administrator for a new one"

		return identity.Identity{}, outcome.Blocked("TokenExpired", message, state.ticketExpiredMessage())
	}
	if !result.Done() {
		return identity.Identity{}, result
	}

	fresh.ConsumerID = onboarded.ConsumerID
	fresh.Version = onboarded.Version

	return fresh, outcome.Done()
}

func (o *operator) acknowledge(ctx context.Context, state State) (identity.Identity, outcome.Outcome) {
	result := o.Remote.Acknowledge(ctx, state.session())

	// If the provider has withdrawn the consumer in between, the step still counts as done. The heartbeat then starts
	// and gets the same answer, which allows a new ticket.
	if !result.Done() && result.Reason != remote.ReasonConsumerUnknown {
		return identity.Identity{}, result
	}

	acknowledged := state.identity
	acknowledged.Acknowledged = true

	return acknowledged, outcome.Done()
}

func planOnboarding(state State) []string {
	wouldSendTicket := state.nextOnboardingStep() == redeemTicket && state.ticketCheck.Done()
	if !wouldSendTicket || !state.canVerifyProvider() {
		return nil
	}

	endpoint := state.client.Spec.StorageProviderEndpoint
	claimNames := slices.Sorted(maps.Keys(defaultClaimTypes(state.client)))

	return []string{"spends the ticket at " + endpoint + ", and makes the claims " + strings.Join(claimNames, " and ")}
}
