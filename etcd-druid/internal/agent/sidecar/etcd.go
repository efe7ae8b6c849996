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

// client is the local etcd. Its bare calls fail at once, where etcd's own client would retry unseen.
type client struct{ *grpc.ClientConn }

func (k *keeper) connect() (client, error) {
	// A fixed window spares the pings by which gRPC would size it, one for each event.
	const window = 1 << 20
	connection, err := k.etcd.Dial(grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(4*window))

	return client{connection}, err
}

// role is the local member's own view.
type role struct {
	cluster          member.ID
	serving, leading bool
	corrupt          bool
	term             uint64
	revision         int64
}

func (c client) role(ctx context.Context) (role, error) {
	status, err := etcdserverpb.NewMaintenanceClient(c).Status(ctx, &etcdserverpb.StatusRequest{})
	header := status.GetHeader()

	return role{
		cluster:  member.ID(header.GetClusterId()),
		term:     status.GetRaftTerm(),
		revision: header.GetRevision(),
		corrupt:  (&member.Database{Alarms: localetcd.ParseAlarms(status.GetErrors())}).Raised(member.Corrupt),
		serving:  status.GetLeader() != 0,
		leading:  err == nil && status.GetLeader() == header.GetMemberId(),
	}, err
}

// revision is at least that of every write acknowledged so far.
func (c client) revision(ctx context.Context) (int64, error) {
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, &etcdserverpb.RangeRequest{Key: []byte{0}, CountOnly: true})
	if err != nil {
		return 0, fmt.Errorf("reading etcd's revision: %w", err)
	}

	return response.GetHeader().GetRevision(), nil
}

// get returns nil for a key that does not exist at that revision, or at present for zero.
func (c client) get(ctx context.Context, key []byte, revision int64) (*mvccpb.KeyValue, error) {
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, &etcdserverpb.RangeRequest{Key: key, Revision: revision})
	if len(response.GetKvs()) == 0 {
		return nil, err
	}

	return response.GetKvs()[0], nil
}

// grantedTTL is zero if the lease has gone, or etcd does not say.
func (c client) grantedTTL(ctx context.Context, lease int64) int64 {
	response, _ := etcdserverpb.NewLeaseClient(c).LeaseTimeToLive(ctx, &etcdserverpb.LeaseTimeToLiveRequest{ID: lease})
	return response.GetGrantedTTL()
}

// countKeys counts all keys at a revision, or at present for zero.
func (c client) countKeys(ctx context.Context, revision int64) (int64, error) {
	everything := &etcdserverpb.RangeRequest{Key: []byte{0}, RangeEnd: []byte{0}, Revision: revision, CountOnly: true}
	response, err := etcdserverpb.NewKVClient(c).Range(ctx, everything)

	return response.GetCount(), err
}

// authRevision changes with users and roles, which no watch sees. It is zero unless etcd says that they
// are in use.
func (c client) authRevision(ctx context.Context) (uint64, error) {
	response, err := etcdserverpb.NewAuthClient(c).AuthStatus(ctx, &etcdserverpb.AuthStatusRequest{})

	revision := response.GetAuthRevision()
	switch {
	case response.GetEnabled():
		// Turning authentication on does not move the revision.
		return ^revision, nil
	case revision > 1:
		return revision, nil
	}

	return 0, err
}
