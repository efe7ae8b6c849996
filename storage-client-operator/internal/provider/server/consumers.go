package server

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1ac "k8s.io/client-go/applyconfigurations/coordination/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

var errNoMonitors = status.Error(codes.Unavailable, "the provider has not reached Ceph yet")

// OnboardConsumer exchanges a ticket for a consumer's ID. The same cluster may repeat the call until it has called
// AcknowledgeOnboarding.
func (s *Server) OnboardConsumer(ctx context.Context, request *pb.Application) (*pb.Consumer, error) {
	if !isSupportedVersion(request.GetVersion()) {
		return nil, status.Error(codes.FailedPrecondition, "this provider supports the versions 4.16 to 4.18")
	}

	if !isDNSName(request.GetName()) {
		return nil, status.Error(codes.InvalidArgument, "the consumer's name must be a DNS name")
	}

	signed, err := ticket.Parse(request.GetTicket())
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}

	if err := signed.Verify(&s.Keys.Signer.PublicKey); err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}

	var consumerID string
	err = retryOnConflict(func() error {
		var err error
		consumerID, err = s.redeemTicket(ctx, signed.Ticket, request.GetName())

		return err
	})
	if err != nil {
		return nil, err
	}

	return &pb.Consumer{Id: consumerID}, nil
}

// isSupportedVersion compares only the major and the minor version.
func isSupportedVersion(version string) bool {
	for _, supported := range pb.Versions {
		if strings.HasPrefix(version, pb.MinorVersion(supported)+".") {
			return true
		}
	}

	return false
}

// redeemTicket marks a verified ticket as used, and returns the consumer's ID. That takes one conditional write, so
// of several clusters with the same ticket only one succeeds.
func (s *Server) redeemTicket(ctx context.Context, verified ticket.Ticket, clientName string) (string, error) {
	hasTicket := func(spec storage.StorageConsumerSpec) bool { return spec.TicketID == verified.ID }

	invited, err := s.findConsumer(ctx, hasTicket)
	if err != nil {
		return "", err
	}
	if invited == nil {
		return "", status.Error(codes.InvalidArgument, "the ticket has been withdrawn, or replaced by a newer one")
	}

	consumerID := s.Keys.ConsumerID(invited.Spec)

	isRepeatedCall := invited.Spec.State == storage.Onboarding && invited.Spec.ClientName == clientName
	if isRepeatedCall {
		return consumerID, nil
	}

	if invited.Spec.State != storage.Invited {
		return "", status.Error(codes.AlreadyExists, "the ticket has been used")
	}

	if expiry := verified.Expires(); time.Now().After(expiry) {
		return "", status.Error(codes.InvalidArgument, "the ticket expired at "+expiry.Format(time.RFC3339))
	}

	invited.Spec.State = storage.Onboarding
	invited.Spec.ClientName = clientName

	if err := s.Client.Update(ctx, invited); err != nil {
		return "", err
	}

	return consumerID, nil
}

// AcknowledgeOnboarding makes the consumer active.
func (s *Server) AcknowledgeOnboarding(ctx context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if err := s.setConsumerState(ctx, request.GetId(), storage.Active); err != nil {
		return nil, err
	}

	return &pb.Nothing{}, nil
}

// OffboardConsumer marks the consumer as offboarded, after which the controllers revoke its keys. Its data stays.
func (s *Server) OffboardConsumer(ctx context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if err := s.setConsumerState(ctx, request.GetId(), storage.Offboarded); err != nil {
		return nil, err
	}

	return &pb.Nothing{}, nil
}

// setConsumerState also accepts a consumer that has the new state already, so that a call may be repeated.
func (s *Server) setConsumerState(ctx context.Context, consumerID string, newState storage.ConsumerState) error {
	return retryOnConflict(func() error {
		caller, err := s.authenticate(ctx, consumerID, storage.Onboarding, storage.Active, newState)
		if err != nil {
			return err
		}

		if caller.Spec.State == newState {
			return nil
		}

		caller.Spec.State = newState

		return s.Client.Update(ctx, caller)
	})
}

// ReportStatus receives a heartbeat, and renews the consumer's Lease. The reply names no subscription channel,
// because this provider works with clients of every version that it supports.
func (s *Server) ReportStatus(ctx context.Context, request *pb.Heartbeat) (*pb.HeartbeatReply, error) {
	caller, err := s.authenticate(ctx, request.GetConsumerId(), storage.Active)
	if err != nil {
		return nil, err
	}

	lease := renewedLease(caller)
	if err := s.Client.Apply(ctx, lease, client.FieldOwner(share.Operator), client.ForceOwnership); err != nil {
		return nil, fmt.Errorf("renewing the Lease of StorageConsumer %s: %w", caller.Name, err)
	}

	return &pb.HeartbeatReply{}, nil
}

func renewedLease(caller *storage.StorageConsumer) *coordinationv1ac.LeaseApplyConfiguration {
	key := consumer.LeaseKey(caller)

	owner := metav1ac.OwnerReference().
		WithAPIVersion(storage.GroupVersion.String()).
		WithKind("StorageConsumer").
		WithName(caller.Name).
		WithUID(caller.UID)

	spec := coordinationv1ac.LeaseSpec().
		WithHolderIdentity(caller.Name).
		WithRenewTime(metav1.NowMicro())

	return coordinationv1ac.Lease(key.Name, key.Namespace).
		WithLabels(map[string]string{"app.kubernetes.io/managed-by": share.Operator}).
		WithOwnerReferences(owner).
		WithSpec(spec)
}

// GetStorageConfig returns Ceph's monitors, the consumer's quota and its usage.
func (s *Server) GetStorageConfig(ctx context.Context, request *pb.Consumer) (*pb.Config, error) {
	caller, err := s.authenticate(ctx, request.GetId(), storage.Active)
	if err != nil {
		return nil, err
	}

	if len(caller.Status.Monitors) == 0 {
		return nil, errNoMonitors
	}

	shares, err := share.ListForConsumer(ctx, s.Client, caller)
	if err != nil {
		return nil, err
	}

	return &pb.Config{Resources: consumerResources(caller, shares)}, nil
}
