package localetcd

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Health is what etcd said about itself.
type Health struct {
	Leader  bool
	Learner bool
	// Members is set only after a linearizable read.
	Members  []member.Peer
	Database *member.Database
	Revision int64
}

// Probe questions the local etcd, and returns what it learnt before any error. It uses a bare
// connection of its own, so there is no retry, no other endpoint, no reconnection delay to wait
// out, and no stale certificate.
func (s Settings) Probe(ctx context.Context, id member.ID) (Health, error) {
	security, err := tlsConfig(s.Config.Credentials)
	if err != nil {
		return Health{}, fmt.Errorf("%w: %w", ErrCredentials, err)
	}

	connection, err := s.dial(security)
	if err != nil {
		return Health{}, err
	}
	defer connection.Close()

	var health Health
	status, err := etcdserverpb.NewMaintenanceClient(connection).Status(ctx, &etcdserverpb.StatusRequest{})
	switch {
	case NeedsLogin(err):
		health, err = s.roleFromMetrics(ctx, security)
	case err != nil:
		err = blameCertificates(err)
	case member.ID(status.GetHeader().GetMemberId()) != id:
		err = errors.New("the client port is served by another member")
	default:
		health = Health{
			Leader:   member.ID(status.GetLeader()) == id,
			Learner:  status.GetIsLearner(),
			Database: s.describeDatabase(ctx, connection, status),
			Revision: status.GetHeader().GetRevision(),
		}
	}

	if err != nil || health.Learner {
		return health, err
	}

	health.Members, err = s.listMembers(ctx, connection)

	return health, err
}

// Dial connects to the local etcd, with the certificates as they are now.
func (s Settings) Dial(options ...grpc.DialOption) (*grpc.ClientConn, error) {
	security, err := tlsConfig(s.Config.Credentials)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCredentials, err)
	}

	return s.dial(security, options...)
}

func (s Settings) dial(security *tls.Config, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	return dial(net.JoinHostPort(s.localHost(), strconv.Itoa(int(s.Config.Client.Port))), security, options...)
}

func dial(address string, security *tls.Config, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if security != nil {
		transport = credentials.NewTLS(security)
	}

	return grpc.NewClient("passthrough:///"+address, append(options, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())...)
}

func (s Settings) listMembers(ctx context.Context, connection *grpc.ClientConn) ([]member.Peer, error) {
	list, err := etcdserverpb.NewClusterClient(connection).MemberList(ctx, &etcdserverpb.MemberListRequest{Linearizable: true})
	peers := peersOf(list)
	if NeedsLogin(err) {
		// etcd asks who is calling only after it has caught up with a quorum, so the refusal
		// proves as much as an answer.
		peers, err = s.membersFromPeerPort(ctx)
	}

	return sorted(peers), err
}

func peersOf(list *etcdserverpb.MemberListResponse) (peers []member.Peer) {
	for _, m := range list.GetMembers() {
		peers = append(peers, member.Peer{
			ID:       member.ID(m.GetID()),
			Name:     m.GetName(),
			PeerURLs: m.GetPeerURLs(),
			Learner:  m.GetIsLearner(),
		})
	}

	return peers
}

func sorted(peers []member.Peer) []member.Peer {
	for _, peer := range peers {
		slices.Sort(peer.PeerURLs)
	}

	slices.SortFunc(peers, func(a, b member.Peer) int { return cmp.Compare(a.ID, b.ID) })

	return peers
}

// NeedsLogin reports whether etcd's own authentication has refused a call, however the error is wrapped.
func NeedsLogin(err error) bool {
	if err == nil {
		return false
	}

	refusals := []error{rpctypes.ErrUserEmpty, rpctypes.ErrUserNotFound, rpctypes.ErrPermissionDenied}

	return slices.ContainsFunc(refusals, func(refusal error) bool { return strings.Contains(err.Error(), refusal.Error()) })
}

// ErrCredentials marks a probe that failed over certificates, which no waiting will mend.
var ErrCredentials = errors.New(
	"the agent cannot call etcd with its client certificates (spec.etcd.clientUrlTls or spec.certificates)")

// blameCertificates goes by the text, which is all that gRPC keeps of a failed handshake.
func blameCertificates(err error) error {
	if cause := certificateFault.FindString(err.Error()); cause != "" {
		return fmt.Errorf("%w: %s", ErrCredentials, cause)
	}

	return err
}

var certificateFault = regexp.MustCompile(`x509: [^":(]*[a-z]|remote error: tls: [a-z ]+`)

// tlsConfig returns nil for no files.
func tlsConfig(files *member.CredentialFiles) (*tls.Config, error) {
	if files == nil {
		return nil, nil
	}

	ca, caErr := os.ReadFile(files.CA)
	serverCert, serverErr := os.ReadFile(files.ServerCert)
	cert, certErr := os.ReadFile(files.Cert)
	key, keyErr := os.ReadFile(files.Key)
	if err := cmp.Or(caErr, serverErr, certErr, keyErr); err != nil {
		return nil, err
	}

	return member.Credentials{CA: ca, ServerCert: serverCert, Cert: cert, Key: key}.TLSConfig()
}
