package remote

import (
	"context"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// ReasonErasureNotConfirmed means that a call was not made, because the provider would have erased data.
const ReasonErasureNotConfirmed = "ErasureNotConfirmed"

// Consent says whether a person has agreed that the provider erases data.
type Consent bool

// The values of Consent.
const (
	MayErase     Consent = true
	MustKeepData Consent = false
)

// Revoke gives up a claim's storage. Red Hat's provider then erases it, so that needs consent, unless the provider
// does not have the claim.
func (c Client) Revoke(ctx context.Context, claim Claim, consent Consent) outcome.Outcome {
	revoke := func(ctx context.Context, conn *connection) error {
		_, err := conn.RevokeStorageClaim(ctx, claim.nameMessage())

		return err
	}

	result := c.callWithConsent(ctx, claim.Session, consent, methodRevokeClaim, revoke)
	if result.Reason != ReasonErasureNotConfirmed {
		return result
	}

	grant := c.Fetch(ctx, claim)
	if grant.Reason == ReasonClaimUnknown {
		return outcome.Done()
	}

	return result
}

// Offboard ends the consumer. Red Hat's provider then erases whatever storage it still has, so that needs consent.
func (c Client) Offboard(ctx context.Context, session Session, consent Consent) outcome.Outcome {
	offboard := func(ctx context.Context, conn *connection) error {
		_, err := conn.OffboardConsumer(ctx, &pb.Consumer{Id: session.ConsumerID})

		return err
	}

	return c.callWithConsent(ctx, session, consent, methodOffboard, offboard)
}

// callWithConsent makes a call after which Red Hat's provider erases data. Without consent, it makes the call only
// at a provider that keeps the data. If the provider does not know the consumer, there is nothing left to do.
func (c Client) callWithConsent(
	ctx context.Context, session Session, consent Consent, name method, call func(context.Context, *connection) error,
) outcome.Outcome {
	wouldErase := false

	result := c.exchange(ctx, session, func(ctx context.Context, conn *connection) (method, error) {
		if consent == MustKeepData {
			keepsData, err := conn.keepsData(ctx, session.ConsumerID)
			if err != nil {
				return name, err
			}

			if !keepsData {
				wouldErase = true

				return name, nil
			}
		}

		return name, call(ctx, conn)
	})

	if wouldErase {
		return outcome.Blocked(ReasonErasureNotConfirmed,
			"the provider would erase the data, including any that no PersistentVolume names")
	}

	if result.Reason == ReasonConsumerUnknown {
		return outcome.Done()
	}

	return result
}

// keepsData reports whether the provider is storage-provider, which never erases data at a client's request. Only
// that provider sends a resource of pb.KindUsage. Any other is assumed to erase.
func (c *connection) keepsData(ctx context.Context, consumerID string) (bool, error) {
	config, err := c.GetStorageConfig(ctx, &pb.Consumer{Id: consumerID})
	if status.Code(err) == codes.FailedPrecondition {
		// Red Hat's provider has disabled the consumer, which may still have data.
		return false, nil
	}
	if err != nil {
		return false, err
	}

	isUsage := func(item *pb.Resource) bool { return item.GetKind() == pb.KindUsage }

	return slices.ContainsFunc(config.GetResources(), isUsage), nil
}
