package remote

import (
	"context"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// Claim is a request for storage.
type Claim struct {
	Session
	Name                      string
	Block                     bool
	Profile, EncryptionMethod string
}

// Fulfill asks for the storage. It may be repeated.
func (n Client) Fulfill(ctx context.Context, claim Claim) outcome.Outcome {
	request := &pb.Claim{
		Name:             claim.Name,
		ConsumerId:       claim.ConsumerID,
		Profile:          claim.Profile,
		EncryptionMethod: claim.EncryptionMethod,
	}

	if claim.Block {
		request.Type = pb.Claim_TYPE_BLOCK
	}

	return n.exchange(ctx, claim.Session, func(ctx context.Context, c *connection) (string, error) {
		_, err := c.FulfillStorageClaim(ctx, request)
		return fulfillClaim, err
	})
}

// Fetch returns what the provider has granted for a claim.
func (n Client) Fetch(ctx context.Context, claim Claim) Grant {
	var own, common *pb.Config
	result := n.exchange(ctx, claim.Session, func(ctx context.Context, c *connection) (_ string, err error) {
		common, err = c.GetStorageConfig(ctx, &pb.Consumer{Id: claim.ConsumerID})
		if err != nil {
			return GetStorageConfig, err
		}

		own, err = c.GetStorageClaimConfig(ctx, &pb.ClaimName{Name: claim.Name, ConsumerId: claim.ConsumerID})

		return getClaimConfig, err
	})

	var config Config
	if result.Done() {
		config, result = readConfig(common)
	}

	if !result.Done() {
		return Grant{Outcome: result}
	}

	grant, result := readGrant(own, claim)
	if !result.Done() {
		return Grant{Outcome: result}
	}

	grant.Monitors = config.Monitors

	return grant
}
