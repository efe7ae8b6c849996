package localetcd

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Leave removes the local member from its cluster if any of the hosts votes there, and reports whether it has.
// It goes on trying, since etcd takes one change of membership at a time.
func (s Settings) Leave(ctx context.Context, self member.ID, hosts []member.ID) bool {
	for ctx.Err() == nil {
		left, err := s.tryLeave(ctx, self, hosts)
		if err == nil {
			return left
		}

		select {
		case <-ctx.Done():
		case <-time.After(100*time.Millisecond + rand.N(200*time.Millisecond)):
		}
	}

	return false
}

func (s Settings) tryLeave(ctx context.Context, self member.ID, hosts []member.ID) (left bool, err error) {
	const patience = 2 * time.Second

	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	connection, err := s.Dial()
	if err != nil {
		return false, err
	}
	defer connection.Close()

	maintenance := etcdserverpb.NewMaintenanceClient(connection)
	status, err := maintenance.Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil || status.GetIsLearner() {
		return false, err
	}

	cluster := etcdserverpb.NewClusterClient(connection)
	list, err := cluster.MemberList(ctx, &etcdserverpb.MemberListRequest{})
	if err != nil {
		return false, err
	}

	voters := slices.DeleteFunc(peersOf(list), func(peer member.Peer) bool { return peer.Learner || !slices.Contains(hosts, peer.ID) })
	if len(voters) == 0 {
		return false, nil
	}

	// Removing the leader would cost an election. A host that is down refuses, and the next try takes another.
	if member.ID(status.GetLeader()) == self {
		heir := voters[rand.N(len(voters))]
		if _, err := maintenance.MoveLeader(ctx, &etcdserverpb.MoveLeaderRequest{TargetID: uint64(heir.ID)}); err != nil {
			return false, err
		}
	}

	_, err = cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(self)})

	return err == nil, err
}
