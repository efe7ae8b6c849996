package remote

import (
	"context"
	"errors"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// Onboarded is a provider's answer to a ticket.
type Onboarded struct {
	// ConsumerID is the client's credential from now on.
	ConsumerID string
	// Version is the version of the protocol that the provider has accepted.
	Version string
}

// FetchPin returns the pin of whichever server answers at the endpoint. It ends the TLS handshake when it has seen
// the certificate, so nothing is sent.
func (c Client) FetchPin(ctx context.Context, endpoint string) (string, outcome.Outcome) {
	// With neither a CA nor a pin, every certificate is refused.
	session := Session{Provider: Provider{Endpoint: endpoint}}

	var pin string
	result := c.exchange(ctx, session, func(ctx context.Context, conn *connection) (method, error) {
		// Any call would do. It only makes gRPC connect.
		err := conn.requireSupportedVersion(ctx)
		pin = conn.lastHandshake().pin

		return "", err
	})

	if pin == "" {
		return "", result
	}

	return pin, outcome.Done()
}

// Onboard exchanges a ticket for a consumer's ID. It may be repeated until Acknowledge has been called.
func (c Client) Onboard(ctx context.Context, provider Provider, ticketText, name string) (Onboarded, outcome.Outcome) {
	var onboarded Onboarded

	result := c.exchange(ctx, Session{Provider: provider}, func(ctx context.Context, conn *connection) (method, error) {
		// A provider that is too new would use up the ticket, and then lack the method that completes onboarding.
		if err := conn.requireSupportedVersion(ctx); err != nil {
			return methodAcknowledge, err
		}

		var err error
		onboarded, err = conn.onboardWithAnyVersion(ctx, ticketText, name)

		return methodOnboard, err
	})

	return onboarded, result
}

// onboardWithAnyVersion tries each version, newest first. A provider checks the version before the ticket, so a
// wrong version does not use the ticket up.
func (c *connection) onboardWithAnyVersion(ctx context.Context, ticketText, name string) (Onboarded, error) {
	var versionErr error

	for _, version := range pb.Versions {
		reply, err := c.OnboardConsumer(ctx, &pb.Application{Ticket: ticketText, Name: name, Version: version})
		if status.Code(err) == codes.FailedPrecondition {
			versionErr = err
			continue
		}
		if err != nil {
			return Onboarded{}, err
		}

		if reply.GetId() == "" {
			return Onboarded{}, errors.New("the answer has no consumer ID")
		}

		return Onboarded{ConsumerID: reply.GetId(), Version: version}, nil
	}

	return Onboarded{}, versionErr
}

// Acknowledge completes onboarding, after which the ticket cannot be used again. It may be repeated.
func (c Client) Acknowledge(ctx context.Context, session Session) outcome.Outcome {
	return c.exchange(ctx, session, func(ctx context.Context, conn *connection) (method, error) {
		_, err := conn.AcknowledgeOnboarding(ctx, &pb.Consumer{Id: session.ConsumerID})

		return methodAcknowledge, err
	})
}
