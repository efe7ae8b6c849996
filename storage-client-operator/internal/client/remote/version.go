package remote

import (
	"context"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// nilConsumerID is an ID that no consumer has.
const nilConsumerID = "00000000-0000-0000-0000-000000000000"

// requireSupportedVersion fails with the code Unimplemented if the provider is 4.19 or later. It calls a method that
// only those versions have, and sends no credential.
func (c *connection) requireSupportedVersion(ctx context.Context) error {
	_, err := c.GetDesiredClientState(ctx, &pb.Consumer{Id: nilConsumerID})

	switch status.Code(err) {
	case codes.Unimplemented:
		return nil
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.ResourceExhausted:
		// These say nothing about the version.
		return err
	default:
		// The provider has the new method, so it lacks the older ones that this client needs.
		return status.Error(codes.Unimplemented, "")
	}
}

// VersionFor returns the protocol version for a subscription channel, such as stable-4.17. A provider names a new
// channel when it has been upgraded. For a channel without a supported version, it returns the fallback.
func VersionFor(channel, fallback string) string {
	for _, version := range pb.Versions {
		if strings.HasSuffix(channel, "-"+pb.MinorVersion(version)) {
			return version
		}
	}

	return fallback
}
