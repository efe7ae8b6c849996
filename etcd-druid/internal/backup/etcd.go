package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/api/v3/mvccpb"
	"google.golang.org/grpc"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

var errCompacted = errors.New("etcd has compacted the revisions that the store lacks")

// client is the local etcd. Its bare calls fail at once, where etcd's own client would retry unseen.
type client struct{ *grpc.ClientConn }

func (k *keeper) connect(options ...grpc.DialOption) (client, error) {
	// A fixed window spares the pings by which gRPC would size it, one for each event.
	const window = 1 << 20
	connection, err := k.etcd.Dial(append(options, grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(4*window))...)
	return client{connection}, err
}

// connectToWatch reads in batches. A reader that woke for each event would cost etcd more than the event does.
func (k *keeper) connectToWatch() (client, error) {
	return k.connect(grpc.WithReadBufferSize(256<<10), grpc.WithContextDialer(func(ctx context.Context, address string) (net.Conn, error) {
		connection, err := (&net.Dialer{}).DialContext(ctx, "tcp", address)
		if err != nil {
			return nil, err
		}
		return &unhurried{Conn: connection}, nil
	}))
}

type unhurried struct {
	net.Conn
	drained bool
}

func (c *unhurried) Read(into []byte) (int, error) {
	const pause, backlog = 10 * time.Millisecond, 128 << 10
	if c.drained {
		time.Sleep(pause)
	}
	n, err := c.Conn.Read(into)
	c.drained = n < min(len(into), backlog)
	return n, err
}

// role is the local member's own view.
type role struct {
	cluster          member.ID
	serving, leading bool
	term             uint64
	revision         int64
}

func (c client) role(ctx context.Context) (role, error) {
	status, err := etcdserverpb.NewMaintenanceClient(c).Status(ctx, &etcdserverpb.StatusRequest{})
	header := status.GetHeader()
	return role{
		cluster: member.ID(header.GetClusterId()), term: status.GetRaftTerm(), revision: header.GetRevision(),
		serving: status.GetLeader() != 0, leading: err == nil && status.GetLeader() == header.GetMemberId(),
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

// authRevision changes with users and roles, which no watch sees. It is zero unless etcd says that they
// are in use.
func (c client) authRevision(ctx context.Context) uint64 {
	response, _ := etcdserverpb.NewAuthClient(c).AuthStatus(ctx, &etcdserverpb.AuthStatusRequest{})
	switch revision := response.GetAuthRevision(); {
	case response.GetEnabled():
		// Turning authentication on does not move the revision.
		return ^revision
	case revision > 1:
		return revision
	}
	return 0
}

// watch passes on every change from a revision on, until it fails. Responses come in fragments, which
// bounds their size however far behind it starts.
func (c client) watch(ctx context.Context, from int64, responses chan<- *etcdserverpb.WatchResponse) error {
	stream, err := etcdserverpb.NewWatchClient(c).Watch(ctx)
	if err == nil {
		err = stream.Send(&etcdserverpb.WatchRequest{RequestUnion: &etcdserverpb.WatchRequest_CreateRequest{
			CreateRequest: &etcdserverpb.WatchCreateRequest{Key: []byte{0}, RangeEnd: []byte{0}, StartRevision: from, Fragment: true},
		}})
	}
	for err == nil {
		var response *etcdserverpb.WatchResponse
		switch response, err = stream.Recv(); {
		case err != nil:
		case response.GetCompactRevision() != 0:
			return errCompacted
		case response.GetCanceled():
			err = errors.New(response.GetCancelReason())
		default:
			select {
			case responses <- response:
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
	}
	return fmt.Errorf("watching etcd: %w", err)
}

// snapshot returns etcd's database, followed by its hash.
func (c client) snapshot(ctx context.Context) (io.Reader, error) {
	stream, err := etcdserverpb.NewMaintenanceClient(c).Snapshot(ctx, &etcdserverpb.SnapshotRequest{})
	return &snapshotReader{stream: stream}, err
}

type snapshotReader struct {
	stream etcdserverpb.Maintenance_SnapshotClient
	rest   []byte
}

func (r *snapshotReader) Read(into []byte) (int, error) {
	for len(r.rest) == 0 {
		response, err := r.stream.Recv()
		if err != nil {
			return 0, err
		}
		r.rest = response.GetBlob()
	}
	n := copy(into, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}
