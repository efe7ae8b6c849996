package quorum

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	callDeadline  = 10 * time.Second
	largestReport = 1 << 20
)

// ErrNotYet is etcd's refusal of a change that it will accept once its members have caught up.
var ErrNotYet = errors.New("etcd is not ready for that yet")

// ErrDenied is etcd's refusal of a caller, when its own authentication is on.
var ErrDenied = errors.New("etcd's authentication refuses the operator")

// Members is the way to a cluster's agents and servers.
type Members interface {
	// Report asks the agent at host:port.
	Report(ctx context.Context, address string) (member.Report, error)
	// Change takes one of the steps that call etcd.
	Change(ctx context.Context, server Server, step Step) error
}

// Server is the client port of one etcd.
type Server struct {
	Address string
	// TLS is nil if the member serves plain text.
	TLS *tls.Config
}

// dial avoids etcd's own client, which checks the certificate against the pod's address whatever
// TLS.ServerName says, and retries until the deadline where this fails at once with the cause.
func (s Server) dial() (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if s.TLS != nil {
		transport = credentials.NewTLS(s.TLS)
	}

	return grpc.NewClient("passthrough:///"+s.Address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
}

// Network reaches members over the pod network.
type Network struct{ http *http.Client }

// NewNetwork returns a Network that uses no proxy and follows no redirect.
func NewNetwork() Network {
	return Network{http: &http.Client{
		// An idle connection to every member of a fleet would cost more than a handshake per poll.
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Report implements Members.
func (n Network) Report(ctx context.Context, address string) (report member.Report, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+member.ReportPath, http.NoBody)
	if err != nil {
		return report, err
	}

	response, err := n.http.Do(request)
	if err != nil {
		return report, err
	}
	defer func() { _ = response.Body.Close() }()

	if response.StatusCode != http.StatusOK {
		return report, fmt.Errorf("the agent answered %s", response.Status)
	}

	return report, json.NewDecoder(io.LimitReader(response.Body, largestReport)).Decode(&report)
}

// Change implements Members. The step was decided on agents' reports, so it first has etcd itself
// confirm the member list.
func (Network) Change(ctx context.Context, server Server, step Step) error {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()

	conn, err := server.dial()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()

	cluster := etcdserverpb.NewClusterClient(conn)
	list, err := cluster.MemberList(ctx, &etcdserverpb.MemberListRequest{Linearizable: true})
	if err != nil {
		return fmt.Errorf("listing the members: %w", classify(rpctypes.Error(err)))
	}
	if !sameMembers(list.GetMembers(), step.Expect) {
		return fmt.Errorf("%w: the member list has changed", ErrNotYet)
	}

	id := uint64(step.ID)
	switch step.Verb { //nolint:exhaustive // The other steps do not call etcd.
	case AddLearner:
		_, err = cluster.MemberAdd(ctx, &etcdserverpb.MemberAddRequest{PeerURLs: step.PeerURLs, IsLearner: true})
	case Promote:
		_, err = cluster.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: id})
	case Remove:
		return step.RemoveOne(func(id member.ID) error {
			_, err := cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(id)})
			return classify(rpctypes.Error(err))
		})
	case UpdatePeerURLs:
		_, err = cluster.MemberUpdate(ctx, &etcdserverpb.MemberUpdateRequest{ID: id, PeerURLs: step.PeerURLs})
	case MoveLeader:
		_, err = etcdserverpb.NewMaintenanceClient(conn).MoveLeader(ctx, &etcdserverpb.MoveLeaderRequest{TargetID: id})
	case Compact:
		err = compact(ctx, etcdserverpb.NewKVClient(conn))
	case Disarm:
		_, err = etcdserverpb.NewMaintenanceClient(conn).Alarm(ctx, &etcdserverpb.AlarmRequest{
			Action:   etcdserverpb.AlarmRequest_DEACTIVATE,
			MemberID: uint64(step.Alarm.Member),
			Alarm:    etcdserverpb.AlarmType(etcdserverpb.AlarmType_value[string(step.Alarm.Kind)]),
		})
	default:
		return fmt.Errorf("%s is not a call to etcd", step.Verb)
	}

	return classify(rpctypes.Error(err))
}

// compact drops all history. It waits until the space is free, or else etcd goes on with that by itself.
func compact(ctx context.Context, keys etcdserverpb.KVClient) error {
	head, err := keys.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte{0}})
	if err != nil {
		return err
	}

	_, err = keys.Compact(ctx, &etcdserverpb.CompactionRequest{
		Revision: head.GetHeader().GetRevision(),
		Physical: true,
	})
	if ctx.Err() != nil || errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted) {
		return nil
	}

	return err
}

func classify(err error) error {
	passing := []error{
		rpctypes.ErrUnhealthy, rpctypes.ErrMemberNotEnoughStarted, rpctypes.ErrMemberLearnerNotReady,
		rpctypes.ErrNotLeader, rpctypes.ErrLeaderChanged, rpctypes.ErrNoLeader,
	}

	denials := []error{rpctypes.ErrUserEmpty, rpctypes.ErrUserNotFound, rpctypes.ErrPermissionDenied}
	is := func(known error) bool { return errors.Is(err, known) }
	switch {
	case slices.ContainsFunc(passing, is):
		return fmt.Errorf("%w: %w", ErrNotYet, err)
	case slices.ContainsFunc(denials, is):
		return fmt.Errorf("%w: %w", ErrDenied, err)
	}

	return err
}

func sameMembers(listed []*etcdserverpb.Member, expected []member.Peer) bool {
	unexpected := func(m *etcdserverpb.Member) bool {
		return !slices.ContainsFunc(expected, func(p member.Peer) bool { return uint64(p.ID) == m.GetID() && p.Learner == m.GetIsLearner() })
	}
	return len(listed) == len(expected) && !slices.ContainsFunc(listed, unexpected)
}
