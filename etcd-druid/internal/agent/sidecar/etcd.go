package sidecar

import (
	"context"
	"fmt"
	"math"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	// currentRevision, as the revision of a read, asks for the latest state.
	currentRevision = 0

	// gRPC's flow-control windows are fixed. Otherwise gRPC would size them with pings, one for each watch event.
	streamWindow     = 1 << 20
	connectionWindow = 4 * streamWindow
)

// etcdClient calls the local etcd. Its calls fail at once, whereas etcd's own client would retry and hide the failure.
type etcdClient struct {
	*grpc.ClientConn
}

func (sc *sidecar) connectToEtcd() (etcdClient, error) {
	connection, err := sc.etcdSettings.Dial(
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithStaticStreamWindowSize(streamWindow),
		grpc.WithStaticConnWindowSize(connectionWindow),
	)
	if err != nil {
		return etcdClient{}, err
	}

	return etcdClient{ClientConn: connection}, nil
}

// role is the local member's own view of its place in the cluster. It is zero if etcd does not answer.
type role struct {
	cluster  member.ID
	term     uint64
	revision int64

	hasLeader bool
	isLeader  bool
	// corruptAlarm is true while the cluster has a CORRUPT alarm, for any member.
	corruptAlarm bool
}

func (c etcdClient) role(ctx context.Context) (role, error) {
	status, err := etcdserverpb.NewMaintenanceClient(c).Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return role{}, err
	}

	header := status.GetHeader()
	database := member.Database{Alarms: localetcd.ParseAlarms(status.GetErrors())}

	return role{
		cluster:      member.ID(header.GetClusterId()),
		term:         status.GetRaftTerm(),
		revision:     header.GetRevision(),
		hasLeader:    status.GetLeader() != 0,
		isLeader:     status.GetLeader() == header.GetMemberId(),
		corruptAlarm: database.Raised(member.Corrupt),
	}, nil
}

// revision returns etcd's revision. The read is linearizable, so it covers every write that has been acknowledged.
func (c etcdClient) revision(ctx context.Context) (int64, error) {
	request := &etcdserverpb.RangeRequest{Key: []byte{0}, CountOnly: true}
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, request)
	if err != nil {
		return 0, fmt.Errorf("reading etcd's revision: %w", err)
	}

	return response.GetHeader().GetRevision(), nil
}

// get returns a key as it was at a revision, or nil if it did not exist then.
func (c etcdClient) get(ctx context.Context, key []byte, revision int64) (*mvccpb.KeyValue, error) {
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, &etcdserverpb.RangeRequest{Key: key, Revision: revision})
	if err != nil {
		return nil, err
	}

	if len(response.GetKvs()) == 0 {
		return nil, nil
	}

	return response.GetKvs()[0], nil
}

// countKeys returns the number of keys at a revision.
func (c etcdClient) countKeys(ctx context.Context, revision int64) (int64, error) {
	allKeys := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, Revision: revision, CountOnly: true}
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, allKeys)
	if err != nil {
		return 0, err
	}

	return response.GetCount(), nil
}

// grantedTTL returns the seconds that a lease was granted for. It returns zero if the lease has expired, or etcd does
// not answer.
func (c etcdClient) grantedTTL(ctx context.Context, lease int64) int64 {
	request := &etcdserverpb.LeaseTimeToLiveRequest{ID: lease}
	response, err := etcdserverpb.NewLeaseClient(c).LeaseTimeToLive(ctx, request)
	if err != nil {
		return 0
	}

	return response.GetGrantedTTL()
}

// authRevision returns a number that changes whenever users, roles or the authentication switch change. A watch sees
// none of those. The number is zero if the cluster has never used them.
func (c etcdClient) authRevision(ctx context.Context) (uint64, error) {
	const initialAuthRevision = 1

	response, err := etcdserverpb.NewAuthClient(c).AuthStatus(ctx, &etcdserverpb.AuthStatusRequest{})
	if err != nil {
		return 0, err
	}

	revision := response.GetAuthRevision()

	switch {
	case response.GetEnabled():
		// Enabling authentication does not change etcd's number, so its bits are inverted to make it differ.
		return ^revision, nil
	case revision > initialAuthRevision:
		return revision, nil
	default:
		return 0, nil
	}
}
