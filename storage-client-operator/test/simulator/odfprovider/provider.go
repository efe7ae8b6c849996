package odfprovider

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc/test/bufconn"

	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// Provider is one simulated provider. While it may be serving calls, change its fields only within Change.
type Provider struct {
	pb.UnimplementedOCSProviderServer

	Endpoint string
	// Minor is the minor version of its release: 16 for 4.16.
	Minor int
	// Down makes it and its monitors refuse connections.
	Down bool

	Monitors []string
	// Key is the Ceph key in every claim's Secrets.
	Key string
	// Quota is every consumer's quota, such as 5Gi, or empty for none.
	Quota string
	// ExtraParameters are added to every StorageClass.
	ExtraParameters map[string]string
	// Tamper, if set, may change the answer about a claim.
	Tamper func(*pb.Config)

	// Consumers are by their IDs.
	Consumers map[string]*Consumer
	// Erased names the claims whose data has been erased.
	Erased []string
	// Calls names the methods that have been called.
	Calls []string

	mu sync.Mutex
	// certificateIndex chooses one of the two serverCertificates.
	certificateIndex int
	listener         *bufconn.Listener
}

// Consumer is a cluster that has used a ticket.
type Consumer struct {
	Name    string
	Ticket  string
	Enabled bool
	// Heartbeat is the last one that it has sent.
	Heartbeat *pb.Heartbeat
	// Claims are by their names.
	Claims map[string]*pb.Claim
}

// New returns a provider of the release 4.MINOR. The number gives it its own endpoint and monitors. Providers with
// an odd and an even number have different certificates.
func New(number, minor int) *Provider {
	return &Provider{
		Endpoint:         fmt.Sprintf("provider-%d.test:50051", number),
		Minor:            minor,
		Monitors:         []string{fmt.Sprintf("10.%d.0.1:3300", number), fmt.Sprintf("10.%d.0.2:3300", number)},
		Key:              "AQsimulatedCephKeyOne==",
		Consumers:        map[string]*Consumer{},
		certificateIndex: number % certificateCount,
	}
}

// Change runs a function while the provider serves no call.
func (p *Provider) Change(change func(*Provider)) {
	p.mu.Lock()
	defer p.mu.Unlock()

	change(p)
}

// State describes the consumers and their claims, so that two runs can be compared.
func (p *Provider) State() string {
	p.mu.Lock()
	defer p.mu.Unlock()

	var lines []string
	for _, consumer := range p.Consumers {
		lines = append(lines, fmt.Sprintf("%s: enabled %t, claims %v", p.Endpoint, consumer.Enabled, consumer.claimNames()))

		for _, claim := range consumer.Claims {
			line := fmt.Sprint(claim.GetName(), claim.GetType(), claim.GetProfile(), claim.GetEncryptionMethod())
			lines = append(lines, line)
		}
	}

	slices.Sort(lines)

	return strings.Join(lines, "\n")
}

// ConsumerIDFor returns the ID that a consumer gets for the ticket with that ID.
func (p *Provider) ConsumerIDFor(ticketID string) string {
	sum := sha256.Sum256([]byte(p.Endpoint + ticketID))

	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (c *Consumer) claimNames() []string {
	return slices.Sorted(maps.Keys(c.Claims))
}
