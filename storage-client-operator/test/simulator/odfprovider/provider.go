// Package odfprovider simulates OpenShift Data Foundation's provider, by the published behaviour of each
// release. It is served over real gRPC and TLS, in memory.
package odfprovider

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
)

// Provider is one provider. Change its fields within Change.
type Provider struct {
	pb.UnimplementedOCSProviderServer
	Endpoint string
	// Minor is that of its release: 16 for 4.16.
	Minor    int
	Down     bool
	Monitors []string
	// Key goes into the claims' Secrets, Quota into the consumers' configuration, and Extra into the classes.
	Key, Quota string
	Extra      map[string]string
	// Tamper, if set, may change the answer about a claim.
	Tamper    func(*pb.Config)
	Consumers map[string]*Consumer
	// Erased are the claims that have been revoked, which erases their data.
	Erased []string

	mu sync.Mutex
	server
}

// Consumer is a cluster that has used a ticket.
type Consumer struct {
	Name, Ticket string
	Enabled      bool
	Heartbeat    *pb.Heartbeat
	Claims       map[string]*pb.Claim
}

// New returns a provider whose monitors are on a network of its own number.
func New(number, minor int) *Provider {
	return &Provider{
		Endpoint:  fmt.Sprintf("provider-%d.test:50051", number),
		Minor:     minor,
		Key:       "AQsimulatedCephKeyOne==",
		Consumers: map[string]*Consumer{},
		Monitors:  []string{fmt.Sprintf("10.%d.0.1:3300", number), fmt.Sprintf("10.%d.0.2:3300", number)},
		server:    server{identity: identities()[number%2]},
	}
}

// Change runs while no call does.
func (p *Provider) Change(change func(*Provider)) {
	p.mu.Lock()
	defer p.mu.Unlock()

	change(p)
}

// State describes the provider for a comparison.
func (p *Provider) State() string {
	p.mu.Lock()
	defer p.mu.Unlock()

	var lines []string
	for _, consumer := range p.Consumers {
		lines = append(lines, fmt.Sprintf("%s: enabled %t, claims %v", p.Endpoint, consumer.Enabled, slices.Sorted(maps.Keys(consumer.Claims))))
		for _, claim := range consumer.Claims {
			lines = append(lines, fmt.Sprint(claim.GetName(), claim.GetType(), claim.GetProfile(), claim.GetEncryptionMethod()))
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}

var strictVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-\S+)?$`)

// OnboardConsumer checks the version before the ticket.
func (p *Provider) OnboardConsumer(_ context.Context, request *pb.Application) (*pb.Consumer, error) {
	if !strictVersion.MatchString(request.GetVersion()) {
		return nil, status.Error(codes.InvalidArgument, "bad version")
	}

	if !strings.HasPrefix(request.GetVersion(), fmt.Sprintf("4.%d.", p.Minor)) {
		return nil, status.Error(codes.FailedPrecondition, "the versions differ")
	}

	signed, err := ticket.Parse(request.GetTicket())
	if err != nil || strings.Contains(request.GetTicket(), " ") || signed.Verify(&signer().PublicKey) != nil || time.Now().After(signed.Expires()) {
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

	id := p.IDFor(signed.ID)
	p.Consumers[id] = &Consumer{Name: request.GetName(), Ticket: request.GetTicket(), Claims: map[string]*pb.Claim{}}

	return &pb.Consumer{Id: id}, nil
}

// IDFor is the ID of the consumer that uses a ticket.
func (p *Provider) IDFor(ticketID string) string {
	sum := sha256.Sum256([]byte(p.Endpoint + ticketID))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (p *Provider) consumer(id string, otherwise codes.Code) (*Consumer, error) {
	if p.Consumers[id] == nil {
		return nil, status.Errorf(otherwise, "no storageConsumer found with the UID %q", id)
	}

	return p.Consumers[id], nil
}

// AcknowledgeOnboarding enables a consumer.
func (p *Provider) AcknowledgeOnboarding(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	consumer, err := p.consumer(request.GetId(), codes.Internal)
	if err == nil {
		consumer.Enabled = true
	}

	return &pb.Nothing{}, err
}

// ReportStatus takes only strict versions.
func (p *Provider) ReportStatus(_ context.Context, request *pb.Heartbeat) (*pb.HeartbeatReply, error) {
	for _, version := range []string{request.GetVersion(), request.GetPlatformVersion()} {
		if version != "" && !strictVersion.MatchString(version) {
			return nil, status.Error(codes.InvalidArgument, "bad version")
		}
	}

	consumer, err := p.consumer(request.GetConsumerId(), codes.Internal)
	if err == nil {
		consumer.Heartbeat = request
	}

	return &pb.HeartbeatReply{Channel: fmt.Sprintf("stable-4.%d", p.Minor)}, err
}

// OffboardConsumer erases all that the consumer has.
func (p *Provider) OffboardConsumer(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if consumer := p.Consumers[request.GetId()]; consumer != nil {
		p.Erased = append(p.Erased, slices.Sorted(maps.Keys(consumer.Claims))...)
	}

	delete(p.Consumers, request.GetId())

	return &pb.Nothing{}, nil
}

// FulfillStorageClaim may be repeated with the same request.
func (p *Provider) FulfillStorageClaim(_ context.Context, request *pb.Claim) (*pb.Nothing, error) {
	consumer, err := p.consumer(request.GetConsumerId(), codes.Internal)
	if err != nil {
		return nil, err
	}

	if held := consumer.Claims[request.GetName()]; held != nil && held.String() != request.String() {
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

// GetDesiredClientState came with 4.19.
func (p *Provider) GetDesiredClientState(_ context.Context, request *pb.Consumer) (*pb.Nothing, error) {
	if p.Minor < 19 {
		return nil, status.Error(codes.Unimplemented, "unknown method")
	}

	_, err := p.consumer(request.GetId(), codes.Internal)

	return &pb.Nothing{}, err
}
