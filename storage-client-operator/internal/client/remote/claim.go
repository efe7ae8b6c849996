package remote

import (
	"context"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// Claim is a request for storage.
type Claim struct {
	Session
	Name string
	// Block is true for block storage, and false for a shared file system.
	Block            bool
	Profile          string
	EncryptionMethod string
}

func (c Claim) nameMessage() *pb.ClaimName {
	return &pb.ClaimName{Name: c.Name, ConsumerId: c.ConsumerID}
}

// Fulfill asks the provider for a claim's storage. It may be repeated.
func (c Client) Fulfill(ctx context.Context, claim Claim) outcome.Outcome {
	request := &pb.Claim{
		Name:             claim.Name,
		ConsumerId:       claim.ConsumerID,
		Type:             pb.Claim_TYPE_SHARED_FILE,
		Profile:          claim.Profile,
		EncryptionMethod: claim.EncryptionMethod,
	}
	if claim.Block {
		request.Type = pb.Claim_TYPE_BLOCK
	}

	return c.exchange(ctx, claim.Session, func(ctx context.Context, conn *connection) (method, error) {
		_, err := conn.FulfillStorageClaim(ctx, request)

		return methodFulfillClaim, err
	})
}

// Fetch returns what the provider has granted for a claim.
func (c Client) Fetch(ctx context.Context, claim Claim) Grant {
	var consumerAnswer, claimAnswer *pb.Config

	result := c.exchange(ctx, claim.Session, func(ctx context.Context, conn *connection) (method, error) {
		var err error

		consumerAnswer, err = conn.GetStorageConfig(ctx, &pb.Consumer{Id: claim.ConsumerID})
		if err != nil {
			return methodGetConfig, err
		}

		claimAnswer, err = conn.GetStorageClaimConfig(ctx, claim.nameMessage())

		return methodGetClaimConfig, err
	})
	if !result.Done() {
		return Grant{Outcome: result}
	}

	config, err := parseConfig(consumerAnswer)
	if err != nil {
		return Grant{Outcome: unusableAnswer(err)}
	}

	grant, err := parseGrant(claimAnswer, claim)
	if err != nil {
		return Grant{Outcome: unusableAnswer(err)}
	}

	grant.Monitors = config.Monitors

	return grant
}
