package server

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	grpcstatus "google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	coordinationv1ac "k8s.io/client-go/applyconfigurations/coordination/v1"
	metav1ac "k8s.io/client-go/applyconfigurations/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/consumer"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
)

// OnboardConsumer spends a ticket by its ID, with one conditional write. Until that is acknowledged, the same
// cluster may ask again.
func (s *Server) OnboardConsumer(ctx context.Context, request *pb.Application) (reply *pb.Consumer, _ error) {
	if !slices.ContainsFunc(pb.Versions, func(version string) bool {
		return strings.HasPrefix(request.GetVersion(), strings.TrimSuffix(version, "0"))
	}) {
		return nil, grpcstatus.Error(codes.FailedPrecondition, "this provider speaks the versions 4.16 to 4.18")
	}

	if len(validation.IsDNS1123Subdomain(request.GetName())) > 0 {
		return nil, grpcstatus.Error(codes.InvalidArgument, "the consumer's name must be a DNS name")
	}

	signed, err := ticket.Parse(request.GetTicket())
	if err == nil {
		err = signed.Verify(&s.Keys.Signer.PublicKey)
	}

	if err != nil {
		return nil, grpcstatus.Error(codes.InvalidArgument, err.Error())
	}

	err = update(func() error {
		c, err := s.find(ctx, func(spec storage.StorageConsumerSpec) bool { return spec.TicketID == signed.ID })
		if err != nil {
			return err
		}
		if c == nil {
			return grpcstatus.Error(codes.InvalidArgument, "the ticket has been withdrawn, or replaced by a newer one")
		}

		reply = (&pb.Consumer{Id: s.Keys.ConsumerID(c.Spec)})

		switch {
		case c.Spec.State == storage.Onboarding && c.Spec.ClientName == request.GetName():
			return nil
		case c.Spec.State != storage.Invited:
			return grpcstatus.Error(codes.AlreadyExists, "the ticket has been used")
		case time.Now().After(signed.Expires()):
			return grpcstatus.Error(codes.InvalidArgument, "the ticket expired at "+signed.Expires().Format(time.RFC3339))
		}

		c.Spec.State = storage.Onboarding
		c.Spec.ClientName = request.GetName()

		return s.Client.Update(ctx, c)
	})

	return reply, err
}

func (s *Server) move(ctx context.Context, id string, to storage.ConsumerState) error {
	return update(func() error {
		c, err := s.authenticate(ctx, id, storage.Onboarding, storage.Active, to)
		if err != nil || c.Spec.State == to {
			return err
		}

		c.Spec.State = to

		return s.Client.Update(ctx, c)
	})
}

// AcknowledgeOnboarding makes the consumer active.
func (s *Server) AcknowledgeOnboarding(ctx context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	return &pb.Nothing{}, s.move(ctx, request.GetId(), storage.Active)
}

// OffboardConsumer has every key revoked. The data stays.
func (s *Server) OffboardConsumer(ctx context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	return &pb.Nothing{}, s.move(ctx, request.GetId(), storage.Offboarded)
}

// ReportStatus renews the consumer's Lease. It names no channel, since this provider takes any of its versions.
func (s *Server) ReportStatus(ctx context.Context, request *pb.Heartbeat) (*pb.HeartbeatReply, error) {
	c, err := s.authenticate(ctx, request.GetConsumerId(), storage.Active)
	if err != nil {
		return nil, err
	}

	key := consumer.LeaseKey(c)
	lease := coordinationv1ac.Lease(key.Name, key.Namespace).WithLabels(map[string]string{"app.kubernetes.io/managed-by": share.Operator}).
		WithOwnerReferences(metav1ac.OwnerReference().WithAPIVersion(storage.GroupVersion.String()).WithKind("StorageConsumer").WithName(c.Name).WithUID(c.UID)).
		WithSpec(coordinationv1ac.LeaseSpec().WithHolderIdentity(c.Name).WithRenewTime(metav1.NowMicro()))

	return &pb.HeartbeatReply{}, s.Client.Apply(ctx, lease, client.FieldOwner(share.Operator), client.ForceOwnership)
}

var errNoMonitors = grpcstatus.Error(codes.Unavailable, "the provider has not reached Ceph yet")

// GetStorageConfig gives the monitors, and the quota with what is used of it.
func (s *Server) GetStorageConfig(ctx context.Context, request *pb.Consumer) (*pb.Config, error) {
	c, err := s.authenticate(ctx, request.GetId(), storage.Active)
	if err != nil {
		return nil, err
	}
	if len(c.Status.Monitors) == 0 {
		return nil, errNoMonitors
	}

	shares, err := share.ListForConsumer(ctx, s.Client, c)

	return &pb.Config{Resources: commonResources(c, shares)}, err
}
