package odfprovider

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

var strictVersionPattern = regexp.MustCompile(`^\d+\.\d+\.\d+(-\S+)?$`)

// findConsumer fails with the given code if there is no such consumer. The real provider uses different codes in
// different methods, and quotes the ID.
func (p *Provider) findConsumer(id string, code codes.Code) (*Consumer, error) {
	consumer := p.Consumers[id]
	if consumer == nil {
		return nil, status.Errorf(code, "no storageConsumer found with the UID %q", id)
	}

	return consumer, nil
}

// OnboardConsumer checks the version before the ticket.
func (p *Provider) OnboardConsumer(_ context.Context, request *pb.Application) (*pb.Consumer, error) {
	if !strictVersionPattern.MatchString(request.GetVersion()) {
		return nil, status.Error(codes.InvalidArgument, "bad version")
	}

	if !strings.HasPrefix(request.GetVersion(), fmt.Sprintf("4.%d.", p.Minor)) {
		return nil, status.Error(codes.FailedPrecondition, "the versions differ")
	}

	ticketID, isValid := verifyTicket(request.GetTicket())
	if !isValid {
		return nil, status.Errorf(codes.InvalidArgument, "invalid ticket %s", request.GetTicket())
	}

	for id, consumer := range p.Consumers {
		switch {
		case consumer.Name == request.GetName() && consumer.Enabled:
			return nil, status.Error(codes.AlreadyExists, "the consumer exists")
		case consumer.Name == request.GetName():
			return &pb.Consumer{Id: id}, nil
		case consumer.Ticket == request.GetTicket():
			return nil, status.Error(codes.Internal, "the ticket is already in use")
		}
	}

	id := p.ConsumerIDFor(ticketID)
	p.Consumers[id] = &Consumer{Name: request.GetName(), Ticket: request.GetTicket(), Claims: map[string]*pb.Claim{}}

	return &pb.Consumer{Id: id}, nil
}

func verifyTicket(text string) (id string, isValid bool) {
	// Unlike ticket.Parse, the real provider does not remove spaces.
	if strings.Contains(text, " ") {
		return "", false
	}

	signed, err := ticket.Parse(text)
	if err != nil {
		return "", false
	}

	if err := signed.Verify(&ticketKey().PublicKey); err != nil {
		return "", false
	}

	if time.Now().After(signed.Expires()) {
		return "", false
	}

	return signed.ID, true
}

// AcknowledgeOnboarding enables a consumer.
func (p *Provider) AcknowledgeOnboarding(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	consumer, err := p.findConsumer(request.GetId(), codes.Internal)
	if err != nil {
		return nil, err
	}

	consumer.Enabled = true

	return &pb.Nothing{}, nil
}

// ReportStatus records a heartbeat. It refuses a version that is not MAJOR.MINOR.PATCH.
func (p *Provider) ReportStatus(_ context.Context, request *pb.Heartbeat) (*pb.HeartbeatReply, error) {
	for _, version := range []string{request.GetVersion(), request.GetPlatformVersion()} {
		if version != "" && !strictVersionPattern.MatchString(version) {
			return nil, status.Error(codes.InvalidArgument, "bad version")
		}
	}

	consumer, err := p.findConsumer(request.GetConsumerId(), codes.Internal)
	if err != nil {
		return nil, err
	}

	consumer.Heartbeat = request

	return &pb.HeartbeatReply{Channel: fmt.Sprintf("stable-4.%d", p.Minor)}, nil
}

// OffboardConsumer erases all that the consumer has.
func (p *Provider) OffboardConsumer(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if consumer := p.Consumers[request.GetId()]; consumer != nil {
		p.Erased = append(p.Erased, consumer.claimNames()...)
	}

	delete(p.Consumers, request.GetId())

	return &pb.Nothing{}, nil
}

// FulfillStorageClaim records a claim. It may be repeated with the same request.
func (p *Provider) FulfillStorageClaim(_ context.Context, request *pb.Claim) (*pb.Nothing, error) {
	consumer, err := p.findConsumer(request.GetConsumerId(), codes.Internal)
	if err != nil {
		return nil, err
	}

	existing := consumer.Claims[request.GetName()]
	if existing != nil && !proto.Equal(existing, request) {
		return nil, status.Error(codes.AlreadyExists, "the claim exists with another spec")
	}

	consumer.Claims[request.GetName()] = request

	return &pb.Nothing{}, nil
}

// RevokeStorageClaim erases the claim's data.
func (p *Provider) RevokeStorageClaim(_ context.Context, request *pb.ClaimName) (*pb.Nothing, error) {
	consumer := p.Consumers[request.GetConsumerId()]
	if consumer != nil && consumer.Claims[request.GetName()] != nil {
		p.Erased = append(p.Erased, request.GetName())
		delete(consumer.Claims, request.GetName())
	}

	return &pb.Nothing{}, nil
}

// GetDesiredClientState exists from 4.19 on.
func (p *Provider) GetDesiredClientState(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if p.Minor < 19 {
		return nil, status.Error(codes.Unimplemented, "unknown method")
	}

	if _, err := p.findConsumer(request.GetId(), codes.Internal); err != nil {
		return nil, err
	}

	return &pb.Nothing{}, nil
}
