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

// keepsData is true only of storage-provider, which is known by a resource of its own. Any other is taken to erase.
func (c *connection) keepsData(ctx context.Context, consumerID string) (bool, error) {
	config, err := c.GetStorageConfig(ctx, &pb.Consumer{Id: consumerID})
	if status.Code(err) == codes.FailedPrecondition {
		// Red Hat's provider has disabled the consumer, which may have data all the same.
		return false, nil
	}

	isUsage := func(item *pb.Resource) bool { return item.GetKind() == pb.KindUsage }

	return slices.ContainsFunc(config.GetResources(), isUsage), err
}

// giveUp makes a call that Red Hat's provider takes as leave to erase. Without consent it does so only at a
// provider that keeps the data. It is done too if the provider does not know the consumer.
func (n Client) giveUp(
	ctx context.Context, s Session, consent Consent, rpc string, call func(context.Context, *connection) error,
) outcome.Outcome {
	allowed := bool(consent)

	result := n.exchange(ctx, s, func(ctx context.Context, c *connection) (_ string, err error) {
		if !allowed {
			allowed, err = c.keepsData(ctx, s.ConsumerID)
		}

		if err != nil || !allowed {
			return rpc, err
		}

		return rpc, call(ctx, c)
	})

	switch {
	case result.Reason == ReasonConsumerUnknown:
		return outcome.Done()
	case result.Done() && !allowed:
		return outcome.Blocked(ReasonErasureNotConfirmed,
			"the provider would erase the data, including any that no PersistentVolume names")
	}

	return result
}

// Revoke gives a claim's storage back. One that the provider does not have needs no consent.
func (n Client) Revoke(ctx context.Context, claim Claim, consent Consent) outcome.Outcome {
	result := n.giveUp(ctx, claim.Session, consent, revokeClaim, func(ctx context.Context, c *connection) error {
		_, err := c.RevokeStorageClaim(ctx, &pb.ClaimName{Name: claim.Name, ConsumerId: claim.ConsumerID})
		return err
	})

	if result.Reason == ReasonErasureNotConfirmed && n.Fetch(ctx, claim).Reason == ReasonClaimUnknown {
		return outcome.Done()
	}

	return result
}

// Offboard ends the consumer, with whatever storage it still has.
func (n Client) Offboard(ctx context.Context, s Session, consent Consent) outcome.Outcome {
	return n.giveUp(ctx, s, consent, OffboardConsumer, func(ctx context.Context, c *connection) error {
		_, err := c.OffboardConsumer(ctx, &pb.Consumer{Id: s.ConsumerID})
		return err
	})
}
