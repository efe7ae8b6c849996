package localetcd

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	leaveAttemptTimeout = 2 * time.Second

	// The delay between attempts is partly random, because several members usually leave at the same time.
	leaveRetryDelay  = 100 * time.Millisecond
	leaveRetryJitter = 200 * time.Millisecond
)

// Leave removes the local member from its cluster if any of the hosts is still a voter there. It reports whether it
// removed the member. It retries until ctx ends, because etcd accepts only one change of membership at a time.
func (s Settings) Leave(ctx context.Context, self member.ID, hosts []member.ID) bool {
	for ctx.Err() == nil {
		left, err := s.tryLeave(ctx, self, hosts)
		if err == nil {
			return left
		}

		select {
		case <-ctx.Done():
		case <-time.After(leaveRetryDelay + rand.N(leaveRetryJitter)):
		}
	}

	return false
}

// tryLeave reports whether it removed the member. False with no error means that the member need not leave.
func (s Settings) tryLeave(ctx context.Context, self member.ID, hosts []member.ID) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, leaveAttemptTimeout)
	defer cancel()

	connection, err := s.Dial()
	if err != nil {
		return false, err
	}
	defer connection.Close()

	maintenance := etcdserverpb.NewMaintenanceClient(connection)
	status, err := maintenance.Status(ctx, &etcdserverpb.StatusRequest{})
	if err != nil {
		return false, err
	}

	// A learner does not count towards the quorum.
	if status.GetIsLearner() {
		return false, nil
	}

	cluster := etcdserverpb.NewClusterClient(connection)
	list, err := cluster.MemberList(ctx, &etcdserverpb.MemberListRequest{})
	if err != nil {
		return false, err
	}

	voters := votersAmong(hosts, list)
	if len(voters) == 0 {
		return false, nil
	}

	// Removing the leader would cause an election. The successor is random, so that the next attempt can pick
	// another host if this one is down.
	if member.ID(status.GetLeader()) == self {
		successor := voters[rand.N(len(voters))]
		request := &etcdserverpb.MoveLeaderRequest{TargetID: uint64(successor)}
		if _, err := maintenance.MoveLeader(ctx, request); err != nil {
			return false, err
		}
	}

	if _, err := cluster.MemberRemove(ctx, &etcdserverpb.MemberRemoveRequest{ID: uint64(self)}); err != nil {
		return false, err
	}

	return true, nil
}

func votersAmong(hosts []member.ID, list *etcdserverpb.MemberListResponse) []member.ID {
	var voters []member.ID
	for _, listed := range list.GetMembers() {
		id := member.ID(listed.GetID())
		if !listed.GetIsLearner() && slices.Contains(hosts, id) {
			voters = append(voters, id)
		}
	}

	return voters
}
