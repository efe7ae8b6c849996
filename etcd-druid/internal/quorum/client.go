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
	// changeTimeout limits all the calls to etcd that one step needs.
	changeTimeout = 10 * time.Second
	// maxReportSize limits how much of an agent's answer is read.
	maxReportSize = mebibyte
)

var (
	// ErrNotYet means that etcd refuses a change now, and will accept it once its members have caught up.
	ErrNotYet = errors.New("etcd is not ready for that yet")

	// ErrDenied means that etcd's own authentication is on, and refuses the operator.
	ErrDenied = errors.New("etcd's authentication refuses the operator")
)

// MemberClient calls a cluster's agents and etcd servers.
type MemberClient interface {
	// Report returns the report of the agent at an address, which is a host and a port.
	Report(ctx context.Context, address string) (member.Report, error)
	// Change carries out one of the steps that call etcd.
	Change(ctx context.Context, server Server, step Step) error
}

// Server is the client port of one etcd member.
type Server struct {
	Address string
	// TLS is nil if the member serves plain text.
	TLS *tls.Config
}

// dial uses plain gRPC, and not etcd's own client, for two reasons. That client checks the certificate against the
// pod's address, whatever TLS.ServerName says. It also retries until the deadline, which hides the cause of a failure.
func (s Server) dial() (*grpc.ClientConn, error) {
	transport := insecure.NewCredentials()
	if s.TLS != nil {
		transport = credentials.NewTLS(s.TLS)
	}

	return grpc.NewClient("passthrough:///"+s.Address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
}

// Network calls real agents and etcd servers over the pod network.
type Network struct {
	http *http.Client
}

// NewNetwork returns a client that uses no proxy and follows no redirect.
func NewNetwork() Network {
	client := &http.Client{
		// An idle connection to every member of a fleet would cost more than a handshake for each poll.
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}

	return Network{http: client}
}

// Report returns the report of the agent at an address, which is a host and a port.
func (n Network) Report(ctx context.Context, address string) (member.Report, error) {
	url := "http://" + address + member.ReportPath

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return member.Report{}, fmt.Errorf("building the request for a report: %w", err)
	}

	response, err := n.http.Do(request)
	if err != nil {
		return member.Report{}, fmt.Errorf("calling the agent: %w", err)
	}
	defer func() { _ = response.Body.Close() }()

	if response.StatusCode != http.StatusOK {
		return member.Report{}, fmt.Errorf("the agent answered %s", response.Status)
	}

	var report member.Report

	body := io.LimitReader(response.Body, maxReportSize)
	if err := json.NewDecoder(body).Decode(&report); err != nil {
		return member.Report{}, fmt.Errorf("reading the agent's report: %w", err)
	}

	return report, nil
}

// Change carries out one of the steps that call etcd. The step was decided on the agents' reports, so Change first
// has etcd itself confirm the member list.
func (Network) Change(ctx context.Context, server Server, step Step) error {
	ctx, cancel := context.WithTimeout(ctx, changeTimeout)
	defer cancel()

	conn, err := server.dial()
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()

	cluster := etcdserverpb.NewClusterClient(conn)

	list, err := cluster.MemberList(ctx, &etcdserverpb.MemberListRequest{Linearizable: true})
	if err != nil {
		return fmt.Errorf("listing the members: %w", classify(err))
	}

	if !sameMembers(list.GetMembers(), step.Expect) {
		return fmt.Errorf("%w: the member list has changed", ErrNotYet)
	}

	return callEtcd(ctx, conn, step)
}

// callEtcd makes the call that the step stands for.
func callEtcd(ctx context.Context, conn *grpc.ClientConn, step Step) error {
	cluster := etcdserverpb.NewClusterClient(conn)
	maintenance := etcdserverpb.NewMaintenanceClient(conn)
	memberID := uint64(step.ID)

	switch step.Verb {
	case AddLearner:
		_, err := cluster.MemberAdd(ctx, &etcdserverpb.MemberAddRequest{PeerURLs: step.PeerURLs, IsLearner: true})
		return classify(err)

	case Promote:
		_, err := cluster.MemberPromote(ctx, &etcdserverpb.MemberPromoteRequest{ID: memberID})
		return classify(err)

	case Remove:
		return step.RemoveOne(func(id member.ID) error {
			_, err := cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(id)})
			return classify(err)
		})

	case UpdatePeerURLs:
		_, err := cluster.MemberUpdate(ctx, &etcdserverpb.MemberUpdateRequest{ID: memberID, PeerURLs: step.PeerURLs})
		return classify(err)

	case MoveLeader:
		_, err := maintenance.MoveLeader(ctx, &etcdserverpb.MoveLeaderRequest{TargetID: memberID})
		return classify(err)

	case Compact:
		return compactAll(ctx, etcdserverpb.NewKVClient(conn))

	case Disarm:
		alarmType := etcdserverpb.AlarmType_value[string(step.Alarm.Kind)]
		_, err := maintenance.Alarm(ctx, &etcdserverpb.AlarmRequest{
			Action:   etcdserverpb.AlarmRequest_DEACTIVATE,
			MemberID: uint64(step.Alarm.Member),
			Alarm:    etcdserverpb.AlarmType(alarmType),
		})

		return classify(err)

	default:
		return fmt.Errorf("%s is not a call to etcd", step.Verb)
	}
}

// compactAll drops all history, and waits until the space is free or the context ends.
func compactAll(ctx context.Context, kv etcdserverpb.KVClient) error {
	// The answer to any read has the current revision in its header.
	read, err := kv.Range(ctx, &etcdserverpb.RangeRequest{Key: []byte{0}})
	if err != nil {
		return classify(err)
	}

	_, err = kv.Compact(ctx, &etcdserverpb.CompactionRequest{Revision: read.GetHeader().GetRevision(), Physical: true})

	// After a timeout, etcd finishes the compaction by itself.
	timedOut := ctx.Err() != nil
	alreadyCompacted := errors.Is(rpctypes.Error(err), rpctypes.ErrCompacted)

	if timedOut || alreadyCompacted {
		return nil
	}

	return classify(err)
}

var (
	temporaryRefusals = []error{
		rpctypes.ErrUnhealthy,
		rpctypes.ErrMemberNotEnoughStarted,
		rpctypes.ErrMemberLearnerNotReady,
		rpctypes.ErrNotLeader,
		rpctypes.ErrLeaderChanged,
		rpctypes.ErrNoLeader,
	}

	authenticationRefusals = []error{
		rpctypes.ErrUserEmpty,
		rpctypes.ErrUserNotFound,
		rpctypes.ErrPermissionDenied,
	}
)

// classify converts the error of a gRPC call to etcd's own error, and adds ErrNotYet or ErrDenied where they apply. It
// returns nil for nil.
func classify(grpcErr error) error {
	err := rpctypes.Error(grpcErr)
	matches := func(known error) bool { return errors.Is(err, known) }

	switch {
	case slices.ContainsFunc(temporaryRefusals, matches):
		return fmt.Errorf("%w: %w", ErrNotYet, err)
	case slices.ContainsFunc(authenticationRefusals, matches):
		return fmt.Errorf("%w: %w", ErrDenied, err)
	default:
		return err
	}
}

// sameMembers reports whether etcd lists exactly the expected members, with the same learners.
func sameMembers(listed []*etcdserverpb.Member, expected []member.Peer) bool {
	if len(listed) != len(expected) {
		return false
	}

	for _, entry := range listed {
		isExpected := slices.ContainsFunc(expected, func(peer member.Peer) bool {
			return uint64(peer.ID) == entry.GetID() && peer.Learner == entry.GetIsLearner()
		})

		if !isExpected {
			return false
		}
	}

	return true
}
